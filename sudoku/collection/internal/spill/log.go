package spill

import (
	"slices"
	"unsafe"
)

// A Log is a list that grows at its end, and is then read from its start.
type Log[T any] struct {
	store  *Store
	blocks []block[T] // each of blockLength values
	tail   []T
	length int64
}

// A block is in memory or, if values is nil, in the file.
type block[T any] struct {
	values []T
	offset int64
}

// NewLog returns an empty log.
func NewLog[T any](store *Store) *Log[T] { return &Log[T]{store: store} }

func sizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*sizeOf[T]())
}

func (l *Log[T]) blockLength() int { return max(l.store.blockBytes/sizeOf[T](), 1) }

// Add appends one value, which the caller must fill in before the log's next use.
func (l *Log[T]) Add() *T {
	if len(l.tail) == cap(l.tail) {
		l.makeRoom()
	}
	l.length++
	l.tail = l.tail[:len(l.tail)+1]
	return &l.tail[len(l.tail)-1]
}

// Append appends values.
func (l *Log[T]) Append(values []T) {
	l.length += int64(len(values))
	for len(values) > 0 {
		if len(l.tail) == cap(l.tail) {
			l.makeRoom()
		}
		n := min(len(values), cap(l.tail)-len(l.tail))
		l.tail, values = append(l.tail, values[:n]...), values[n:]
	}
}

func (l *Log[T]) makeRoom() {
	const growth = 8 // the first block starts small, since many logs stay short
	full, size := l.blockLength(), int64(l.store.blockBytes)
	switch {
	case len(l.tail) < full:
		l.tail = append(make([]T, 0, min(growth*(len(l.tail)+1), full)), l.tail...)
	case l.store.room >= size:
		l.store.room -= size
		l.blocks, l.tail = append(l.blocks, block[T]{values: l.tail}), make([]T, 0, full)
	default:
		l.blocks, l.tail = append(l.blocks, block[T]{offset: l.store.write(bytesOf(l.tail))}), l.tail[:0]
	}
}

// release empties the log, and gives its memory back to the store.
func (l *Log[T]) release() {
	for _, b := range l.blocks {
		if b.values != nil {
			l.store.room += int64(l.store.blockBytes)
		}
	}
	*l = Log[T]{store: l.store}
}

// A Cursor reads a log that no longer grows. It ends early if the store fails.
type Cursor[T any] struct {
	log          *Log[T]
	block        int
	rest, buffer []T
}

// Cursor returns a cursor at the start of the log.
func (l *Log[T]) Cursor() *Cursor[T] { return &Cursor[T]{log: l} }

// next returns some values, which are valid until the next call, or none at the end.
func (c *Cursor[T]) next() []T {
	log := c.log
	c.block++
	switch {
	case c.block > len(log.blocks)+1 || log.store.Err() != nil:
		return nil
	case c.block > len(log.blocks):
		return log.tail
	case log.blocks[c.block-1].values != nil:
		return log.blocks[c.block-1].values
	case c.buffer == nil:
		c.buffer = make([]T, log.blockLength())
	}
	if log.store.read(bytesOf(c.buffer), log.blocks[c.block-1].offset); log.store.err != nil {
		return nil
	}
	return c.buffer
}

// Take appends the next n values to values, or as many as are left.
func (c *Cursor[T]) Take(values []T, n int) []T {
	values = slices.Grow(values, n)
	for n > 0 {
		if len(c.rest) == 0 {
			if c.rest = c.next(); len(c.rest) == 0 {
				break
			}
		}
		part := min(n, len(c.rest))
		values, c.rest, n = append(values, c.rest[:part]...), c.rest[part:], n-part
	}
	return values
}

// each visits the values in order, until visit returns false.
func (l *Log[T]) each(visit func(*T) bool) {
	c := Cursor[T]{log: l}
	for values := c.next(); len(values) > 0; values = c.next() {
		for i := range values {
			if !visit(&values[i]) {
				return
			}
		}
	}
}
