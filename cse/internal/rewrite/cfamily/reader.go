// Package cfamily finds the floating-point assignments of a C or C++ file.
//
// It is no compiler: it sees no headers and expands few macros. It follows
// scopes and declarations far enough to know the type of each name in a
// formula. A statement that it does not understand may do anything with the
// names in it, and ends the run of assignments before it.
package cfamily

import (
	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite/source"
)

// mostScopes is the deepest nesting of blocks. Compilers promise 127 or 256.
const mostScopes = 1000

// A reader walks through the statements of a file.
type reader struct {
	lexer
	program     *source.Program
	isCPP       bool
	isTemporary func(name string) bool
	formulas    *builder
	usage       map[string]usage // in a fragment

	at               int // the first token of the next statement
	scope            *scope
	scopeOf          []*scope // of each assignment
	afterDeclaration bool
	afterPragma      int // the token after the last #pragma

	symbols           []*symbol
	assumed           map[string]*symbol // the names that have no declaration
	macros            map[string]*macro
	namesInDirectives map[string]bool
	takenFunctions    map[string]graph.Op // the names from <math.h> that the file declares or defines
	bodyAwaitedAtIf   []bool              // for each open #if

	overloadsPlainNames bool // sin(x) is a float if x is
	hasWolframHeader    bool
	fluidKind           kind // the floating type of the statement in a fragment
}

// Read reads a file. In a fragment, isTemporary says which names may go.
func Read(file string, text []byte, isCPP bool, isTemporary func(name string) bool) (*source.Program, error) {
	p := source.NewProgram(text)
	r := &reader{
		lexer:   lexer{Tokens: source.Tokens{File: file, Text: p.Text}, hiddenNames: map[string]bool{}},
		program: p, isCPP: isCPP, isTemporary: isTemporary, scope: &scope{}, afterPragma: -1,
		assumed: map[string]*symbol{}, macros: map[string]*macro{}, namesInDirectives: map[string]bool{},
		takenFunctions: map[string]graph.Op{},
	}
	if err := r.run(); err != nil {
		return nil, err
	}
	r.formulas = newBuilder(r, text)
	if p.IsFragment = r.looksLikeFragment(); p.IsFragment {
		r.surveyFragment()
	}
	for r.at < len(r.List) {
		if r.scope.depth > mostScopes {
			return nil, r.Errorf(int(r.List[r.at].Start), "blocks are nested deeper than the limit of %d", mostScopes)
		}
		if err := r.statement(); err != nil {
			return nil, err
		}
	}
	for _, s := range r.symbols {
		_, isHidden := r.hiddenNames[s.name]
		s.Needed = s.Needed || isHidden || r.namesInDirectives[s.name]
	}
	for i, a := range p.Assignments {
		a.MayBeJumped = r.scopeOf[i].jumpedInto
		a.IsExpanded = r.scopeOf[i].formula != nil && r.scopeOf[i].formula.isUsed
	}
	p.Comments = r.comments
	return p, nil
}

const (
	takesCondition source.Set = " if for while switch catch "
	takesBody      source.Set = " else do try "
	endsHead       source.Set = " ; { } "
)

// statement reads one statement, or what comes before its body.
func (r *reader) statement() error {
	start := r.at
	switch word := r.At(start); {
	case r.Kind(start) == source.Directive:
		r.pass(start, start+1)
		if r.opensLaterBranch(start) {
			r.awaitBody()
		}
	case word == ";":
		r.at++
		r.endStatement()
	case word == "{":
		r.program.Separate(source.NewScope)
		r.open(blockScope)
		r.at++
	case word == "}":
		r.closeBrace()
	case takesCondition.Has(word):
		r.condition(r.skipWords(start+1, " constexpr "))
	case takesBody.Has(word):
		r.awaitBody()
		r.pass(start, start+1)
	case word == "case" || r.Kind(start) == source.Word && r.At(start+1) == ":":
		r.label()
	case word == "template" && r.At(start+1) == "<":
		r.templateHead()
	default:
		end := r.statementEnd(start)
		if r.At(end) == "{" {
			r.openBody(end)
			return nil
		}
		if err := r.simpleStatement(start, end); err != nil {
			return err
		}
		r.endStatement()
	}
	return nil
}

// pass moves over tokens that are not understood.
func (r *reader) pass(from, to int) {
	r.at = min(to, len(r.List))
	r.mention(from, r.at)
	r.program.Pass(r.Span(from, r.at))
}

// awaitBody opens a head's scope. Heads in a row share one, as their bodies end together.
func (r *reader) awaitBody() {
	if r.scope.kind != headScope {
		r.open(headScope)
	}
}

func (r *reader) endStatement() {
	if r.scope.kind == headScope && r.At(r.at) != "else" {
		r.scope = r.scope.parent
		r.program.Separate(source.Unknown)
	}
}

// condition reads a head whose round bracket opens at the given token.
func (r *reader) condition(bracket int) {
	r.awaitBody()
	if r.At(bracket) != "(" {
		r.pass(r.at, bracket)
		return
	}
	end := r.Next(bracket)
	first := r.Find(bracket+1, end-1, " ; : ")
	if r.At(r.at) == "for" || r.At(r.at) == "catch" || r.Find(bracket+1, first, " = { ") < first {
		s, declarators := r.parseDeclaration(bracket+1, first)
		for _, d := range declarators {
			if v := r.declareOne(s, d); d.borrows {
				r.relate(v, first, end)
			}
		}
	}
	r.pass(r.at, end)
}

func (r *reader) label() {
	isCase := r.At(r.at) == "case" || r.At(r.at) == "default"
	for s := r.scope; s != nil && s.kind != classScope; s = s.parent {
		if s.jumpedInto = true; isCase || s.kind == functionScope {
			break
		}
	}
	colon := r.Find(r.at, len(r.List), " : } ")
	if r.At(colon) == ":" {
		colon++
	}
	r.pass(r.at, colon)
}

// templateHead declares a template's types, which need not be numbers.
func (r *reader) templateHead() {
	end := r.anglesEnd(r.at+1, len(r.List))
	for i := r.at; i < end; i++ {
		if r.At(i) == "typename" || r.At(i) == "class" {
			r.declare(r.At(i+1), typeName, cType{})
		}
	}
	r.pass(r.at, end)
}

// statementEnd returns the index of the semicolon that ends a statement, or of
// the brace that opens its body, or of the one that cuts it short.
func (r *reader) statementEnd(start int) int {
	hasValue := r.At(start) == "return"
	inInitialisers := false // those of a constructor
	for i := start; i < len(r.List); i = r.Next(i) {
		if r.Kind(i) != source.Sign {
			continue
		}
		switch r.At(i) {
		case ";", "}":
			return i
		case "=", "+=", "-=", "*=", "/=", "<<":
			hasValue = hasValue || r.At(i-1) != "operator"
		case ":":
			inInitialisers = inInitialisers || r.At(i-1) == ")"
		case "{":
			if !hasValue && !r.opensValue(start, i, inInitialisers) {
				return i
			}
		}
	}
	return len(r.List)
}

// opensValue tells the brace of x{1} from one that opens a body.
func (r *reader) opensValue(start, brace int, inInitialisers bool) bool {
	if r.Kind(brace-1) != source.Word && r.At(brace-1) != ">" {
		return r.At(brace-1) == "]"
	}
	endsDeclarator := r.Is(r.Next(brace), " ; , ")
	return inInitialisers || endsDeclarator && r.Find(start, brace, " ( namespace ") == brace && !r.definesType(start, brace)
}

// runsStatements reports whether code here is executed, as opposed to only declared.
func (r *reader) runsStatements() bool {
	return r.scope.kind != classScope && (r.scope.function != nil || r.program.IsFragment)
}

// simpleStatement reads a statement that has no body.
func (r *reader) simpleStatement(start, end int) error {
	if r.At(end) != ";" {
		r.pass(start, end)
		return nil
	}
	r.at = end + 1
	if end == start+4 && r.At(start) == "(" && r.At(start+1) == "void" && r.macros[r.At(end-1)] == nil { // (void)x; does nothing
		s, _ := r.resolve(r.word(end - 1))
		s.Voided = true
		return nil
	}
	if s, declarators := r.parseDeclaration(start, end); len(declarators) > 0 {
		r.declaration(s, declarators, end)
		return r.checkComplete(start, end)
	}
	operator := r.Find(start, end, assigns)
	switch {
	case r.At(start) == "using":
		r.using(start, end)
	case operator < end && r.runsStatements():
		r.assignment(start, operator, end)
		return r.checkComplete(start, end)
	case r.At(start) == "return" && r.scope.function != nil && end > start+1:
		r.returnStatement(start, end)
		return nil
	case r.isBareMacro(start, end):
		r.needLocals()
	}
	r.pass(start, end+1)
	return nil
}

// checkComplete reports an assignment that no macro could make valid.
func (r *reader) checkComplete(start, end int) error {
	if r.Is(end-1, " + - * / = ") && r.Find(start, end, assigns) < end {
		return r.Errorf(int(r.List[end].Start), "expected a number, a name or a bracket, but found ';'")
	}
	return nil
}

func (r *reader) using(start, end int) {
	switch {
	case r.At(start+2) == "=":
		r.declare(r.At(start+1), typeName, r.specifiers(start+3, end).cType)
	case r.At(start+1) == "namespace" && r.At(start+2) == "std":
		r.overloadsPlainNames = true
	}
}
