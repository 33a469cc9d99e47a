package matlab

import (
	"fmt"
	"strings"
	"testing"

	"example.com/hapax/cse/internal/rewrite/source"
)

// lastTest gives the test that the last assignment would need, or else the last obstacle.
func lastTest(t *testing.T, text string, promises source.Promises) string {
	t.Helper()
	p, err := FrontEnd{}.Read(source.File{Text: []byte(text), Promises: promises})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	if len(p.Notes) > 0 {
		return fmt.Sprint(p.Notes[len(p.Notes)-1].Obstacle)
	}
	n, err := p.Writer.Notation(p.Assignments[len(p.Assignments)-1:])
	if err != nil {
		return source.AsObstacle(err).Name + " is taken"
	} else if n.FastPath == nil {
		return ""
	}
	return strings.TrimSuffix(strings.TrimPrefix(n.FastPath.Test, testVariable+" = "), ";")
}

func TestFormulas(t *testing.T) {
	const head, realX = "function y = f(x)\n", "isa(x, 'double') && isreal(x)"
	for _, c := range []struct {
		text, real, pure string
		want             any
	}{
		{head + "y = x.*x;", "", "", realX},
		{head + "y = x(1)*x(2);", "x", "", ""},
		{head + "t = 2*pi; y = t*t;", "", "", ""},
		{head + "t = cos(x).^2; y = t.*t;", "x", "", ""},
		{head + "t = sqrt(x); y = t.*t;", "x", "", "isa(t, 'double') && isreal(t)"},
		{head + "t = x(1); y = t*t;", "t", "", "isscalar(t)"},
		{head + "isreal = 1; y = x.*x;", "", "", "isreal is taken"},
		{"y = x.*x;", "", "", "exist('x', 'var') && " + realX},
		{"y = x.*x;", "*", "", ""},
		{"y = 2*hilb(2);", "*", "", "exist('hilb', 'var')"},
		{head + "y = x*x;", "x", "", matrixOperator.Of("*")},
		{head + "y = x.*x'; ", "x", "", matrixOperator.Of("'")},
		{head + "n = int32(7); y = n.*n;", "*", "", otherClass.Of("n")},
		{head + "y = x.*x + 1", "", "", printsValue},
		{head + "try, y = x.*x + 1; end", "", "", inTry},
		{head + "y = x.*g(x);", "", "", source.UnknownCall.Of("g")},
		{head + "y = x.*g(x);", "", "g", source.UnknownType.Of("g")},
		{head + "y = x.*g(x);", "g", "g", realX},
		{head + "y = [x -...\n x.*x];", "", "", source.Syntax.Of("a sign beside ... in a matrix")},
		{head + "y = [x - ...\n x.*x];", "", "", realX},
	} {
		promises := source.Promises{Real: strings.Fields(c.real), Pure: strings.Fields(c.pure)}
		if got := lastTest(t, c.text, promises); got != fmt.Sprint(c.want) {
			t.Errorf("%s\n got %s\nwant %v", c.text, got, c.want)
		}
	}
}

func TestDecisions(t *testing.T) {
	for rest, want := range map[string]bool{
		"y = x(v);":          true,
		"y = 1:v;":           true,
		"if v > 0, end":      true,
		"y = g(v);":          true,
		"y(v) = 1;":          true,
		"y = eval('v');":     true,
		"y = x*v';":          false,
		"y = reshape(v, 1);": false,
	} {
		p, err := FrontEnd{}.Read(source.File{Text: []byte("function y = f(x)\nv = x.*x;\n" + rest)})
		if err != nil || (p.Assignments[0].Target.Variable.Decides > 0) != want {
			t.Errorf("%s: want %v; %v", rest, want, err)
		}
	}
}
