package prim

// simplify returns a cheaper value with the same bits as n, or 0 if it finds none.
// It may also change n's operands and flags in place.
func (b *Builder) simplify(n *Node) Value {
	if v := b.fold(n); v != 0 {
		return v
	}
	x, y, z := n.Args[0], n.Args[1], n.Args[2]
	switch n.Op {
	case Add, Sub, Mul, Div, FMA:
		return b.absorbSigns(n)
	case Xor:
		operand, _ := b.program.Negated(n)
		if plain, twice := b.Unsigned(operand); twice {
			return plain
		}
	case ShiftLeft, ShiftRight:
		if n.Imm == 0 {
			return x
		}
	case MaskNot:
		switch m := b.program.Nodes[x]; m.Op {
		case MaskNot:
			return m.Args[0]
		case Less, LessEqual, Equal:
			m.Imm ^= Negated
			return b.intern(m)
		}
	case MaskAnd, MaskOr:
		for i, arg := range n.Args[:2] {
			if m := b.program.Nodes[arg]; m.Op == Truth && (m.Imm == 1) == (n.Op == MaskOr) {
				return arg
			} else if m.Op == Truth {
				return n.Args[1-i]
			}
		}
	case Select:
		switch m := b.program.Nodes[x]; {
		case y == z || m.Op == Truth && m.Imm == 1:
			return y
		case m.Op == Truth:
			return z
		case m.Op == MaskNot:
			n.Args = [4]Value{m.Args[0], z, y}
		}
	case Patch:
		if m := b.program.Nodes[x]; m.Op == Truth && m.Imm == 1 {
			return b.apply(Call, int(n.Imm), z, n.Args[3])
		} else if m.Op == Truth {
			return y
		}
	}
	return 0
}

// fold returns the constant that n equals, or 0 if some operand is not constant.
func (b *Builder) fold(n *Node) Value {
	var args [4]uint64
	for i, arg := range n.Operands() {
		bits, ok := b.constantBits(arg)
		if !ok {
			return 0
		}
		args[i] = bits
	}
	bits := b.program.evaluate(n, args[0], args[1], args[2], args[3])
	if n.Op.IsMask() {
		return Value(b.Truth(bits != 0))
	}
	return b.Bits(bits)
}

// absorbSigns moves the signs of operands into the operation, or out to its result.
// It never takes -x - y for -(x + y): those differ when they are zero.
func (b *Builder) absorbSigns(n *Node) Value {
	x, xNegated := b.Unsigned(n.Args[0])
	y, yNegated := b.Unsigned(n.Args[1])
	switch n.Op {
	case Add, Sub:
		switch subtracts := yNegated != (n.Op == Sub); {
		case !xNegated && !yNegated:
			return 0
		case xNegated && subtracts:
			return b.apply(FMA, NegateProduct|NegateAddend, x, b.Const(1), y)
		case xNegated:
			return b.Sub(y, x)
		case subtracts:
			return b.Sub(x, y)
		}
		return b.Add(x, y)
	case Mul, Div:
		if xNegated != yNegated {
			return b.Neg(b.apply(n.Op, 0, x, y))
		}
		n.Args = [4]Value{x, y}
	case FMA:
		z, zNegated := b.Unsigned(n.Args[2])
		n.Imm ^= int32(truth(xNegated != yNegated)*NegateProduct | truth(zNegated)*NegateAddend)
		n.Args = [4]Value{x, y, z}
	}
	return 0
}

// Unsigned returns y and true if x is Neg(y), and otherwise x and false.
func (b *Builder) Unsigned(x Value) (Value, bool) {
	if y, _ := b.program.Negated(&b.program.Nodes[x]); y != 0 {
		return y, true
	}
	return x, false
}

// Negated returns what a node is the negation of, and the constant -0 that flips the
// sign. For any other node it returns zeros.
func (p *Program) Negated(n *Node) (operand, negativeZero Value) {
	if n.Op == Xor {
		for i, arg := range n.Args[:2] {
			if c := &p.Nodes[arg]; c.Op == Const && p.Constants[c.Imm] == p.Format.SignBit() {
				return n.Args[1-i], arg
			}
		}
	}
	return 0, 0
}

func (b *Builder) constantBits(x Value) (uint64, bool) {
	switch n := &b.program.Nodes[x]; n.Op {
	case Const:
		return b.program.Constants[n.Imm], true
	case Truth:
		return uint64(n.Imm), true
	}
	return 0, false
}
