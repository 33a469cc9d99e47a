package bridge

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"example.com/hapax/cse"
)

// prefixGraph returns the graph of a prefix expression in x and y, such as "Add:2 x 3".
func prefixGraph(text string) (expressionGraph, []byte) {
	g, tokens := expressionGraph{Inputs: []string{"x", "y"}}, strings.Fields(text)
	var words []uint32
	var read func() uint32
	read = func() uint32 {
		name, count, isCall := strings.Cut(tokens[0], ":")
		tokens = tokens[1:]
		if i := slices.Index(g.Inputs, name); i >= 0 {
			return uint32(i)
		}
		kind, operands := "rational", []uint32{}
		switch {
		case isCall:
			kind = "call"
			for range count[0] - '0' {
				operands = append(operands, read())
			}
		case strings.Contains(name, "."):
			kind = "float"
		case name[0] > '9':
			kind = "constant"
		}
		words = append(append(words, uint32(len(g.Heads)), uint32(len(operands))), operands...)
		g.Heads = append(g.Heads, [2]string{kind, name})
		return uint32(len(g.Inputs) + len(g.Heads) - 1)
	}
	g.Roots = []uint32{read()}
	nodes, _ := binary.Append(nil, binary.NativeEndian, words)
	return g, nodes
}

func askAbout(c *client, call string, args any, nodes []byte, result any) received {
	c.t.Helper()
	text, err := json.Marshal(args)
	if err != nil {
		c.t.Fatal(err)
	}
	r := c.call(0, call, string(text), nodes)
	if r.Error == nil {
		if err := json.Unmarshal(r.Result, result); err != nil {
			c.t.Fatal(err)
		}
	}
	return r
}

func TestSymPysNodesMeanWhatTheyPrint(t *testing.T) {
	c := connect(t, handlers())
	defer c.hangUp()
	for _, test := range [][2]string{
		{"Add:3 -1 x Mul:2 -1 y", "out0 = x - y - 1"},
		{"Mul:3 2/3 x Pow:2 y -2", "out0 = 2*x/(3*y**2)"},
		{"Mul:2 0.5 Pow:2 x -1/2", "out0 = 0.5/sqrt(x)"},
		{"Pow:2 E sin:1 x", "out0 = exp(sin(x))"},
		{"Piecewise:4 x StrictLessThan:2 x pi y True", "out0 = Piecewise((x, x < pi), (y, True))"},
		{"Pow:2 -1 1/3", "(-1)**(1/3) is complex"},
		{"Mul:2 I x", "imaginary unit"},
		{"Omega", "Omega is not a constant"},
	} {
		var got string
		graph, nodes := prefixGraph(test[0])
		if r := askAbout(c, "cse.source", sourceArgs{Function: lambdifyArgs{Graph: graph, Math: cse.Exact}}, nodes, &got); r.Error != nil {
			got = r.Error.Message
		}
		if !strings.Contains(got, test[1]) {
			t.Errorf("%s: got %q, want %q", test[0], got, test[1])
		}
	}
}

func TestCompilingDescribesTheFunction(t *testing.T) {
	c := connect(t, handlers())
	defer c.hangUp()
	var got compiled
	graph, nodes := prefixGraph("sin:1 y")
	graph.Inputs = []string{`\pi`, "out0"}
	r := askAbout(c, "cse.compile", lambdifyArgs{Graph: graph, Jacobian: []any{0, "out*"}, Sparse: true}, nodes, &got)
	if r.Error != nil || !slices.Equal(got.Inputs, []string{"pi_0", "out0"}) || got.Results != 2 ||
		!slices.Equal(got.Jacobian.Entries, [][3]int{{0, 0, 1}}) || (got.Processor != "") != (len(r.buffers) == 1) {
		t.Errorf("got %+v and %+v", got, r.Error)
	}
	graph, nodes = prefixGraph("besselj:2 1 y")
	if r := askAbout(c, "cse.compile", lambdifyArgs{Graph: graph}, nodes, &got); !slices.Equal(got.Unknown, []string{"besselj"}) || len(r.buffers) > 0 {
		t.Errorf("got %+v and %+v", got, r.Error)
	}
}

func FuzzExpressionGraph(f *testing.F) {
	graph, nodes := prefixGraph("Piecewise:2 Add:2 Mul:3 -2/3 0.5 Pow:2 E x Max:2 Pow:2 y -1 0 Not:1 False")
	f.Add(nodes)
	f.Fuzz(func(t *testing.T, nodes []byte) {
		if p, err := graph.program(t.Context(), nodes); err == nil && !slices.Equal(p.Inputs(), graph.Inputs) {
			t.Errorf("the inputs are %v", p.Inputs())
		}
	})
}
