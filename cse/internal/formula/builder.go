package formula

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/syntax"
	"example.com/hapax/internal/base/diag"
)

// A builder turns the expressions of a notation into a graph, and counts their
// operations as they are written. A value's tag is its graph.Shape, or listTag.
type builder struct {
	*Notation
	ctx    context.Context
	parser *syntax.Parser
	text   []byte
	g      *graph.Graph
	given  graph.Counts

	inherited int        // nodes that the graph had before
	inputs    []graph.ID // those read before anything was assigned to them
	ambiguity error      // about the first of them that may be a constant
	functions map[string]function
	words     words
	listed    int                 // entries in all lists
	ruleNames map[graph.ID]string // of the lists that are rules
	// mentioned has the inputs that may be only the name of an array or a rule.
	mentioned map[graph.ID]bool
	memory    memory
	folded    map[graph.Node]graph.ID
	lists     [][]syntax.Value // a list's ID is its index here
	// lastCompared holds the right side of each comparison. Brackets widen a
	// span, so that a comparison in them is not found.
	lastCompared map[syntax.Span]syntax.Value
}

const listTag = 1 << 8

func newBuilder(ctx context.Context, n *Notation, text []byte, g *graph.Graph) builder {
	return builder{
		Notation: n, ctx: ctx, text: text, g: g, inherited: g.Len() - 1,
		functions: n.functions(), words: newWords(bytes.Count(text, []byte("\n"))),
		mentioned: map[graph.ID]bool{}, ruleNames: map[graph.ID]string{},
		folded: map[graph.Node]graph.ID{}, lastCompared: map[syntax.Span]syntax.Value{},
	}
}

// mustStop bounds the memory that a text can take, and lets one long line be interrupted.
func (b *builder) mustStop() error {
	if b.g.Len()-b.inherited+b.words.count+b.listed > 10_000_000 {
		return errors.New("more than the limit of 10 million distinct operations, names and list entries")
	}
	return b.ctx.Err()
}

func isList(v syntax.Value) bool { return v.Tag == listTag }

func (b *builder) items(v syntax.Value) []syntax.Value {
	if !isList(v) {
		return nil
	}
	return b.lists[v.ID]
}

func (b *builder) source(at syntax.Span) []byte { return b.text[at.Start:at.End] }

func (b *builder) integer(n int64) syntax.Value {
	return syntax.Value{ID: b.g.Integer(n), Tag: uint32(graph.Numeric)}
}

func (b *builder) numbers(values []syntax.Value) []graph.ID {
	ids := make([]graph.ID, len(values))
	for i, v := range values {
		ids[i] = b.g.AsNumber(v.ID)
	}
	return ids
}

func (b *builder) Name(at syntax.Span) (syntax.Value, error) {
	w := b.words.find(b.text, at)
	if w.value.ID == 0 && b.ambiguity == nil && slices.Contains(b.ambiguous, w.text) {
		b.ambiguity = b.askAbout(w.text, int(at.Start))
	}
	return b.read(w)
}

// read returns what a name stands for now. One that is neither assigned nor a
// constant is an input.
func (b *builder) read(w *word) (syntax.Value, error) {
	w.unread = false
	if w.isList {
		return syntax.Value{}, fmt.Errorf("%s is a list or matrix; use its entries, which are named like %[1]s_0 or %[1]s_0_0", w.text)
	}
	if w.value.ID != 0 {
		return w.value, nil
	}
	name := b.withoutModule(w.text)
	switch op, isConstant := b.constants[name]; {
	case isConstant:
		w.value.ID = b.g.Constant(op)
	case name == b.eulersNumber || name == "e" && name != w.text:
		w.value.ID = b.g.Unary(graph.Exp, b.g.Integer(1))
	case name == b.imaginaryUnit:
		return syntax.Value{}, fmt.Errorf("%s is the imaginary unit, and only real numbers are supported", name)
	default:
		w.value.ID = b.g.Input(b.portable(w.text))
		b.inputs = append(b.inputs, w.value.ID)
	}
	return w.value, nil
}

func (b *builder) withoutModule(name string) string {
	for _, module := range b.modules {
		name = strings.TrimPrefix(name, module)
	}
	return name
}

func (b *builder) Operate(o *syntax.Operator, operands []syntax.Value, at syntax.Span) (syntax.Value, error) {
	first, last := operands[0], operands[len(operands)-1]
	switch err := b.mustStop(); {
	case err != nil:
		return syntax.Value{}, err
	case o.Precedence == rule:
		return b.rule(first, last)
	case isList(first) || isList(last):
		return syntax.Value{}, b.refuseLists(operands)
	case o.Op == graph.Mul || o.Op == graph.Add || o.Op == graph.Sub || o.Op == graph.Pow: // nearly all
		return b.apply(o.Op, first, last), nil
	case o.Form == syntax.Ternary:
		return b.choose([]piece{{condition: first, value: operands[1]}}, last.ID), nil
	case o.Form == syntax.Postfix:
		return b.exclaimed(first, at)
	case b.isC && o.Op == graph.Div && b.isWhole(first) && b.isWhole(last):
		return syntax.Value{}, errors.New("this is a division of integers")
	case o.Op == graph.None:
		return first, nil
	case o.Precedence == comparison:
		return b.compare(o.Op, first, last, at), nil
	case o.Op.IsCondition() && o.Precedence > comparison && !b.isC && !(b.g.Op(first.ID).IsCondition() && b.g.Op(last.ID).IsCondition()):
		return syntax.Value{}, fmt.Errorf("%s takes conditions, each in brackets: (x > 0) & ~(y > 0)", o.Symbol)
	case o.Form == syntax.Prefix:
		last = syntax.Value{}
	}
	return b.apply(o.Op, first, last), nil
}

// exclaimed builds x!, and refuses x!!, which is not the factorial of that.
func (b *builder) exclaimed(x syntax.Value, at syntax.Span) (syntax.Value, error) {
	if bytes.HasSuffix(b.source(at), []byte("!!")) {
		return syntax.Value{}, errors.New("write a double factorial as a call")
	}
	return factorial().build(b, []syntax.Value{x})
}

func (b *builder) isWhole(x syntax.Value) bool {
	return b.g.Op(x.ID) == graph.Number && !b.g.Value(x.ID).IsFloat
}

// rule builds Mathematica's name -> value, as a list of one item with that name.
func (b *builder) rule(name, value syntax.Value) (syntax.Value, error) {
	if isList(name) || b.g.Op(name.ID) != graph.Input {
		return syntax.Value{}, errors.New("expected a new name before ->")
	}
	b.mentioned[name.ID] = true
	list, err := b.List([]syntax.Value{value}, value.Span)
	b.ruleNames[list.ID] = b.g.Name(name.ID)
	return list, err
}

func (b *builder) refuseLists(values []syntax.Value) error {
	if i := slices.IndexFunc(values, isList); i >= 0 {
		return b.parser.Errorf(int(values[i].Start), "a list or matrix cannot be used in a formula; write out its entries")
	}
	return nil
}

// apply builds and counts one operation. A unary one has the zero value as y.
func (b *builder) apply(op graph.Op, x, y syntax.Value) syntax.Value {
	g := b.g
	n := graph.Node{Op: op, A: g.AsNumber(x.ID), B: g.AsNumber(y.ID)}
	switch op {
	case graph.And, graph.Or:
		n.A, n.B = g.AsCondition(x.ID), g.AsCondition(y.ID)
	case graph.Not:
		n.A = g.AsCondition(x.ID)
	case graph.Pow:
		if base := g.Node(n.A); base.Op == graph.Exp && b.eulersNumber != "" && base.A == g.Integer(1) {
			n = graph.Node{Op: graph.Exp, A: n.B}
		}
	}
	value := syntax.Value{Tag: uint32(b.given.Note(g, n, graph.Shape(x.Tag), graph.Shape(y.Tag)))}
	if g.Op(n.A) == graph.Number && g.Op(n.B) == graph.Number {
		value.ID = b.fold(n)
	} else {
		value.ID = g.Apply(n)
	}
	return value
}

func (b *builder) Call(name syntax.Span, arguments []syntax.Value, _ syntax.Span) (syntax.Value, error) {
	w := b.words.find(b.text, name)
	if w.function == nil {
		f := b.function(w.text)
		w.function = &f
	}
	return b.call(w.text, w.function, arguments)
}

func (b *builder) call(name string, f *function, arguments []syntax.Value) (syntax.Value, error) {
	if err := b.mustStop(); err != nil {
		return syntax.Value{}, err
	}
	if len(arguments) < f.least || len(arguments) > f.most {
		return syntax.Value{}, fmt.Errorf("%s cannot take %s", name, english.Plural(len(arguments), "argument", ""))
	}
	if !f.takesLists {
		if err := b.refuseLists(arguments); err != nil {
			return syntax.Value{}, err
		}
	}
	return f.build(b, arguments)
}

// function returns what the notation knows by a name, or else an unknown function.
func (b *builder) function(name string) function {
	for _, spelling := range []string{name, b.withoutModule(name)} {
		if f, known := b.functions[spelling]; known {
			return f
		}
	}
	return function{most: many, build: func(b *builder, arguments []syntax.Value) (syntax.Value, error) {
		if b.callsAreElements {
			if element, ok := b.element(b.portable(name), arguments); ok {
				return b.read(element)
			}
		}
		return unknown(b.portableFunction(name)).build(b, arguments)
	}}
}

func (b *builder) Index(base syntax.Value, subscripts []syntax.Value, _ syntax.Span) (syntax.Value, error) {
	if isList(base) || b.g.Op(base.ID) != graph.Input {
		return syntax.Value{}, errors.New("only an input can have a subscript")
	}
	element, ok := b.element(b.g.Name(base.ID), subscripts)
	if !ok {
		return syntax.Value{}, b.parser.Errorf(int(subscripts[0].Start), "a subscript must be a whole number; for Mathematica, use %v", diag.Option{Field: "Syntax", Value: "mathematica"})
	}
	b.mentioned[base.ID] = true
	return b.read(element)
}

// element returns the word for x[1,2], if the subscripts are whole numbers.
func (b *builder) element(array string, subscripts []syntax.Value) (*word, bool) {
	numbers := make([]string, len(subscripts))
	for i, subscript := range subscripts {
		if isList(subscript) {
			return nil, false
		}
		n, whole := b.g.SmallInteger(subscript.ID)
		if !whole {
			return nil, false
		}
		numbers[i] = strconv.FormatInt(n, 10)
	}
	if len(numbers) == 0 {
		return nil, false
	}
	return b.words.named(array + "[" + strings.Join(numbers, ",") + "]"), true
}

func (b *builder) List(items []syntax.Value, _ syntax.Span) (syntax.Value, error) {
	b.lists, b.listed = append(b.lists, slices.Clone(items)), b.listed+len(items)+1
	return syntax.Value{ID: graph.ID(len(b.lists) - 1), Tag: listTag}, b.mustStop()
}

func (b *builder) Cast(syntax.Span, syntax.Value, syntax.Span) (syntax.Value, error) {
	return syntax.Value{}, errors.New("formulas have no casts")
}

// errorAt returns an error that points at a value, if that came from a text.
func (b *builder) errorAt(v syntax.Value, format string, args ...any) error {
	if b.parser == nil {
		return diag.Errorf(format, args...)
	}
	return b.parser.Errorf(int(v.Start), format, args...)
}
