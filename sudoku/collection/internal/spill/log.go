package spill

import (
	"slices"
	"unsafe"
)

// A Log is a list that grows at its end, and is then read from its start.
type Log[T any] struct {
	store    *Store
	resident [][]T   // the first blocks, each of blockLength values
	spilled  []int64 // where the blocks after them are in the file
	tail     []T
	length   int64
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
	switch full := l.blockLength(); {
	case len(l.tail) < full:
		l.tail = append(make([]T, 0, min(growth*(len(l.tail)+1), full)), l.tail...)
	case l.spilled == nil && l.store.takeRoom():
		l.resident, l.tail = append(l.resident, l.tail), make([]T, 0, full)
	default:
		l.spilled, l.tail = append(l.spilled, l.store.write(bytesOf(l.tail))), l.tail[:0]
	}
}

// release empties the log, and gives its memory back to the store.
func (l *Log[T]) release() {
	l.store.giveRoom(len(l.resident))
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
	log, block := c.log, c.block
	c.block++
	switch spilled := block - len(log.resident); {
	case spilled > len(log.spilled) || log.store.Err() != nil:
		return nil
	case spilled < 0:
		return log.resident[block]
	case spilled == len(log.spilled):
		return log.tail
	default:
		c.buffer = slices.Grow(c.buffer[:0], log.blockLength())[:log.blockLength()]
		if !log.store.read(bytesOf(c.buffer), log.spilled[spilled]) {
			return nil
		}
		return c.buffer
	}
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
