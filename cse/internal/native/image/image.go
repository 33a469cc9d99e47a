// Package image links a call and a batch into bytes that another process can map and run.
//
// Each kernel gets an entry, which finds it a work area and adapts the system's
// calling convention to the kernel's own, as those of package assembly do. Here
// there is no assembler and no linker, so the entries are encoded directly, and
// the loader fills in the addresses of the two functions that they import. An entry
// also puts back the floating-point exception flags. A kernel computes every branch,
// so those that it sets mean nothing, and NumPy would warn of them.
package image

import (
	"example.com/hapax/cse/internal/native/assembly"
	"example.com/hapax/cse/internal/native/machine"
)

// An Image starts with room for the addresses of malloc and free. Its entries are
//
//	void call(const T *in, T *out);
//	void batch(const T *const *in, T *const *out, size_t start, size_t end, size_t total);
type Image struct {
	Bytes       []byte
	Call, Batch int // the offsets of the entries
}

// The offsets of the imports.
const (
	mallocSlot = 0
	freeSlot   = 8
)

// A Convention is a processor and a way to pass arguments.
type Convention int

// The conventions.
const (
	SystemV   Convention = iota // x86-64, but for Windows
	Microsoft                   // x86-64 on Windows
	AAPCS64                     // arm64 on every system
)

// Link returns the image of two kernels.
func Link(c Convention, call, batch machine.Code) Image {
	image := Image{Bytes: make([]byte, machine.Alignment)}
	image.Call = image.add(c, call)
	image.Batch = image.add(c, batch)
	return image
}

// add appends a kernel and its entry, and returns the offset of the entry. One form
// of entry serves both kernels: that of a call passes on three words that nothing reads.
func (image *Image) add(c Convention, kernel machine.Code) int {
	entry, start := assembly.Entry{Code: kernel}, len(image.Bytes)
	if c == AAPCS64 {
		image.Bytes = appendARM64Entry(image.Bytes, entry)
	} else {
		image.Bytes = appendX86Entry(image.Bytes, entry, c == Microsoft)
	}
	image.Bytes = machine.Pad(append(image.Bytes, kernel.Bytes...), machine.Alignment)
	return start
}

// heapSize returns the size of a work area that comes from malloc, with room to align it.
func heapSize(e assembly.Entry) int { return e.WorkSize + machine.Alignment }
