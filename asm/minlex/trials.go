package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	//lint:ignore ST1001 it extends the assembly language of avo
	. "example.com/hapax/asm/internal/lanes"
)

// The kernels record every trial, and only then pick the winners. To keep just
// the best so far would make the address of each store wait for a comparison,
// and the loads that follow would wait with it.
//
// These are the fields of a trial, past its sorted row.
const (
	trialKey    = 16
	trialParent = 24 // the low half of its address
	trialLine   = 28
	trialSize   = 32
)

// keyExponent is the top byte of a key. AVX2 has no minimum of 64-bit integers,
// but with this they are ordinary floats, in the same order.
const keyExponent = 0x40

// packRow makes a key of the nine labels in each half: four bits each, the first highest.
func packRow(labels reg.VecVirtual) reg.VecVirtual {
	pairs := Y(VPMADDUBSW, Table(0, 16, 1, 16, 1, 16, 1, 16, 1, 16), labels)
	return Y(VPOR, Table(0, 0, 0, 0, 0, 0, 0, 0, keyExponent), Y(VPSHUFB, Shuffle(8, 6, 4, 2, 0), pairs))
}

// leastOfHalves returns the lesser of two keys.
func leastOfHalves(keys reg.VecVirtual) reg.GPVirtual {
	least := GP64()
	VMOVQ(X(VMINPD, X(VEXTRACTI128, Imm(1), keys), keys.AsX()), least)
	return least
}

func storeHalves(halves reg.VecVirtual, low, high Mem) {
	VMOVDQU(halves.AsX(), low)
	VEXTRACTI128(Imm(1), halves, high)
}

// eachWinner emits a loop over the trials with the smallest key. Which they are
// is a coin toss, so it marks up to 64 at a time, without a branch.
func eachWinner(group Mem, end reg.Register, smallest reg.GPVirtual, body func(trial Mem)) {
	Label("nextGroup")
	cursor, losers := Mem{Base: Address(group.Offset(64 * trialSize))}, GP64()
	CMPQ(cursor.Base, end)
	CMOVQHI(end, cursor.Base)
	MOVQ(I32(-1), losers)
	Label("markTrial")
	SUBQ(Imm(trialSize), cursor.Base)
	CMPQ(smallest, cursor.Offset(trialKey))
	ADCQ(losers, losers)
	CMPQ(cursor.Base, group.Base)
	JA(LabelRef("markTrial"))
	winners := losers
	XORQ(I8(-1), winners)
	JZ(LabelRef("groupDone"))

	Label("nextWinner")
	trial := GP64()
	TZCNTQ(winners, trial)
	SHLL(Imm(5), trial.As32()) // times trialSize
	ADDQ(group.Base, trial)
	body(Mem{Base: trial})
	BLSRQ(winners, winners)
	JNZ(LabelRef("nextWinner"))

	Label("groupDone")
	ADDQ(U32(64*trialSize), group.Base)
	CMPQ(group.Base, end)
	JB(LabelRef("nextGroup"))
}
