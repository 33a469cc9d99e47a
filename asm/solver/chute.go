package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// A direction describes the bands or the stacks.
type direction struct {
	name              string
	chute, line, cell int // the distance from one to the next, in cells
	hiddenSingles     bool
}

// reduceChutes applies the rules to each of a direction's three chutes.
func (k kernel) reduceChutes(d direction) {
	build.Commentf("Reduce each %s.", d.name)
	chute := cursorAt(k.at(k.frame, 0), d.chute*int(k.width))
	eachLine := func(label string, body func(d direction, line, triads cursor)) {
		line := cursorAt(k.at(chute.Register, 0), d.line*int(k.width))
		triads := cursorAt(k.at(k.frame, triadVector), 3*int(k.width))
		repeat(d.name+label, 3, func() { body(d, line, triads) }, line, triads)
	}
	repeat(d.name, 3, func() {
		eachLine("_collect", k.collectLine)
		eachLine("_restrict", k.restrictLine)
	}, chute)
}

// cellAt returns the address of cell i of a line's triad in the given box.
func (k kernel) cellAt(d direction, line cursor, box, i int) operand.Mem {
	return k.at(line.Register, (3*box+i)*d.cell)
}

func (k kernel) loadTriad(d direction, line cursor, box int) (cells [3]vector) {
	for i := range cells {
		cells[i] = k.copyOf(k.cellAt(d, line, box, i))
	}
	return cells
}

// collectLine stores the digits that each triad of a line may hold.
func (k kernel) collectLine(d direction, line, triads cursor) {
	var present, fixed [3]vector
	for box := range 3 {
		cells := k.loadTriad(d, line, box)
		fixed[box] = k.union(k.single(cells[0]), k.single(cells[1]), k.single(cells[2]))
		present[box] = k.union(cells[0], cells[1], cells[2])
	}
	for box := range 3 {
		possible := k.without(present[box], fixed[(box+1)%3], fixed[(box+2)%3])
		k.move(possible, k.at(triads.Register, box))
		k.move(possible, k.at(triads.Register, box+9))
	}
}

// single returns x where it has one bit, and 0 elsewhere. That is twice the
// lowest bit less x, saturating at 0.
func (k kernel) single(x vector) vector {
	less := k.apply(build.VPADDW, x, k.minusOne)
	return k.apply(build.VPSUBUSW, k.xor(x, less), less)
}

// restrictLine removes from a line's cells what its triads cannot hold.
func (k kernel) restrictLine(d direction, line, triads cursor) {
	var second, third, allowed [3]vector
	for box := range 3 {
		second[box] = k.copyOf(k.at(triads.Register, 3+box))
		third[box] = k.copyOf(k.at(triads.Register, 6+box))
	}
	for box := range 3 {
		next, last := (box+1)%3, (box+2)%3
		elsewhere := k.orAnd(k.and(second[last], third[next]), second[next], third[last])
		allowed[box] = k.and(elsewhere, k.at(triads.Register, box))
	}
	k.bitwise(build.VPAND, build.VPANDD)(k.or(k.or(allowed[0], allowed[1]), allowed[2]), k.placeable, k.placeable)

	for box := range 3 {
		if !d.hiddenSingles {
			for i := range 3 {
				k.move(k.and(allowed[box], k.cellAt(d, line, box, i)), k.cellAt(d, line, box, i))
			}
			continue
		}
		cells := k.loadTriad(d, line, box)
		required := k.without(allowed[box], allowed[(box+1)%3], allowed[(box+2)%3])
		for i, cell := range cells {
			hidden := k.without(required, cells[(i+1)%3], cells[(i+2)%3])
			negated := k.apply(build.VPSUBW, k.zero, hidden) // 0, or larger than any cell
			unlessHidden := k.apply(build.VPSUBUSW, cell, negated)
			reduced := k.orAnd(k.and(hidden, negated), unlessHidden, allowed[box])
			k.move(reduced, k.cellAt(d, line, box, i))
			build.VPADDW(reduced, k.total, k.total)
		}
	}
}
