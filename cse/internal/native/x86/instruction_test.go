package x86

import (
	"fmt"
	"strings"
	"testing"

	"example.com/hapax/cse/internal/native/machine"
	"example.com/hapax/cse/internal/native/machine/disassemble"
	"example.com/hapax/cse/internal/native/prim"
)

var (
	r, k, slot = machine.Register.At, machine.MaskRegister.At, machine.Slot.At
	constant   = machine.Constant.At(0)
)

// A listing is code, and the text that it should have.
type listing struct {
	encoder
	want []string
}

func newListing(f prim.Format, avx512 bool) *listing {
	return &listing{encoder: encoder{
		kernel: &machine.Kernel{Format: f, Signature: machine.Signature{Arguments: f}}, function: &machine.Function{Constants: []uint64{1}}, format: f, avx512: avx512,
	}}
}

func (l *listing) add(want string, op prim.Op, spread prim.Spread, imm int32, dst machine.Operand, src ...machine.Operand) {
	in := machine.Instruction{Op: op, Spread: spread, Imm: imm, Dst: dst}
	copy(in.Src[:], src)
	if op == machine.Rare {
		l.testMask(&in)
	} else {
		l.instruction(&in)
	}
	l.want = append(l.want, strings.Split(want, "; ")...)
}

func (l *listing) check(t *testing.T) {
	t.Helper()
	disassemble.Check(t, "x86_64-linux-gnu-objdump", "i386:x86-64", l.code, l.want)
}

func TestEveryRegisterAndDisplacement(t *testing.T) {
	l := newListing(prim.Float64, true)
	for spread, form := range []struct{ suffix, register string }{{"sd", "xmm"}, {"pd", "xmm"}, {"pd", "ymm"}, {"pd", "zmm"}} {
		for i := range 32 {
			d, a, b := i, (7*i+3)%32, (13*i+5)%32
			l.add(fmt.Sprintf("vsub%s %%%s%d,%%%[2]s%[4]d,%%%[2]s%[5]d", form.suffix, form.register, b, a, d), prim.Sub, prim.Spread(spread), 0, r(d), r(a), r(b))
		}
		for _, offset := range []int{-8256, -8192, -1032, -1024, -136, -128, 8, 64, 120, 128, 1016, 1024, 8128, 8192, 1 << 20} {
			l.frameBias = -offset
			l.add(fmt.Sprintf("vdiv%s %#x(%%rdx),%%%s2,%%%[3]s1", form.suffix, offset, form.register), prim.Div, prim.Spread(spread), 0, r(1), r(2), slot(0))
		}
	}
	l.check(t)
}

func TestAVX512Instructions(t *testing.T) {
	l := newListing(prim.Float64, true)
	l.add("vaddpd (%r11){1to8},%zmm2,%zmm1", prim.Add, 3, 0, r(1), constant, r(2))
	l.add("vfmadd231pd %zmm3,%zmm2,%zmm1", prim.FMA, 3, 0, r(1), r(2), r(3), r(1))
	l.add("vfmsub213sd 0x8(%rdx),%xmm2,%xmm21", prim.FMA, 0, prim.NegateAddend, r(21), r(2), r(21), slot(8))
	l.add("vfnmadd132pd (%r11){1to4},%ymm3,%ymm1", prim.FMA, 2, prim.NegateProduct, r(1), constant, r(1), r(3))
	l.add("vfnmsub213pd %xmm3,%xmm1,%xmm1", prim.FMA, 1, prim.NegateProduct|prim.NegateAddend, r(1), r(1), r(1), r(3))
	l.add("vsqrtsd %xmm2,%xmm2,%xmm1", prim.Sqrt, 0, 0, r(1), r(2))
	l.add("vrndscalepd $0x9,%zmm2,%zmm1", prim.Round, 3, prim.Down, r(1), r(2))
	l.add("vminpd %zmm3,%zmm2,%zmm1", prim.Min, 3, 0, r(1), r(2), r(3))
	l.add("vandnpd 0x8(%rdi){1to2},%xmm2,%xmm1", prim.AndNot, 0, 0, r(1), machine.Input.At(1), r(2))
	l.add("vpsubq %zmm3,%zmm2,%zmm1", prim.IntSub, 3, 0, r(1), r(2), r(3))
	l.add("vpsrlq $0x34,%zmm2,%zmm31", prim.ShiftRight, 3, 52, r(31), r(2))
	l.add("vcmpngt_uqpd (%r11){1to8},%zmm2,%k7", prim.Less, 3, prim.Negated, k(6), constant, r(2))
	l.add("vptestmq (%r11){1to8},%zmm2,%k1", prim.BitSet, 3, 0, k(0), r(2))
	l.add("kandw %k3,%k2,%k1", prim.MaskAnd, 3, 0, k(0), k(1), k(2))
	l.add("korw %k3,%k2,%k1", prim.MaskOr, 3, 0, k(0), k(1), k(2))
	l.add("knotw %k2,%k1", prim.MaskNot, 3, 0, k(0), k(1))
	l.add("vblendmpd %zmm2,%zmm3,%zmm1{%k4}", prim.Select, 3, 0, r(1), k(3), r(2), r(3))
	l.add("vinsertf64x4 $0x1,%ymm3,%zmm2,%zmm1", prim.Join, 3, 0, r(1), r(2), r(3))
	l.add("vinsertf32x4 $0x1,%xmm23,%ymm2,%ymm1", prim.Join, 2, 0, r(1), r(2), r(23))
	l.add("vpermi2pd %zmm3,%zmm2,%zmm1", prim.Shuffle, 3, 0, r(1), r(1), r(2), r(3))
	l.add("vpermt2pd %ymm23,%ymm1,%ymm2", prim.Shuffle, 2, 0, r(2), r(1), r(2), r(23))
	l.add("valignq $0x7,%zmm2,%zmm3,%zmm1", prim.Slide, 3, 7, r(1), r(2), r(3))
	l.add("vcvtps2pd %ymm2,%zmm1", prim.Widen, 3, 0, r(1), r(2))
	l.add("vcvtss2sd %xmm22,%xmm22,%xmm1", prim.Widen, 0, 0, r(1), r(22))
	l.add("vcvtpd2ps %zmm2,%ymm1", prim.Narrow, 3, 0, r(1), r(2))
	l.add("vpbroadcastq (%r11),%zmm1", machine.Move, 3, 0, r(1), constant)
	l.add("kmovw %k1,0x40(%rdx)", machine.Move, 3, 0, slot(64), k(0))
	l.add("kortestb %k2,%k2", machine.Rare, 3, 0, 0, k(1))
	l.add("kmovw %k2,%eax; test $0x3,%al", machine.Rare, 1, 0, 0, k(1))
	l.check(t)
}

func TestAVX2Instructions(t *testing.T) {
	l := newListing(prim.Float32, false)
	l.add("vmulps (%r11),%ymm2,%ymm9", prim.Mul, 3, 0, r(9), r(2), constant)
	l.add("vfmadd231ss %xmm13,%xmm2,%xmm1", prim.FMA, 0, 0, r(1), r(2), r(13), r(1))
	l.add("vroundss $0xa,%xmm2,%xmm2,%xmm1", prim.Round, 0, prim.Up, r(1), r(2))
	l.add("vmaxss 0x4(%rsi),%xmm2,%xmm1", prim.Max, 0, 0, r(1), r(2), machine.Result.At(1))
	l.add("vxorps %ymm3,%ymm2,%ymm1", prim.Xor, 3, 0, r(1), r(2), r(3))
	l.add("vpaddd %xmm3,%xmm2,%xmm1", prim.IntAdd, 0, 0, r(1), r(2), r(3))
	l.add("vpslld $0x1e,%ymm2,%ymm1", prim.BitSet, 3, 1, r(1), r(2))
	l.add("vcmple_oqps %ymm3,%ymm2,%ymm1", prim.LessEqual, 3, 0, r(1), r(2), r(3))
	l.add("vcmpneqss %xmm3,%xmm2,%xmm1", prim.Equal, 0, prim.Negated, r(1), r(2), r(3))
	l.add("vblendvps %ymm14,%ymm2,%ymm3,%ymm1", prim.Select, 3, 0, r(1), r(14), r(2), r(3))
	l.add("vunpcklps %xmm3,%xmm2,%xmm1", prim.Join, 1, 0, r(1), r(2), r(3))
	l.add("vunpcklpd %xmm3,%xmm2,%xmm1", prim.Join, 2, 0, r(1), r(2), r(3))
	l.add("vinsertf128 $0x1,%xmm3,%ymm2,%ymm1", prim.Join, 3, 0, r(1), r(2), r(3))
	l.add("vpbroadcastd %xmm2,%ymm1", prim.Broadcast, 3, 0, r(1), r(2))
	l.add("vpermilps $0x3,%xmm2,%xmm1", prim.Lane, 0, 3, r(1), r(2))
	l.add("vmovss %xmm1,0x400(%rdx)", machine.Move, 0, 0, slot(1024), r(1))
	l.add("vmovmskps %ymm2,%eax; test $0xff,%al", machine.Rare, 3, 0, 0, r(2))
	l.check(t)
}
