package machine

// A routine takes its arguments in its own frame, and preserves every register. That
// makes a call slow, but a path that is rarely taken then disturbs no allocation.

import (
	"math/bits"

	"example.com/hapax/cse/internal/native/prim"
)

// The frame of a routine starts with these, a vector each.
const (
	firstArgumentSlot = iota * Alignment
	_                 // the second argument
	resultSlot
	usualSlot // where a patch keeps the usual value meanwhile
	// ReturnAddressSlot is for a processor whose calls do not use the stack.
	ReturnAddressSlot
	routineHeader
)

// call emits a Call.
func (a *allocator) call(v prim.Value, step int) {
	n := &a.program.Nodes[v]
	a.advance(n.Operands(), step)
	a.readInputs(n.Operands())
	r := a.take(false)
	a.enter(n, a.places(n.Operands()), registerOperand(r))
	a.move(registerOperand(r), CalleeSlot.At(resultSlot), n.Spread)
	a.release(n.Operands())
	a.hold(r, v)
}

// patch emits a Patch. Its rare path calls the routine, and blends the result into the usual value.
func (a *allocator) patch(v prim.Value, step int) {
	n := &a.program.Nodes[v]
	args := n.Operands()
	a.advance(args, step)
	a.readInputs(args)
	mask := a.load(args[0])
	arguments := a.places(args[2:])
	r := a.overwritable(args[1], n.Spread)
	value := registerOperand(r)
	a.body = append(a.body, Instruction{Op: Rare, Spread: n.Spread, Src: [3]Operand{mask}})
	a.move(CalleeSlot.At(usualSlot), value, n.Spread)
	a.enter(n, arguments, value)
	a.move(value, CalleeSlot.At(usualSlot), n.Spread)
	a.body = append(a.body,
		Instruction{Op: prim.Select, Spread: n.Spread, Dst: value, Src: [3]Operand{mask, CalleeSlot.At(resultSlot), value}},
		Instruction{Op: EndRare})
	a.release(args)
	a.hold(r, v)
}

// readInputs loads those operands that are still in a batch's arrays.
func (a *allocator) readInputs(args []prim.Value) {
	for _, arg := range args {
		if a.isUnread(&a.locations[arg]) {
			a.load(arg)
		}
	}
}

// enter passes the arguments and calls the node's routine. Those in memory go last,
// through the temporary register, which may have held another.
func (a *allocator) enter(n *prim.Node, arguments [3]Operand, temporary Operand) {
	for i, from := range arguments {
		if from.Kind() == Register {
			a.move(CalleeSlot.At(firstArgumentSlot+i*Alignment), from, n.Spread)
		}
	}
	for i, from := range arguments {
		if from.InMemory() {
			a.move(temporary, from, n.Spread)
			a.move(CalleeSlot.At(firstArgumentSlot+i*Alignment), temporary, n.Spread)
		}
	}
	a.body = append(a.body, Instruction{Op: prim.Call, Imm: a.routineIndex(a.program.Routines[n.Imm], n.Spread)})
}

// finish adds the saving of the registers that the caller expects to keep.
func (a *allocator) finish() *Function {
	f := &Function{Body: a.body, Constants: a.program.Constants}
	saved := a.used
	if a.role != routine {
		saved &= (1<<a.target.Preserved - 1) << (a.target.Registers - a.target.Preserved)
	}
	size := SizeOf(a.program.Format, a.widest)
	for ; saved != 0; saved &= saved - 1 {
		register, slot := registerOperand(bits.TrailingZeros64(saved)), Slot.At(a.frame.extend(size))
		f.Save = append(f.Save, Instruction{Op: Move, Spread: a.widest, Dst: slot, Src: [3]Operand{register}})
		f.Restore = append(f.Restore, Instruction{Op: Move, Spread: a.widest, Dst: register, Src: [3]Operand{slot}})
	}
	f.FrameSize = AlignUp(a.frame.size, Alignment)
	return f
}
