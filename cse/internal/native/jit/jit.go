// Package jit runs machine code inside a Go program, without cgo.
//
// Code runs on the calling goroutine, as an assembly function would. It makes no
// system call, and of the goroutine's stack it uses only a few return addresses.
// The scheduler and the garbage collector wait until it returns, so a caller should
// keep each run short.
package jit

import (
	"runtime"
	"sync"
	"unsafe"

	"example.com/hapax/cse/internal/native/machine"
)

// A Kernel is code in executable memory. The memory is given back once the garbage
// collector finds the kernel unreachable, which it never is during a run.
type Kernel struct {
	entry     uintptr
	workSize  int
	workAreas sync.Pool
}

// Load copies code into fresh pages, and only then makes them executable and
// read-only. It fails if the system forbids that.
func Load(code machine.Code) (*Kernel, error) {
	pages, err := allocate(len(code.Bytes))
	if err != nil {
		return nil, err
	}
	copy(pages, code.Bytes)
	if err := makeExecutable(pages); err != nil {
		release(pages)
		return nil, err
	}
	k := &Kernel{entry: uintptr(unsafe.Pointer(&pages[0])), workSize: code.WorkSize}
	runtime.AddCleanup(k, release, pages)
	return k, nil
}

// maxStackWork is the size of the work area in the frame of callOnStack.
const maxStackWork = 8192

// Call runs the kernel of a single call.
func (k *Kernel) Call(in, out unsafe.Pointer) {
	if k.workSize <= maxStackWork {
		callOnStack(k.entry, in, out)
		runtime.KeepAlive(k)
	} else {
		k.Batch(in, out, 0, 0, 0)
	}
}

// Batch runs the kernel of a batch. See machine.Code for its arguments.
func (k *Kernel) Batch(in, out unsafe.Pointer, start, end, total int) {
	area, _ := k.workAreas.Get().(*byte)
	if area == nil {
		area = &make([]byte, k.workSize+machine.Alignment)[0]
	}
	padding := -uintptr(unsafe.Pointer(area)) % machine.Alignment
	call(k.entry, in, out, unsafe.Add(unsafe.Pointer(area), padding), start, end, total)
	k.workAreas.Put(area)
}
