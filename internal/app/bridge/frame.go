package bridge

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
)

// A frame is a list of byte strings: a JSON header, then any raw buffers. It is
// sent as the number of strings, the length of each, and then the strings. The
// numbers are little-endian, of 64 bits.
type frame struct {
	header  []byte
	buffers [][]byte
}

const maxFrameParts = 1 << 16

// readFrame reads a frame of at most maxBytes. It returns io.EOF only between frames.
func readFrame(r io.Reader, maxBytes uint64) (frame, error) {
	var count uint64
	if err := binary.Read(r, binary.LittleEndian, &count); err != nil {
		return frame{}, err
	}
	if count == 0 || count > maxFrameParts {
		return frame{}, fmt.Errorf("a frame cannot have %d parts", count)
	}
	lengths := make([]uint64, count)
	if err := binary.Read(r, binary.LittleEndian, lengths); err != nil {
		return frame{}, cutShort(err)
	}
	parts := make([][]byte, count)
	left := maxBytes
	for i, length := range lengths {
		if length > left {
			return frame{}, fmt.Errorf("a frame cannot have more than %d bytes", maxBytes)
		}
		left -= length
		parts[i] = make([]byte, length)
		if _, err := io.ReadFull(r, parts[i]); err != nil {
			return frame{}, cutShort(err)
		}
	}
	return frame{parts[0], parts[1:]}, nil
}

func cutShort(err error) error {
	if err == io.EOF {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (f frame) write(w *bufio.Writer) error {
	parts := append([][]byte{f.header}, f.buffers...)
	sizes := binary.LittleEndian.AppendUint64(nil, uint64(len(parts)))
	for _, part := range parts {
		sizes = binary.LittleEndian.AppendUint64(sizes, uint64(len(part)))
	}
	w.Write(sizes)
	for _, part := range parts {
		w.Write(part)
	}
	return w.Flush() // which reports any earlier failure
}
