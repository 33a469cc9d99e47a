package prim

import "slices"

// A Builder makes a Program. It shares equal nodes (hash-consing) and folds
// constants and signs, but only in ways that keep every bit. It never fuses.
type Builder struct {
	program   Program
	index     index
	constants map[uint64]Value
	vectors   map[vectorKey]Value
}

// NewBuilder returns a builder of an empty program.
func NewBuilder(f Format) *Builder {
	return &Builder{
		program:   Program{Format: f, Nodes: make([]Node, 1, 64)},
		index:     index{firstUser: make([]Value, 1, 64), table: make([]Value, 64)},
		constants: map[uint64]Value{},
		vectors:   map[vectorKey]Value{},
	}
}

// Grow makes room for so many more nodes.
func (b *Builder) Grow(nodes int) {
	b.program.Nodes, b.index.firstUser = slices.Grow(b.program.Nodes, nodes), slices.Grow(b.index.firstUser, nodes)
}

// Format returns the format of every value.
func (b *Builder) Format() Format { return b.program.Format }

// Finish returns the program with the given results. The builder must not be used again.
func (b *Builder) Finish(results ...Value) *Program {
	program := b.program
	program.Results = results
	return &program
}

// Input returns input number i.
func (b *Builder) Input(i int) Value { return b.intern(Node{Op: Input, Imm: int32(i)}) }

// Const returns x, rounded to the format.
func (b *Builder) Const(x float64) Value { return b.Bits(b.Format().Bits(x)) }

// Bits returns the constant with the given bits, cut to the format's width.
func (b *Builder) Bits(bits uint64) Value {
	bits &= b.Format().Ones()
	v, known := b.constants[bits]
	if !known {
		v = b.push(Node{Op: Const, Imm: int32(len(b.program.Constants))})
		b.program.Constants, b.constants[bits] = append(b.program.Constants, bits), v
	}
	return v
}

// Constant returns the number that x holds, if x is a constant.
func (b *Builder) Constant(x Value) (float64, bool) {
	bits, ok := b.constantBits(x)
	return b.Format().Float(bits), ok
}

// Add returns x + y.
func (b *Builder) Add(x, y Value) Value { return b.apply(Add, 0, x, y) }

// Sub returns x - y.
func (b *Builder) Sub(x, y Value) Value { return b.apply(Sub, 0, x, y) }

// Mul returns x * y.
func (b *Builder) Mul(x, y Value) Value { return b.apply(Mul, 0, x, y) }

// Div returns x / y.
func (b *Builder) Div(x, y Value) Value { return b.apply(Div, 0, x, y) }

// Sqrt returns the square root of x.
func (b *Builder) Sqrt(x Value) Value { return b.apply(Sqrt, 0, x) }

// FMA returns x*y + z, rounded once. A Neg on any operand is free.
func (b *Builder) FMA(x, y, z Value) Value { return b.apply(FMA, 0, x, y, z) }

// Neg returns -x. It is free where x goes on to a sum, a product or a quotient.
func (b *Builder) Neg(x Value) Value { return b.Xor(x, b.Bits(b.Format().SignBit())) }

// Abs returns |x|.
func (b *Builder) Abs(x Value) Value { return b.And(x, b.Bits(^b.Format().SignBit())) }

// Round returns x as a whole number. The direction is ToEven, Down, Up or ToZero.
func (b *Builder) Round(x Value, direction int) Value { return b.apply(Round, direction, x) }

// Min returns x if x < y, and otherwise y. So it passes on a NaN only from y.
func (b *Builder) Min(x, y Value) Value { return b.apply(Min, 0, x, y) }

// Max returns x if x > y, and otherwise y. So it passes on a NaN only from y.
func (b *Builder) Max(x, y Value) Value { return b.apply(Max, 0, x, y) }

// And returns the bits x & y.
func (b *Builder) And(x, y Value) Value { return b.apply(And, 0, x, y) }

// Or returns the bits x | y.
func (b *Builder) Or(x, y Value) Value { return b.apply(Or, 0, x, y) }

// Xor returns the bits x ^ y.
func (b *Builder) Xor(x, y Value) Value { return b.apply(Xor, 0, x, y) }

// AndNot returns the bits x &^ y.
func (b *Builder) AndNot(x, y Value) Value { return b.apply(AndNot, 0, x, y) }

// IntAdd returns x + y, as integers.
func (b *Builder) IntAdd(x, y Value) Value { return b.apply(IntAdd, 0, x, y) }

// IntSub returns x - y, as integers.
func (b *Builder) IntSub(x, y Value) Value { return b.apply(IntSub, 0, x, y) }

// ShiftLeft returns the bits x << count. The count is less than the width.
func (b *Builder) ShiftLeft(x Value, count int) Value { return b.apply(ShiftLeft, count, x) }

// ShiftRight returns the bits x >> count, filled with zeros. The count is less than the width.
func (b *Builder) ShiftRight(x Value, count int) Value { return b.apply(ShiftRight, count, x) }

// Less returns x < y, which is false for a NaN.
func (b *Builder) Less(x, y Value) Mask { return Mask(b.apply(Less, 0, x, y)) }

// LessEqual returns x <= y, which is false for a NaN.
func (b *Builder) LessEqual(x, y Value) Mask { return Mask(b.apply(LessEqual, 0, x, y)) }

// Equal returns x == y, which is false for a NaN.
func (b *Builder) Equal(x, y Value) Mask { return Mask(b.apply(Equal, 0, x, y)) }

// BitSet returns whether the given bit of x is set. The lowest is bit 0.
func (b *Builder) BitSet(x Value, bit int) Mask { return Mask(b.apply(BitSet, bit, x)) }

// Both returns m && n.
func (b *Builder) Both(m, n Mask) Mask { return Mask(b.apply(MaskAnd, 0, Value(m), Value(n))) }

// Either returns m || n.
func (b *Builder) Either(m, n Mask) Mask { return Mask(b.apply(MaskOr, 0, Value(m), Value(n))) }

// Not returns !m. It is free on a comparison.
func (b *Builder) Not(m Mask) Mask { return Mask(b.apply(MaskNot, 0, Value(m))) }

// Truth returns a constant mask.
func (b *Builder) Truth(holds bool) Mask {
	return Mask(b.intern(Node{Op: Truth, Imm: int32(truth(holds))}))
}

// Select returns yes where m holds, and no elsewhere. Both are always computed.
func (b *Builder) Select(m Mask, yes, no Value) Value { return b.apply(Select, 0, Value(m), yes, no) }

// Call returns r(x, y). For a routine of one value, y is 0.
func (b *Builder) Call(r *Routine, x, y Value) Value {
	return b.apply(Call, indexIn(&b.program.Routines, r), x, y)
}

// Patch returns r(x, y) where rare holds, and usual elsewhere. For a routine of one
// value, y is 0. The routine runs, in all lanes, only if some lane needs it.
// Otherwise a patch costs one test and one branch that is not taken.
func (b *Builder) Patch(rare Mask, usual Value, r *Routine, x, y Value) Value {
	return b.apply(Patch, indexIn(&b.program.Routines, r), Value(rare), usual, x, y)
}

// Copy returns a node of another program, given its operands in this one.
func (b *Builder) Copy(from *Program, v Value, copies []Value) Value {
	n := from.Nodes[v]
	switch n.Op {
	case Const:
		return b.Bits(from.Constants[n.Imm])
	case Consts:
		lanes := from.Constants[n.Imm:][:n.Spread.Lanes()]
		return b.constantVector(lanes, n.Spread)
	case Input, Truth:
		return b.intern(n)
	case Call, Patch:
		n.Imm = int32(indexIn(&b.program.Routines, from.Routines[n.Imm]))
	}
	for i, arg := range n.Args {
		n.Args[i] = copies[arg]
	}
	return b.add(n)
}

// A vectorKey is a vector of constants. None has more lanes than this.
type vectorKey struct {
	lanes  [16]uint64
	spread Spread
}

func (b *Builder) constantVector(lanes []uint64, spread Spread) Value {
	key := vectorKey{spread: spread}
	copy(key.lanes[:], lanes)
	if b.vectors[key] == 0 {
		b.vectors[key] = b.push(Node{Op: Consts, Spread: spread, Imm: int32(len(b.program.Constants))})
		b.program.Constants = append(b.program.Constants, lanes...)
	}
	return b.vectors[key]
}

// Inline returns r(x, y) as a copy of the routine's operations.
func (b *Builder) Inline(r *Routine, x, y Value) Value {
	body := r.Program(b.Format())
	copies := make([]Value, len(body.Nodes))
	for v := Value(1); int(v) < len(copies); v++ {
		if n := &body.Nodes[v]; n.Op == Input {
			copies[v] = [2]Value{x, y}[n.Imm]
		} else {
			copies[v] = b.Copy(body, v, copies)
		}
	}
	return copies[body.Results[0]]
}

func (b *Builder) apply(op Op, imm int, args ...Value) Value {
	n := Node{Op: op, Imm: int32(imm)}
	copy(n.Args[:], args)
	return b.add(n)
}

// add returns the simplest form of a node that has operands.
func (b *Builder) add(n Node) Value {
	if n.Op == Lane && b.program.Nodes[n.Args[0]].Op == Const {
		return n.Args[0]
	} else if n.Op >= Broadcast && n.Op <= Lane {
		return b.intern(n)
	}
	if v := b.simplify(&n); v != 0 {
		return v
	}
	if n.Op.Commutes() && n.Args[0] > n.Args[1] {
		n.Args[0], n.Args[1] = n.Args[1], n.Args[0]
	}
	for _, arg := range n.Args {
		n.Spread = max(n.Spread, b.program.Nodes[arg].Spread)
	}
	return b.intern(n)
}

// indexIn returns the index of an item in a short list, to which it is added if need be.
func indexIn[T comparable](list *[]T, item T) int {
	if i := slices.Index(*list, item); i >= 0 {
		return i
	}
	*list = append(*list, item)
	return len(*list) - 1
}
