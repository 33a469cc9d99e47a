package image

import (
	"encoding/binary"

	"example.com/hapax/cse/internal/native/assembly"
	"example.com/hapax/cse/internal/native/machine"
)

type arm64Code []byte

func (c *arm64Code) words(words ...uint32) {
	for _, word := range words {
		*c = binary.LittleEndian.AppendUint32(*c, word)
	}
}

// set puts a number of 32 bits in a register.
func (c *arm64Code) set(register, n uint32) {
	c.words(0xd2800000|n&0xffff<<5|register, 0xf2a00000|n>>16<<5|register) // movz; movk
}

// callImport calls through a slot, which may be too far for the load of a literal.
func (c *arm64Code) callImport(slot int) {
	c.set(17, uint32(len(*c)+8-slot))
	c.words(
		0x10000010, // adr x16, .
		0xcb110210, // sub x16, x16, x17
		0xf9400210, // ldr x16, [x16]
		0xd63f0200, // blr x16
	)
}

// appendARM64Entry appends the entry of a kernel that is to follow it.
func appendARM64Entry(image []byte, e assembly.Entry) []byte {
	c := arm64Code(image)
	c.words(
		0xa9bb7bfd, // stp x29, x30, [sp, #-80]!
		0x910003fd, // mov x29, sp
		0xa90107a0, // stp x0, x1, [x29, #16]
		0xa9020fa2, // stp x2, x3, [x29, #32]
		0xf9001ba4, // str x4, [x29, #48]
		0xd53b4430, // mrs x16, fpsr
		0xf90023b0, // str x16, [x29, #64]
	)

	if !e.OnStack() {
		c.set(0, uint32(heapSize(e)))
		c.callImport(mallocSlot)
		c.words(
			0xb5000040, // cbnz x0, over
			0xd4200020, // brk #1
			0xf9001fa0, // str x0, [x29, #56]
			0x9100fc02, // add x2, x0, #63
			0x927ae442, // and x2, x2, #-64
		)
	} else {
		c.words(0x927ae7bf) // and sp, x29, #-64
		for _, step := range e.StackSteps() {
			c.words(0xd10003ff|uint32(step)<<10, 0xf94003ff) // sub sp, sp, #step; ldr xzr, [sp]
		}
		c.words(0x910003e2) // mov x2, sp
	}

	c.words(
		0xa94107a0, // ldp x0, x1, [x29, #16]
		0xa94213a3, // ldp x3, x4, [x29, #32]
		0xf9401ba5, // ldr x5, [x29, #48]
	)
	call := len(c)
	c.words(
		0,          // bl the kernel
		0xf94023b0, // ldr x16, [x29, #64]
		0xd51b4430, // msr fpsr, x16
	)

	if !e.OnStack() {
		c.words(0xf9401fa0) // ldr x0, [x29, #56]
		c.callImport(freeSlot)
	}
	c.words(
		0x910003bf, // mov sp, x29
		0xa8c57bfd, // ldp x29, x30, [sp], #80
		0xd65f03c0, // ret
	)
	image = machine.Pad(c, machine.Alignment)
	binary.LittleEndian.PutUint32(image[call:], 0x94000000|uint32(len(image)-call)/4)
	return image
}
