package formula

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/hapax/cse/internal/syntax"
)

// An arrayCall has the parts of Matrix(2, 2, {(1, 1) = a}, shape = []) or of Vector([a, b]).
type arrayCall struct {
	sizes     []int
	entries   *syntax.Value
	fill      syntax.Value
	symmetric bool
}

const maxArrayEntries = 10_000_000

// mapleArray is a matrix or a vector. Its entries are a list of rows, or a set of equations.
func mapleArray(dimensions int) function {
	return ofLists(1, many, func(b *builder, x []syntax.Value) (syntax.Value, error) {
		call := arrayCall{fill: b.integer(0)}
		for _, argument := range x {
			if err := call.take(b, argument); err != nil {
				return syntax.Value{}, err
			}
		}
		if dimensions == 2 && len(call.sizes) == 1 {
			call.sizes = append(call.sizes, call.sizes[0])
		}
		switch {
		case call.entries == nil:
			return syntax.Value{}, errors.New("give the entries as a list of rows, or as a set such as {(1, 1) = a}")
		case len(call.sizes) == 0 && !b.opens(*call.entries, '{') && !call.symmetric:
			return *call.entries, nil
		case len(call.sizes) != dimensions || call.sizes[0]*call.sizes[dimensions-1] > maxArrayEntries && dimensions == 2:
			return syntax.Value{}, errors.New("give the sizes first, with at most 10 million entries in all")
		}
		return call.build(b)
	})
}

// take reads one argument: a size, the entries or an option.
func (c *arrayCall) take(b *builder, argument syntax.Value) error {
	key, value, isOption := b.sides(argument)
	switch {
	case isOption:
	case isList(argument):
		c.entries = &argument
		return nil
	default:
		size, whole := b.g.SmallInteger(argument.ID)
		if !whole || size < 0 || size > maxArrayEntries {
			return b.errorAt(argument, "expected a size, a list of entries or an option")
		}
		c.sizes = append(c.sizes, int(size))
		return nil
	}
	option, setting := string(b.source(key.Span)), strings.Trim(string(b.source(value.Span)), "[ ]")
	switch {
	case option == "fill" && !isList(value):
		c.fill = value
	case option == "shape" && (setting == "" || setting == "symmetric"):
		c.symmetric = setting != ""
	case !slices.Contains([]string{"datatype", "storage", "order", "attributes", "readonly", "orientation"}, option):
		return b.errorAt(key, "the option %.60s is not supported; write out every entry", b.source(argument.Span))
	}
	for _, word := range append([]syntax.Value{key, value}, b.items(value)...) {
		if b.isInput(word) && (option != "fill" || word == key) {
			b.mentioned[word.ID] = true
		}
	}
	return nil
}

// build returns the array at its full size.
func (c *arrayCall) build(b *builder) (syntax.Value, error) {
	height, width := 1, c.sizes[len(c.sizes)-1]
	if len(c.sizes) == 2 {
		height = c.sizes[0]
	}
	cells := slices.Repeat([]syntax.Value{c.fill}, height*width)
	err := c.eachEntry(b, func(row, column int64, value syntax.Value) error {
		if row < 1 || column < 1 || row > int64(height) || column > int64(width) || isList(value) || c.symmetric && height != width {
			return b.errorAt(value, "this entry does not fit the sizes %s", strings.Trim(fmt.Sprint(c.sizes), "[]"))
		}
		if cells[int(row-1)*width+int(column-1)] = value; c.symmetric {
			cells[int(column-1)*width+int(row-1)] = value
		}
		return nil
	})
	if err != nil || len(c.sizes) == 1 {
		list, listErr := b.List(cells, b.calling)
		return list, cmp.Or(err, listErr)
	}
	rows := make([]syntax.Value, height)
	for i := 0; i < height && err == nil; i++ {
		rows[i], err = b.List(cells[i*width:][:width], b.calling)
	}
	list, listErr := b.List(rows, b.calling)
	return list, cmp.Or(err, listErr)
}

// eachEntry visits the entries that are given, numbered from 1. A vector is one row.
func (c *arrayCall) eachEntry(b *builder, visit func(row, column int64, value syntax.Value) error) (err error) {
	items := b.items(*c.entries)
	for i := 0; i < len(items) && err == nil; i++ {
		key, value, isKeyed := b.sides(items[i])
		switch {
		case isKeyed:
			row, column := c.place(b, key)
			err = visit(row, column, value)
		case b.opens(*c.entries, '{') || c.symmetric:
			err = b.errorAt(items[i], "expected an entry such as (1, 1) = a")
		case len(c.sizes) == 1:
			err = visit(1, int64(i+1), items[i])
		case isList(items[i]):
			for j, value := range b.items(items[i]) {
				err = cmp.Or(err, visit(int64(i+1), int64(j+1), value))
			}
		default: // one list, row after row
			width := max(c.sizes[1], 1)
			err = visit(int64(i/width+1), int64(i%width+1), items[i])
		}
	}
	return err
}

// place returns the row and column that a key names, or a 0 if it names none.
func (c *arrayCall) place(b *builder, key syntax.Value) (row, column int64) {
	if len(c.sizes) == 1 && !isList(key) {
		column, _ = b.g.SmallInteger(key.ID)
		return 1, column
	}
	if pair := b.items(key); len(c.sizes) == 2 && len(pair) == 2 && !slices.ContainsFunc(pair, isList) {
		row, _ = b.g.SmallInteger(pair[0].ID)
		column, _ = b.g.SmallInteger(pair[1].ID)
	}
	return row, column
}
