package arm64

import (
	"fmt"
	"strings"
	"testing"

	"example.com/hapax/cse/internal/native/machine"
	"example.com/hapax/cse/internal/native/machine/disassemble"
	"example.com/hapax/cse/internal/native/prim"
)

func TestInstructions(t *testing.T) {
	e := &encoder{kernel: &machine.Kernel{}, function: &machine.Function{}}
	r, slot := machine.Register.At, machine.Slot.At
	var want []string
	// In the text, @ is the arrangement of a vector.
	expect := func(text string, op prim.Op, spread prim.Spread, imm int32, operands ...machine.Operand) {
		in := machine.Instruction{Op: op, Spread: spread, Imm: imm, Dst: operands[0]}
		copy(in.Src[:], operands[1:])
		e.instruction(&in)
		want = append(want, strings.Split(strings.ReplaceAll(text, "@", []string{".2d", ".4s"}[e.format]), "; ")...)
	}
	for _, e.format = range []prim.Format{prim.Float64, prim.Float32} {
		vector, scalar := machine.MinVectorSpread(e.format), []string{"d", "s"}[e.format]
		for op, name := range map[prim.Op]string{prim.Add: "fadd", prim.Sub: "fsub", prim.Mul: "fmul", prim.Div: "fdiv"} {
			expect(name+" v1@, v16@, v8@", op, vector, 0, r(1), r(8), r(23))
			expect(fmt.Sprintf("%s %s30, %[2]s15, %[2]s7", name, scalar), op, 0, 0, r(22), r(30), r(7))
		}
		for direction, name := range []string{"frintn", "frintm", "frintp", "frintz"} {
			expect(name+" v1@, v2@", prim.Round, vector, int32(direction), r(1), r(2))
			expect(fmt.Sprintf("%s %s1, %[2]s2", name, scalar), prim.Round, 0, int32(direction), r(1), r(2))
		}
		for flags, name := range []string{"fmadd", "fnmsub", "fmsub", "fnmadd"} {
			expect(fmt.Sprintf("%s %s1, %[2]s2, %[2]s3, %[2]s4", name, scalar), prim.FMA, 0, int32(flags), r(1), r(2), r(3), r(4))
		}
		expect("fmla v1@, v2@, v3@", prim.FMA, vector, 0, r(1), r(2), r(3), r(1))
		expect("fneg v1@, v1@; fmls v1@, v2@, v3@", prim.FMA, vector, 3, r(1), r(2), r(3), r(1))
		expect("fneg v31@, v1@; fmla v31@, v1@, v3@; mov v1.16b, v31.16b", prim.FMA, vector, 1, r(1), r(1), r(3), r(1))
		expect("fsqrt v1@, v2@", prim.Sqrt, vector, 0, r(1), r(2))
		expect("fcmgt v31@, v2@, v1@; bif v1.16b, v2.16b, v31.16b", prim.Min, vector, 0, r(1), r(1), r(2))
		expect("fcmgt v31@, v2@, v1@; bit v1.16b, v2.16b, v31.16b", prim.Max, vector, 0, r(1), r(2), r(1))
		expect("bic v1.16b, v2.16b, v3.16b", prim.AndNot, vector, 0, r(1), r(2), r(3))
		expect("eor v1.16b, v2.16b, v3.16b", prim.Xor, 0, 0, r(1), r(2), r(3))
		expect("add v1@, v2@, v3@", prim.IntAdd, vector, 0, r(1), r(2), r(3))
		expect("sub v1@, v2@, v3@", prim.IntSub, vector, 0, r(1), r(2), r(3))
		expect("ushr v1@, v2@, #23", prim.ShiftRight, vector, 23, r(1), r(2))
		expect("shl v1@, v2@, #3; cmlt v1@, v1@, #0", prim.BitSet, vector, int32(e.format.Width()-4), r(1), r(2))
		expect("fcmge v1@, v3@, v2@; mvn v1.16b, v1.16b", prim.LessEqual, vector, prim.Negated, r(1), r(2), r(3))
		expect("fcmeq v1@, v3@, v2@", prim.Equal, vector, 0, r(1), r(2), r(3))
		expect("bsl v1.16b, v2.16b, v3.16b", prim.Select, vector, 0, r(1), r(1), r(2), r(3))
		expect(fmt.Sprintf("dup v1@, v2.%s[0]", scalar), prim.Broadcast, vector, 0, r(1), r(2))
		expect("zip1 v1@, v2@, v3@", prim.Join, 1, 0, r(1), r(2), r(3))
		expect(fmt.Sprintf("mov %s1, v2.%[1]s[1]", scalar), prim.Lane, 0, 1, r(1), r(2))
		expect(fmt.Sprintf("ldr %s1, [x2, #16376]", scalar), machine.Move, 0, 0, r(1), slot(16376))
		expect("str q1, [x2, #65520]", machine.Move, vector, 0, slot(65520), r(1))
		expect("mov x17, #0x10; movk x17, #0x1, lsl #16; ldr q1, [x2, x17]", machine.Move, vector, 0, r(1), slot(65552))
	}
	expect("fcvt d1, s2", prim.Widen, 0, 0, r(1), r(2))
	expect("fcvtl v1.2d, v2.2s", prim.Widen, 1, 0, r(1), r(2))
	expect("fcvt s1, d2", prim.Narrow, 0, 0, r(1), r(2))
	expect("fcvtn v1.2s, v2.2d", prim.Narrow, 1, 0, r(1), r(2))
	disassemble.Check(t, "aarch64-linux-gnu-objdump", "aarch64", e.code, want)
}
