package machine

import (
	"encoding/binary"

	"example.com/hapax/cse/internal/native/prim"
)

// A Pool holds a kernel's constants, which follow its instructions.
type Pool struct {
	Bytes   []byte
	offsets map[poolEntry]int
	// recent is a direct-mapped cache of offsets, since most constants are used many times.
	recent [64]struct {
		poolEntry
		offset int
	}
}

type poolEntry struct {
	bits uint64
	size int
}

// Offset returns where so many bytes hold the given element again and again. It is a multiple of size.
func (p *Pool) Offset(f prim.Format, bits uint64, size int) int {
	const golden = 0x9e3779b97f4a7c15
	cached := &p.recent[bits*golden>>58]
	if entry := (poolEntry{bits, size}); cached.poolEntry != entry {
		cached.poolEntry, cached.offset = entry, p.find(f, bits, size)
	}
	return cached.offset
}

func (p *Pool) find(f prim.Format, bits uint64, size int) int {
	offset, known := p.offsets[poolEntry{bits, size}]
	if known {
		return offset
	}
	if p.offsets == nil {
		p.offsets = map[poolEntry]int{}
	}
	var lanes [Alignment / 4]uint64
	for i := range size / f.Size() {
		lanes[i] = bits
	}
	offset = p.Append(f, lanes[:size/f.Size()])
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
