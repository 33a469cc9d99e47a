package machine

import (
	"encoding/binary"
	"slices"

	"example.com/hapax/cse/internal/native/prim"
)

// A Pool holds a kernel's constants, which follow its instructions.
type Pool struct {
	Bytes   []byte
	offsets map[poolEntry]int
}

type poolEntry struct {
	bits uint64
	size int
}

// Offset returns where so many bytes hold the given element again and again. It is a multiple of size.
func (p *Pool) Offset(f prim.Format, bits uint64, size int) int {
	offset, known := p.offsets[poolEntry{bits, size}]
	if known {
		return offset
	}
	if p.offsets == nil {
		p.offsets = map[poolEntry]int{}
	}
	offset = p.Append(f, slices.Repeat([]uint64{bits}, size/f.Size()))
	p.offsets[poolEntry{bits, size}] = offset
	return offset
}

// Append adds a vector, aligned to its size, and returns its offset.
func (p *Pool) Append(f prim.Format, lanes []uint64) int {
	p.Bytes = Pad(p.Bytes, len(lanes)*f.Size())
	offset := len(p.Bytes)
	for _, bits := range lanes {
		p.Bytes = binary.LittleEndian.AppendUint64(p.Bytes, bits)[:len(p.Bytes)+f.Size()]
	}
	return offset
}

// Pad adds zeros until the length is a multiple of a power of two.
func Pad(bytes []byte, multiple int) []byte {
	return append(bytes, make([]byte, AlignUp(len(bytes), multiple)-len(bytes))...)
}
