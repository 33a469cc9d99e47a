package graph

import (
	"math"
	"testing"
)

var samples = []float64{-2.3, -0.7, -0.2, 0.3, 0.8, 1.6, 3.45}

func TestEveryRowIsFilled(t *testing.T) {
	for op := Pi; op < OpCount; op++ {
		row := op.Row()
		if row.Name == "" || row.Value == nil {
			t.Errorf("operation %d has no name or no value", op)
		}
		if op.IsFunction() && (row.Cost == 0 || row.Derivative[row.Arity-1] == nil || row.Names.SymPy == "") {
			t.Errorf("%v lacks its cost, derivative or name in formulas", op)
		}
	}
}

func TestSymmetriesAndDomains(t *testing.T) {
	for op := Pi; op < OpCount; op++ {
		for _, x := range samples {
			row, y := op.Row(), op.Float(x, 0.9, 0)
			mirrored := map[Symmetry]float64{Asymmetric: y, Odd: -op.Float(-x, 0, 0), Even: op.Float(-x, 0, 0), Commutative: op.Float(0.9, x, 0)}
			if got := mirrored[row.Symmetry]; got != y && !(math.IsNaN(got) && math.IsNaN(y)) {
				t.Errorf("%v lacks its symmetry at %v", op, x)
			}
			outside := row.Domain.IsBounded() && (x < row.Domain.Low || x > row.Domain.High)
			if row.Arity == 1 && math.IsNaN(y) != outside {
				t.Errorf("%v(%v) is %v, and its domain is %v", op, x, y, row.Domain)
			}
		}
	}
}

// partialAt evaluates a derivative of op(a, b), where b is an input unless it is given as a node.
func partialAt(g *Graph, op Op, operand int, second ID, a, b float64) (float64, bool) {
	n := Node{Op: op, A: g.Input("a")}
	if op.Arity() == 2 {
		n.B = second
	}
	partial, ok := g.Partial(g.Apply(n), operand)
	if !ok {
		return 0, false
	}
	inputB := g.Input("b")
	values := make([]float64, g.Len())
	values[n.A], values[inputB] = a, b
	g.Evaluate(g.Needed([]ID{partial}), values)
	return values[partial], true
}

func TestDerivativesMatchFiniteDifferences(t *testing.T) {
	const h = 1e-6
	for op := Neg; op < Select; op++ {
		if op.IsCondition() || op == Call || op == Argument {
			continue
		}
		for operand := range op.Arity() {
			g, compared := New(), 0
			for _, a := range samples {
				for _, b := range []float64{-1.37, 0.53, 3} {
					var step [2]float64
					step[operand] = h
					want := (op.Float(a+step[0], b+step[1], 0) - op.Float(a-step[0], b-step[1], 0)) / (2 * h)
					if math.IsNaN(want) {
						continue
					}
					compared++
					if got, ok := partialAt(g, op, operand, g.Input("b"), a, b); !ok || !(math.Abs(got-want) <= 1e-7*max(math.Abs(want), 1)) {
						t.Errorf("%v by operand %d at (%v, %v) is %v, want %v", op, operand, a, b, got, want)
					}
				}
			}
			if compared == 0 {
				t.Errorf("%v was compared nowhere", op)
			}
		}
	}
}

func TestDerivativesAtSpecialPoints(t *testing.T) {
	g := New()
	b := g.Input("b")
	for _, c := range []struct {
		op         Op
		operand    int
		second     ID
		a, b, want float64
	}{
		{Pow, 0, g.Integer(0), 0, 0, 0}, {Pow, 0, g.Integer(1), 0, 0, 1}, {Pow, 0, g.Integer(3), -2, 0, 12},
		{Pow, 0, b, 0, 0, 0}, {Pow, 0, b, 0, 1, 1}, {Pow, 0, b, 0, 2, 0}, {Pow, 1, b, 0, 2, 0},
		{Abs, 0, b, 0, 0, 0}, {Min, 0, b, 1, 1, 0.5}, {Max, 1, b, 1, 1, 0.5}, {Mod, 1, b, 1, 0.1, -9},
	} {
		if got, _ := partialAt(g, c.op, c.operand, c.second, c.a, c.b); !(math.Abs(got-c.want) < 1e-14) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestCost(t *testing.T) {
	g := New()
	a, b := g.Input("a"), g.Input("b")
	product := g.Binary(Mul, a, b)
	sum := g.Binary(Add, product, a)
	for _, c := range []struct {
		roots []ID
		want  Cost
	}{
		{[]ID{sum}, Addition + FusedProduct},
		{[]ID{sum, product}, Addition + Mul.Row().Cost},
		{[]ID{g.Binary(Pow, a, g.Integer(-4))}, 2*Mul.Row().Cost + Div.Row().Cost},
		{[]ID{g.Unary(Neg, g.Unary(Sin, a))}, Sin.Row().Cost},
	} {
		if got := g.Cost(c.roots); got != c.want {
			t.Errorf("%v cost %d, want %d", c.roots, got, c.want)
		}
	}
}
