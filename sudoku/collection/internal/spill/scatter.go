package spill

import "sync"

// A Scatter is an array that is written in any order, and read in order, by an
// external bucket sort. Each range of indexes has a log, and is small enough to be
// laid out in memory.
type Scatter[T any] struct {
	store   *Store
	width   int64 // of a range
	putters []*Putter[T]
	ranges  []Log[placed[T]]
	mutex   sync.Mutex // guards ranges
}

// A Putter gives values to a Scatter. Each goroutine needs its own.
type Putter[T any] struct {
	scatter *Scatter[T]
	indexes []int64
	values  []T
}

type placed[T any] struct {
	value  T
	offset int32
}

// NewScatter returns a Scatter for indexes below length.
func NewScatter[T any](store *Store, length int64) *Scatter[T] {
	const minWidth = 1024
	width := max(min(length/fanOut+1, store.workBytes/int64(sizeOf[T]()+1), 1<<30), minWidth)
	s := &Scatter[T]{store: store, width: width, ranges: make([]Log[placed[T]], length/width+1)}
	for i := range s.ranges {
		s.ranges[i].store = store
	}
	return s
}

// Putter returns a new Putter.
func (s *Scatter[T]) Putter() *Putter[T] {
	p := &Putter[T]{scatter: s}
	s.putters = append(s.putters, p)
	return p
}

// Put gives an index a value.
func (p *Putter[T]) Put(index int64, value T) {
	const valuesAtOnce = 1024
	if p.indexes, p.values = append(p.indexes, index), append(p.values, value); len(p.values) == valuesAtOnce {
		p.flush()
	}
}

func (p *Putter[T]) flush() {
	s := p.scatter
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for i, index := range p.indexes {
		*s.ranges[index/s.width].Add() = placed[T]{p.values[i], int32(index % s.width)}
	}
	p.indexes, p.values = p.indexes[:0], p.values[:0]
}

// Drain visits the indexes that have a value, in order, and leaves s empty. Of
// the values of one index it gives the best; better may be nil if none has several.
func (s *Scatter[T]) Drain(better func(a, b *T) bool, visit func(index int64, value *T) error) error {
	for _, p := range s.putters {
		p.flush()
	}
	values, present := make([]T, s.width), make([]bool, s.width)
	for i := range s.ranges {
		for p := range s.ranges[i].each {
			if !present[p.offset] || better(&p.value, &values[p.offset]) {
				values[p.offset], present[p.offset] = p.value, true
			}
		}
		s.ranges[i].release()
		if err := s.store.Err(); err != nil {
			return err
		}
		for offset := range present {
			if present[offset] {
				if err := visit(int64(i)*s.width+int64(offset), &values[offset]); err != nil {
					return err
				}
			}
		}
		clear(present)
	}
	return nil
}
