// Package spill holds more values than fit in memory.
//
// A Log is a list that is kept in blocks, in memory while there is room and
// then in a temporary file. Groups brings values with equal keys together, and
// Scatter puts values back in order, each by dealing them out to many logs and
// then reading one log at a time. Values must not contain pointers.
package spill

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"

	"example.com/hapax/internal/base/diag"
)

// fanOut is how many logs values are dealt out to.
const fanOut = 256

// A Store is the memory and the file that some logs share, from any goroutines.
// Its first error ends all reading and writing, and is kept for Err.
type Store struct {
	ctx    context.Context
	folder string

	// Of the memory, a quarter holds full blocks, and a quarter the logs being
	// worked on. The rest is for unfinished blocks, and for the caller's work.
	room       atomic.Int64
	workBytes  int64
	blockBytes int

	mutex sync.Mutex // guards what follows
	file  *os.File
	size  int64
	err   error
}

// NewStore returns a store that keeps within memory bytes, and makes its file
// in folder, or the system's temporary one. The caller must Close it.
func NewStore(ctx context.Context, folder string, memory int64) *Store {
	const diskPage, largestBlock = 4 << 10, 64 << 10
	s := &Store{ctx: ctx, folder: cmp.Or(folder, os.TempDir()), workBytes: memory / 4}
	s.blockBytes = int(min(max(memory/(32*fanOut), diskPage), largestBlock, max(memory/8, 1)))
	s.room.Store(memory / 4)
	return s
}

// Err returns the first error in using the file, or the context's.
func (s *Store) Err() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return cmp.Or(s.err, s.ctx.Err())
}

// Spilled returns the size of the file, once nothing else uses the store.
func (s *Store) Spilled() int64 { return s.size }

// Close removes the file.
func (s *Store) Close() {
	if s.file != nil {
		s.file.Close()
		os.Remove(s.file.Name())
	}
}

// takeRoom reports whether another block may stay in memory.
func (s *Store) takeRoom() bool {
	if s.room.Add(-int64(s.blockBytes)) >= 0 {
		return true
	}
	s.giveRoom(1)
	return false
}

func (s *Store) giveRoom(blocks int) { s.room.Add(int64(blocks) * int64(s.blockBytes)) }

func (s *Store) write(data []byte) (offset int64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var err error
	if s.file == nil && s.err == nil {
		if s.file, err = os.CreateTemp(s.folder, "hapax-spill-"); err == nil {
			// Except on Windows, the file lives on without a name, so that not
			// even a crash leaves it behind.
			os.Remove(s.file.Name())
		}
		s.note(err)
	}
	if s.err == nil {
		_, err = s.file.WriteAt(data, s.size)
		s.note(err)
	}
	s.size += int64(len(data))
	return s.size - int64(len(data))
}

// read must not be called once Err has reported a failure.
func (s *Store) read(data []byte, offset int64) bool {
	_, err := s.file.ReadAt(data, offset)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.note(err)
	return err == nil
}

func (s *Store) note(err error) {
	if path, ok := errors.AsType[*os.PathError](err); ok {
		err = path.Err
	}
	if err != nil && s.err == nil {
		s.err = diag.Errorf("cannot spill to %s: %v; give more %v, or another %v", s.folder, err, diag.Option{Field: "Memory"}, diag.Option{Field: "TempDir"})
	}
}
