package image

import (
	"encoding/binary"

	"example.com/hapax/cse/internal/native/assembly"
	"example.com/hapax/cse/internal/native/machine"
)

// The general registers, by their numbers in an instruction.
const (
	rax, rcx, rdx, rsi, rdi, r8, r9 = 0, 1, 2, 6, 7, 8, 9
)

// The frame, as offsets from rbp.
const (
	savedArguments = -40  // five words
	savedBlock     = -48  // from malloc
	savedPointers  = -64  // rsi and rdi, which Windows expects back
	savedVectors   = -224 // and so xmm6 to xmm15
	savedStatus    = -240
	x86FrameSize   = 272 // with the four words that a function on Windows may use above its return address
	fifthOnWindows = 48
)

const load, store = 0x8b, 0x89

type x86Code []byte

func (c *x86Code) bytes(b ...byte) { *c = append(*c, b...) }

// with32 writes an instruction that ends in 32 bits.
func (c *x86Code) with32(n int, b ...byte) {
	*c = binary.LittleEndian.AppendUint32(append(*c, b...), uint32(n))
}

// move loads or stores a general register in the frame.
func (c *x86Code) move(op, register byte, offset int) {
	c.with32(offset, 0x48|register>>3<<2, op, 0x85|register&7<<3)
}

// movePreserved loads or stores the registers that only Windows preserves.
func (c *x86Code) movePreserved(op byte) {
	c.move(op, rsi, savedPointers)
	c.move(op, rdi, savedPointers+8)
	movups := map[byte]byte{load: 0x10, store: 0x11}[op]
	for xmm := byte(6); xmm < 16; xmm++ {
		c.with32(savedVectors+16*int(xmm-6), 0x40|xmm>>3<<2, 0x0f, movups, 0x85|xmm&7<<3)
	}
}

// callImport calls through a slot, with rdi as the argument under either convention.
func (c *x86Code) callImport(slot int) {
	c.bytes(0x48, 0x89, 0xf9)              // mov rcx, rdi
	c.with32(slot-(len(*c)+6), 0xff, 0x15) // call [rip+slot]
}

// appendX86Entry appends the entry of a kernel that is to follow it.
func appendX86Entry(image []byte, e assembly.Entry, windows bool) []byte {
	c := x86Code(image)
	c.bytes(0x55, 0x48, 0x89, 0xe5)          // push rbp; mov rbp, rsp
	c.with32(x86FrameSize, 0x48, 0x81, 0xec) // sub rsp, size
	c.with32(savedStatus, 0x0f, 0xae, 0x9d)  // stmxcsr
	arguments := []byte{rdi, rsi, rdx, rcx, r8}
	if windows {
		c.movePreserved(store)
		c.move(load, rax, fifthOnWindows)
		arguments = []byte{rcx, rdx, r8, r9, rax}
	}
	for i, register := range arguments {
		c.move(store, register, savedArguments+8*i)
	}

	if !e.OnStack() {
		c.with32(heapSize(e), 0xbf) // mov edi, size
		c.callImport(mallocSlot)
		c.bytes(0x48, 0x85, 0xc0, 0x75, 0x02, 0x0f, 0x0b) // test rax, rax; jnz over; ud2
		c.move(store, rax, savedBlock)
		c.bytes(0x48, 0x8d, 0x50, 0x3f, 0x48, 0x83, 0xe2, 0xc0) // lea rdx, [rax+63]; and rdx, -64
	} else {
		c.bytes(0x48, 0x83, 0xe4, 0xc0) // and rsp, -64
		for _, step := range e.StackSteps() {
			c.bytes(0x85, 0x04, 0x24)        // test [rsp], eax
			c.with32(step, 0x48, 0x81, 0xec) // sub rsp, step
		}
		c.bytes(0x48, 0x89, 0xe2) // mov rdx, rsp
	}

	for i, register := range []byte{rdi, rsi, rcx, r8, r9} {
		c.move(load, register, savedArguments+8*i)
	}
	c.with32(0, 0xe8) // call the kernel
	afterCall := len(c)
	c.with32(savedStatus, 0x0f, 0xae, 0x95) // ldmxcsr

	if !e.OnStack() {
		c.move(load, rdi, savedBlock)
		c.callImport(freeSlot)
	}
	if windows {
		c.movePreserved(load)
	}
	c.bytes(0xc9, 0xc3) // leave; ret
	image = machine.Pad(c, machine.Alignment)
	binary.LittleEndian.PutUint32(image[afterCall-4:], uint32(len(image)-afterCall))
	return image
}
