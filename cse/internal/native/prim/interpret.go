package prim

import "math"

// An Interpreter runs a program one point at a time. It defines what each
// operation means, so it is the oracle for the encoders. It serves one goroutine.
type Interpreter struct {
	program *Program
	values  []uint64 // a mask is 1 or 0
}

// NewInterpreter returns an interpreter of p.
func NewInterpreter(p *Program) *Interpreter {
	return &Interpreter{program: p, values: make([]uint64, len(p.Nodes))}
}

// Run computes the results from the inputs, which it rounds to the program's format.
func (it *Interpreter) Run(in, out []float64) {
	format := it.program.Format
	it.run(func(i int32) uint64 { return format.Bits(in[i]) })
	for i, v := range it.program.Results {
		out[i] = format.Float(it.values[v])
	}
}

func (it *Interpreter) run(input func(int32) uint64) {
	p, values := it.program, it.values
	for v := 1; v < len(p.Nodes); v++ {
		if n := &p.Nodes[v]; n.Op == Input {
			values[v] = input(n.Imm)
		} else {
			values[v] = p.evaluate(n, values[n.Args[0]], values[n.Args[1]], values[n.Args[2]], values[n.Args[3]])
		}
	}
}

// call returns the routine's result for the given bits.
func (r *Routine) call(f Format, x, y uint64) uint64 {
	it, _ := r.interpreters[f].Get().(*Interpreter)
	if it == nil {
		it = NewInterpreter(r.Program(f))
	}
	defer r.interpreters[f].Put(it)
	it.run(func(i int32) uint64 { return [2]uint64{x, y}[i] })
	return it.values[it.program.Results[0]]
}

// evaluate returns the bits of a node, given those of its operands.
//
// A float32 sum, product, quotient or root is computed in float64 and rounded again.
// That gives the correctly rounded result, since float64 has over twice the digits.
func (p *Program) evaluate(n *Node, a, b, c, d uint64) uint64 {
	f := p.Format
	x, y := f.Float(a), f.Float(b)
	switch n.Op {
	case Const:
		return p.Constants[n.Imm]
	case Add:
		return f.Bits(x + y)
	case Sub:
		return f.Bits(x - y)
	case Mul:
		return f.Bits(x * y)
	case Div:
		return f.Bits(x / y)
	case Sqrt:
		return f.Bits(math.Sqrt(x))
	case FMA:
		z := f.Float(c)
		if n.Imm&NegateProduct != 0 {
			x = -x
		}
		if n.Imm&NegateAddend != 0 {
			z = -z
		}
		if f == Float32 {
			return f.Bits(sumRoundedToOdd(float64(x*y), z))
		}
		return f.Bits(math.FMA(x, y, z))
	case Round:
		return f.Bits(roundings[n.Imm](x))
	case Min:
		return choose(x < y, a, b)
	case Max:
		return choose(x > y, a, b)
	case And, MaskAnd:
		return a & b
	case Or, MaskOr:
		return a | b
	case Xor:
		return a ^ b
	case AndNot:
		return a &^ b
	case IntAdd:
		return (a + b) & f.Ones()
	case IntSub:
		return (a - b) & f.Ones()
	case ShiftLeft:
		return a << n.Imm & f.Ones()
	case ShiftRight:
		return a >> n.Imm
	case Select:
		return choose(a != 0, b, c)
	case Call:
		return p.Routines[n.Imm].call(f, a, b)
	case Patch:
		if a == 0 {
			return b
		}
		return p.Routines[n.Imm].call(f, c, d)
	case Less:
		return truth(x < y) ^ uint64(n.Imm)
	case LessEqual:
		return truth(x <= y) ^ uint64(n.Imm)
	case Equal:
		return truth(x == y) ^ uint64(n.Imm)
	case BitSet:
		return a >> n.Imm & 1
	case MaskNot:
		return a ^ 1
	case Truth:
		return uint64(n.Imm)
	}
	panic("prim: an operation that cannot be interpreted")
}

var roundings = [...]func(float64) float64{ToEven: math.RoundToEven, Down: math.Floor, Up: math.Ceil, ToZero: math.Trunc}

// sumRoundedToOdd returns x + y, or if that is inexact, its neighbour whose last
// bit is set. Rounding that to float32 is the same as rounding the exact sum.
func sumRoundedToOdd(x, y float64) float64 {
	sum := x + y
	yPart := sum - x
	lost := (x - (sum - yPart)) + (y - yPart) // Knuth's TwoSum
	if lost == 0 || math.IsNaN(lost) || math.Float64bits(sum)&1 == 1 {
		return sum
	}
	return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
}

func choose(holds bool, yes, no uint64) uint64 {
	if holds {
		return yes
	}
	return no
}

func truth(holds bool) uint64 { return choose(holds, 1, 0) }
