// Package spill holds more values than fit in memory.
//
// A Log is a list that is kept in blocks, in memory while there is room and
// then in a temporary file. Groups brings values with equal keys together, and
// Scatter puts values back in order, each by dealing them out to many logs and
// then reading one log at a time. Values must not contain pointers.
package spill

import (
	"context"
	"errors"
	"fmt"
	"os"
)

// fanOut is how many logs values are dealt out to.
const fanOut = 256

// A Store is the memory and the file that some logs share. Its first error
// ends all reading and writing, and is kept for Err.
type Store struct {
	ctx    context.Context
	folder string

	// Of the memory, a quarter holds full blocks, and a quarter the log being
	// worked on. The rest is for unfinished blocks, and for the caller's work.
	room, workBytes int64
	blockBytes      int

	file *os.File
	size int64
	err  error
}

// NewStore returns a store that keeps within memory bytes, and makes its file
// in folder, or the system's temporary one. The caller must Close it.
func NewStore(ctx context.Context, folder string, memory int64) *Store {
	const smallestBlock, largestBlock = 512, 64 << 10
	return &Store{
		ctx: ctx, folder: folder, room: memory / 4, workBytes: memory / 4,
		blockBytes: int(min(max(memory/(16*fanOut), smallestBlock), largestBlock)),
	}
}

// Err returns the first error in using the file, or the context's.
func (s *Store) Err() error {
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	return s.err
}

// Spilled returns the number of bytes written to the file.
func (s *Store) Spilled() int64 { return s.size }

// Close removes the file.
func (s *Store) Close() {
	if s.file != nil {
		s.file.Close()
		os.Remove(s.file.Name())
	}
}

func (s *Store) write(data []byte) (offset int64) {
	if s.file == nil && s.err == nil {
		var err error
		if s.file, err = os.CreateTemp(s.folder, "hapax-spill-"); err == nil {
			// Except on Windows, the file lives on without a name, so that not
			// even a crash leaves it behind.
			os.Remove(s.file.Name())
		}
		s.note(err)
	}
	offset = s.size
	if s.err == nil {
		n, err := s.file.WriteAt(data, offset)
		s.size += int64(n)
		s.note(err)
	}
	return offset
}

func (s *Store) read(data []byte, offset int64) {
	if s.Err() == nil {
		_, err := s.file.ReadAt(data, offset)
		s.note(err)
	}
}

func (s *Store) note(err error) {
	if err == nil {
		return
	}
	if path, ok := errors.AsType[*os.PathError](err); ok {
		err = path.Err
	}
	folder := s.folder
	if folder == "" {
		folder = os.TempDir()
	}
	s.err = fmt.Errorf("cannot spill to %s: %w; give more --memory, or another --temp-dir", folder, err)
}
