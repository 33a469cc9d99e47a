// Package source describes a source file as the rewriter sees it, whatever its
// language: the floating-point assignments that are understood, and the storage
// that they read and write. All else is text that stays as it is.
package source

import (
	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/syntax"
)

// A Span is a range of bytes in the file.
type Span = syntax.Span

// A Program is what a language's reader makes of a file. Its lists are in the
// order of the text.
type Program struct {
	Text         string
	IsFragment   bool // its statements stand in no function
	Assignments  []*Assignment
	Declarations []*Declaration
	Comments     []Comment
	Notes        []Note
	Unread       []Span // the code that is neither an assignment nor a declaration above

	Operands []*Operand
	Numbers  []graph.Value

	boundary    Boundary
	literals    *graph.Graph
	numberIndex map[string]graph.ID
}

// NewProgram returns a program of which nothing is read yet.
func NewProgram(text []byte) *Program {
	return &Program{Text: string(text), literals: graph.New(), numberIndex: map[string]graph.ID{}}
}

// A Boundary says what lies between an assignment and the one before.
type Boundary uint8

// The boundaries, from the weakest.
const (
	Adjacent Boundary = iota
	NewScope          // control flows straight on, but a name may change its meaning
	Unknown           // anything may happen
)

// An Assignment is a statement, or one declarator of a statement, that has no
// effect but to store its value.
type Assignment struct {
	Statement Span
	Target    *Place // nil for a return statement
	Terms     []Term
	Operands  []*Operand // those of its terms, once each
	Slots     []Slot
	Compound  Span // the operator of x += y, whose slot then stands for x + y
	Float32   bool

	// Faithful means that the target then holds the value of the one slot,
	// with no conversion, broadcasting or gathering into a matrix.
	Faithful bool
	Gathers  bool // the slots are the elements of a matrix
	// Delicate means that it is known to depend on how its operands were rounded.
	Delicate bool

	Boundary Boundary
	Guard    int // rises at each `if nargout > n` that a run may pass through

	Declares         bool // it is a declarator
	SharesStatement  bool // with other declarators
	AfterDeclaration bool // one stands between it and the assignment before
	IsBody           bool // it is the whole body of a loop or branch, without braces
	MayBeJumped      bool // a jump may pass it, so it may not gain declarations in its own scope
	UsesStd          bool // it calls functions as std::sin
	IsExpanded       bool // it is all of a function that other formulas have taken in, so it must stay one statement

	Hidden      []graph.Op // the functions whose names mean something else here
	StaticCalls []string   // the expanded functions of which a compiler would warn if nothing named them
}

// A Term is one operation as written. Its operands index the assignment's
// Terms, whose first is unused. The A of an Input or a Function indexes the
// program's Operands, and that of a Number its Numbers. A Call has one
// argument, its B.
type Term = graph.Node

// A Slot is an expression that may be replaced: the right side of an
// assignment, or one element of a matrix.
type Slot struct {
	Span
	Term      graph.ID
	IsLiteral bool // so its text may as well stay
}

// An Operand is a value that the optimiser does not look into: a place, or an
// expression without effects, such as n/3, that must stay as it is written.
type Operand struct {
	Text      string
	Reads     []*Place
	Converted bool   // it is not of the assignment's type
	Shape     string // empty for a scalar; operands with the same one have the same size
	Costly    bool   // worth a temporary if it is used twice

	lastUser *Assignment
}

// Place returns the place that the operand is, or nil if it is an expression.
func (o *Operand) Place() *Place {
	if len(o.Reads) == 1 && o.Reads[0].Text == o.Text {
		return o.Reads[0]
	}
	return nil
}

// A Declaration is a statement from which unused variables may be removed.
type Declaration struct {
	Span
	Declarators []Declarator
}

// A Declarator is one variable's part of a declaration.
type Declarator struct {
	Span
	Variable *Variable
}

// A Comment is kept even if the code around it goes.
type Comment struct {
	Span
	Marker   string // goes before it if it is moved
	EndsLine bool
}

// A Note says why a formula stays as it is.
type Note struct {
	Span
	Reason string
}

// Separate puts a boundary before the next assignment.
func (p *Program) Separate(b Boundary) { p.boundary = max(p.boundary, b) }

// Pass records code that is not understood.
func (p *Program) Pass(code Span) {
	p.Unread = append(p.Unread, code)
	p.Separate(Unknown)
}

// Add records the next assignment.
func (p *Program) Add(a *Assignment) {
	a.Boundary, p.boundary = p.boundary, Adjacent
	p.Assignments = append(p.Assignments, a)
	for _, term := range a.Terms {
		if term.Op == graph.Input && p.Operands[term.A].lastUser != a {
			p.Operands[term.A].lastUser = a
			a.Operands = append(a.Operands, p.Operands[term.A])
		}
	}
}

// Note records why a formula stays as it is.
func (p *Program) Note(at Span, reason string) { p.Notes = append(p.Notes, Note{at, reason}) }

// Slice returns the text of a span.
func (p *Program) Slice(s Span) string { return p.Text[s.Start:s.End] }

// UnreadCode returns the text of a piece of unread code, or "" past the last.
func (p *Program) UnreadCode(i int) string {
	if i >= len(p.Unread) {
		return ""
	}
	return p.Slice(p.Unread[i])
}

// Number returns the term for an unsigned literal without a suffix.
func (p *Program) Number(literal string) (Term, error) {
	index, known := p.numberIndex[literal]
	if !known {
		id, err := p.literals.Literal(literal)
		if err != nil {
			return Term{}, err
		}
		index = graph.ID(len(p.Numbers))
		p.Numbers, p.numberIndex[literal] = append(p.Numbers, p.literals.Value(id)), index
	}
	return Term{Op: graph.Number, A: index}, nil
}

// Input returns a term for a new operand.
func (p *Program) Input(o *Operand) Term {
	p.Operands = append(p.Operands, o)
	return Term{Op: graph.Input, A: graph.ID(len(p.Operands) - 1)}
}

// Read returns the term for the value of a place. Its operand is made, the
// first time, from the given one.
func (p *Program) Read(place *Place, like Operand) Term {
	if place.term.Op == graph.None {
		operand := like
		operand.Text, operand.Reads = place.Text, []*Place{place}
		place.term = p.Input(&operand)
	}
	return place.term
}
