package cse

import (
	"runtime"

	"example.com/hapax/cse/internal/native/image"
	"example.com/hapax/cse/internal/native/jit"
)

// An Image is a program as machine code, for another process on this machine to run.
// Copy it to the start of a page, write the addresses of malloc and free over its
// first 16 bytes, and make it executable. It then has two C functions, in which T is
// double, or float for a program in 32 bits:
//
//	void call(const T *in, T *out);
//	void batch(const T *const *in, T *const *out, size_t start, size_t end, size_t total);
//
// A batch computes the points from start up to end, of a job that has total points.
type Image struct {
	Bytes       []byte
	Call, Batch int // the offsets of the functions
	Processor   Language
}

// Image returns the code that [Program.Compile] would run, or nil if that would interpret it.
func (p *Program) Image() (*Image, error) {
	targets := jit.Targets()
	if len(targets) == 0 {
		return nil, nil
	}
	lowered, err := p.lower()
	if err != nil {
		return nil, err
	}
	call, err := lowered.Call(targets[0])
	if err != nil {
		return nil, err
	}
	batch, err := lowered.Batch(targets[0])
	if err != nil {
		return nil, err
	}
	convention := image.SystemV
	if runtime.GOARCH == "arm64" {
		convention = image.AAPCS64
	} else if runtime.GOOS == "windows" {
		convention = image.Microsoft
	}
	linked := image.Link(convention, call, batch)
	return &Image{linked.Bytes, linked.Call, linked.Batch, Language(targets[0].Name)}, nil
}

// UnknownFunctions returns the names of those that the program calls. Machine code can call none.
func (p *Program) UnknownFunctions() []string { return unknownFunctions(p.graph, p.roots) }
