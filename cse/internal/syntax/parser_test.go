package syntax

import (
	"errors"
	"strings"
	"testing"

	"example.com/hapax/cse/internal/graph"
)

// A treeBuilder writes each expression in prefix form. A value's ID is its index in trees.
type treeBuilder struct {
	text  string
	trees []string
}

var errRefused = errors.New("refused")

func (b *treeBuilder) source(at Span) string { return b.text[at.Start:at.End] }

func (b *treeBuilder) leaf(text string) (Value, error) {
	b.trees = append(b.trees, text)
	return Value{ID: graph.ID(len(b.trees) - 1)}, nil
}

func (b *treeBuilder) node(head string, children ...Value) (Value, error) {
	for _, child := range children {
		head += " " + b.trees[child.ID]
	}
	return b.leaf("(" + head + ")")
}

func (b *treeBuilder) Literal(at Span) (Value, error) { return b.leaf("#" + b.source(at)) }
func (b *treeBuilder) Name(at Span) (Value, error) {
	if b.source(at) == "refused" {
		return Value{}, errRefused
	}
	return b.leaf(b.source(at))
}
func (b *treeBuilder) Operate(o *Operator, x []Value, _ Span) (Value, error) {
	return b.node(o.Symbol, x...)
}
func (b *treeBuilder) Call(name Span, x []Value, _ Span) (Value, error) {
	return b.node(b.source(name), x...)
}
func (b *treeBuilder) List(x []Value, _ Span) (Value, error)        { return b.node("list", x...) }
func (b *treeBuilder) Cast(to Span, x Value, _ Span) (Value, error) { return b.node(b.source(to), x) }
func (b *treeBuilder) Index(base Value, x []Value, _ Span) (Value, error) {
	return b.node("at", append([]Value{base}, x...)...)
}

func testDialect(name string) *Dialect {
	d := &Dialect{CallBracket: '(', IndexBracket: "[", Operators: []Operator{
		{"?", Ternary, 1, 0}, {"or", Left, 2, 0}, {"+", Left, 3, 0}, {"-", Left, 3, 0}, {"*", Left, 4, 0},
		{"-", Prefix, 5, 0}, {"^", Right, 6, 0}, {"**", Right, 6, 0}, {"!", Postfix, 7, 0},
	}}
	switch name {
	case "c":
		d.Joiners, d.BlockComment = []string{"::", "->"}, [2]string{"/*", "*/"}
		d.IsType = func(text []byte) bool { return string(text) == "double" }
	case "python":
		d.ListBrackets, d.Tuples, d.TeXNames, d.LineComment, d.Continuation, d.LineEnd = "[", true, true, "#", `\`, Ends
	case "maple":
		d.IndexedCalls = true
	case "wolfram":
		d.CallBracket, d.IndexBracket, d.ListBrackets, d.WolframTokens = '[', "[[", "{", true
		d.BlockComment, d.LineEnd = [2]string{"(*", "*)"}, EndsIfComplete
		d.Operators = append(d.Operators, Operator{"", Left, 4, 0}, Operator{`\[Times]`, Left, 4, 0})
	case "matlab":
		d.IndexBracket, d.ListBrackets, d.SpacedLists, d.Symbols, d.Continuation = "", "[", true, ":", "..."
		d.Operators = append(d.Operators, Operator{".^", Left, 6, 0})
	}
	return d
}

// parse returns the tree and, after a bar, any text that is left. For a fault it returns the message.
func parse(dialect, text string) string {
	b := &treeBuilder{text: text}
	p := NewParser("f", []byte(text), testDialect(dialect), b)
	value, err := p.Expression(0, len(text))
	if err != nil {
		message, _, _ := strings.Cut(err.Error(), "\n")
		return message
	}
	return strings.TrimSuffix(b.trees[value.ID]+" | "+text[p.Offset():], " | ")
}

func TestParser(t *testing.T) {
	for _, c := range []struct{ dialect, text, want string }{
		{"c", "a - b - c*d", "(- (- a b) (* c d))"},
		{"c", "-a^b^-c!", "(- (^ a (^ b (- (! c)))))"},
		{"c", "a**b*c", "(* (** a b) c)"},
		{"c", "a ? b ? c : d : e ? f : g", "(? a (? b c d) (? e f g))"},
		{"c", "(double)-a*(b)", "(* (double (- a)) b)"},
		{"c", "std::pow(p->x, f())[1][2]", "(at (at (std::pow p->x (f)) #1) #2)"},
		{"c", "1.5e-3f+0x1p-4-0xe+1", "(+ (- (+ #1.5e-3f #0x1p-4) #0xe) #1)"},
		{"c", "a /* b */ +\n c; d", "(+ a c) | ; d"},
		{"c", "a or order", "(or a order)"},
		{"c", "a +", "f:1:4: expected a number, a name or a bracket, but found the end of the text"},
		{"c", "f(a b)", "f:1:5: expected an operator or ')', but found a name"},
		{"c", "a*(b + c", "f:1:3: this '(' has no ')' to match it"},
		{"c", "θ + refused", "f:1:5: refused"},
		{"python", "a + \\\n b # c\n+ d", "(+ a b) | \n+ d"},
		{"python", "[(a,\n b), (c,), [],]", "(list (list a b) (list c) (list))"},
		{"python", `x_{i,{j}}*\dot{q}_1 + y' + θ₁`, `(+ (+ (* x_{i,{j}} \dot{q}_1) y') θ₁)`},
		{"python", "x_{a*b}", "x_ | {a*b}"},
		{"maple", "log[2](x) + q[1]*f[g[1]]", "(+ (log[2] x) (* (at q #1) (at f (at g #1))))"},
		{"wolfram", "2x f[y] q[[1]]", "( ( ( #2 x) (f y)) (at q #1))"},
		{"wolfram", "1.5`20*^-3 (* a (* b *) *) +\n{c}\nd", "(+ #1.5`20*^-3 (list c)) | \nd"},
		{"wolfram", `\[Alpha]1\[Times]\[ScriptL]\[Cross]c`, `(\[Times] \[Alpha]1 \[ScriptL]) | \[Cross]c`},
		{"wolfram", "q[[1] ]", "f:1:6: expected a second ']'"},
		{"matlab", "[a -b - c; f (d)]", "(list a (- (- b) c) f d)"},
		{"matlab", "2.^x(:) + ... note\n 1", "(+ (.^ #2 (x :)) #1)"},
	} {
		if got := parse(c.dialect, c.text); got != c.want {
			t.Errorf("%q is %q, want %q", c.text, got, c.want)
		}
	}
}

func TestQuietErrorsKeepTheirKind(t *testing.T) {
	for text, isOwn := range map[string]bool{"a +": true, "a + refused": false} {
		p := NewParser("f", []byte(text), testDialect("c"), &treeBuilder{text: text})
		p.Quiet = true
		_, err := p.Expression(0, len(text))
		if _, ok := errors.AsType[Error](err); ok != isOwn || errors.Is(err, errRefused) == isOwn {
			t.Errorf("%s: got %#v", text, err)
		}
	}
}
