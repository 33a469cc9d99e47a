package machine

// This file keeps track of what each register and each slot of the frame holds.

import (
	"math/bits"

	"example.com/hapax/cse/internal/native/prim"
)

func registerOperand(r int) Operand {
	if r >= firstMaskRegister {
		return MaskRegister.At(r - firstMaskRegister)
	}
	return Register.At(r)
}

// class returns the set of registers that can hold a mask, or a number.
func (a *allocator) class(mask bool) uint64 {
	if mask && a.target.MaskRegisters > 0 {
		return (1<<a.target.MaskRegisters - 1) << firstMaskRegister
	}
	return 1<<a.target.Registers - 1
}

// place returns a value's register if it has one, and otherwise its home.
func (a *allocator) place(v prim.Value) Operand {
	at := &a.locations[v]
	if at.register != 0 {
		return registerOperand(int(at.register - 1))
	}
	return at.home
}

func (a *allocator) places(args []prim.Value) (operands [3]Operand) {
	for i, arg := range args {
		operands[i] = a.place(arg)
	}
	return operands
}

// load puts a value in a register, which it pins.
func (a *allocator) load(v prim.Value) Operand {
	at := &a.locations[v]
	if at.register == 0 {
		n := &a.program.Nodes[v]
		r := a.take(n.Op.IsMask())
		a.move(registerOperand(r), at.home, n.Spread)
		if a.isUnread(at) {
			at.home = 0
		}
		a.hold(r, v)
	}
	a.pinned |= 1 << (at.register - 1)
	return registerOperand(int(at.register - 1))
}

// hold notes that a register holds a value.
func (a *allocator) hold(r int, v prim.Value) {
	at := &a.locations[v]
	at.register, a.holder[r], a.urgency[r] = int8(r+1), v, at.next
	if at.home != 0 && at.next != never {
		a.urgency[r] += cleanBonus
	}
	a.free &^= 1 << r
	a.used |= 1 << r
}

// take returns a free register, and evicts a value if there is none.
func (a *allocator) take(mask bool) int {
	class := a.class(mask)
	if a.free&class == 0 {
		a.evict(a.victim(class))
	}
	return bits.TrailingZeros64(a.free & class)
}

// victim returns the register, not pinned, whose value is needed last.
func (a *allocator) victim(class uint64) int {
	var best uint64 // the urgency above the register's number, so that one comparison does
	for left := class &^ a.pinned; left != 0; left &= left - 1 {
		r := bits.TrailingZeros64(left) % maxRegisters
		best = max(best, uint64(a.urgency[r])*maxRegisters+uint64(r))
	}
	return int(best % maxRegisters)
}

// evict frees a register. Its value, if it is still needed, will be in memory.
func (a *allocator) evict(r int) {
	v := a.holder[r]
	if a.locations[v].next != never {
		a.makeClean(v)
	}
	a.locations[v].register = 0
	a.free |= 1 << r
}

// makeClean spills a value to a slot, unless it has a home.
func (a *allocator) makeClean(v prim.Value) {
	if at := &a.locations[v]; at.home == 0 {
		spread := a.program.Nodes[v].Spread
		at.home, at.owner, at.sharers = Slot.At(a.frame.take(SizeOf(a.program.Format, spread))), v, 1
		a.move(at.home, a.place(v), spread)
	}
}

// release frees the registers and slots of those operands that are now dead.
func (a *allocator) release(args []prim.Value) {
	for _, v := range args {
		at := &a.locations[v]
		if at.next != never {
			continue
		}
		if at.register != 0 {
			a.evict(int(at.register - 1))
		}
		if owner := &a.locations[at.owner]; at.owner != 0 {
			if owner.sharers--; owner.sharers == 0 {
				a.frame.release(owner.home.Index(), SizeOf(a.program.Format, a.program.Nodes[at.owner].Spread))
			}
			at.owner = 0
		}
	}
}

func (a *allocator) move(to, from Operand, spread prim.Spread) {
	a.body = append(a.body, Instruction{Op: Move, Spread: spread, Dst: to, Src: [3]Operand{from}})
}

// A frame hands out slots. It reuses the one freed last, which is still in the cache.
type frame struct {
	size     int
	free     [8][]int // offsets, by the logarithm of the slot's size
	released []slot   // the current instruction may still read these
}

type slot struct{ offset, size int }

func (f *frame) freeList(size int) *[]int { return &f.free[bits.TrailingZeros(uint(size))] }

func (f *frame) take(size int) int {
	free := f.freeList(size)
	if len(*free) == 0 {
		return f.extend(size)
	}
	offset := (*free)[len(*free)-1]
	*free = (*free)[:len(*free)-1]
	return offset
}

// extend returns a slot that has never been used.
func (f *frame) extend(size int) int {
	f.size = AlignUp(f.size, size) + size
	return f.size - size
}

func (f *frame) release(offset, size int) { f.released = append(f.released, slot{offset, size}) }

func (f *frame) endStep() {
	for _, s := range f.released {
		free := f.freeList(s.size)
		*free = append(*free, s.offset)
	}
	f.released = f.released[:0]
}
