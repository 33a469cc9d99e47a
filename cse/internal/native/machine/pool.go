package machine

import (
	"encoding/binary"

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
	p.Bytes = Pad(p.Bytes, size)
	offset = len(p.Bytes)
	for range size / f.Size() {
		p.Bytes = binary.LittleEndian.AppendUint64(p.Bytes, bits)[:len(p.Bytes)+f.Size()]
	}
	p.offsets[poolEntry{bits, size}] = offset
	return offset
}

// Pad adds zeros until the length is a multiple of a power of two.
func Pad(bytes []byte, multiple int) []byte {
	return append(bytes, make([]byte, AlignUp(len(bytes), multiple)-len(bytes))...)
}
