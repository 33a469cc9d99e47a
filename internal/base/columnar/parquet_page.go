package columnar

import (
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
)

// A Parquet column is stored as a chunk in each row group, and a chunk as compressed pages.
// A page has two levels for each entry, which say where lists begin and which entries are
// null, and then the values that are not null, or their places in the chunk's dictionary.

// A page is unpacked, and has its values as text.
type page struct {
	entries                  int
	repetitions, definitions []byte // nil if all are 0
	values                   texts
	indexes                  []int32 // into values; nil if those are in order

	stored parquet.Page // it owns the memory of the slices above
	err    error        // io.EOF after the last page
}

// texts are strings that lie end to end: number i is data[offsets[i]:offsets[i+1]].
type texts struct {
	data    []byte
	offsets []uint32
}

// A pageReader reads one column's pages, through all the row groups.
type pageReader struct {
	column     int
	groups     []parquet.RowGroup // not yet begun
	pages      parquet.Pages      // nil between chunks
	rowsLeft   int64              // in the chunk
	dictionary texts
}

func (r *pageReader) read() (p page) {
	defer recoverDamage(&p.err)
	if p.stored, p.err = r.nextStored(); p.err != nil {
		return p
	}
	p.entries, p.repetitions, p.definitions = int(p.stored.NumValues()), p.stored.RepetitionLevels(), p.stored.DefinitionLevels()
	switch data := p.stored.Data(); {
	case p.stored.Dictionary() != nil:
		if r.dictionary.offsets == nil {
			r.dictionary, p.err = textsOf(p.stored.Dictionary().Page()) // a copy outlasts the chunk
		}
		p.values, p.indexes = r.dictionary, data.Int32()
	case p.stored.Type().Kind() == parquet.ByteArray:
		p.values.data, p.values.offsets = data.ByteArray()
	default:
		p.values, p.err = textsOf(p.stored)
	}
	return p
}

func (r *pageReader) nextStored() (parquet.Page, error) {
	for {
		if r.pages == nil {
			if len(r.groups) == 0 {
				return nil, io.EOF
			}
			group := r.groups[0]
			r.groups, r.pages, r.rowsLeft, r.dictionary = r.groups[1:], group.ColumnChunks()[r.column].Pages(), group.NumRows(), texts{}
		}
		stored, err := r.pages.ReadPage()
		if err == nil {
			r.rowsLeft -= stored.NumRows()
			return stored, nil
		} else if err != io.EOF {
			return nil, err
		} else if r.rowsLeft != 0 {
			return nil, errors.New("a column has not as many rows as its row group")
		}
		r.pages.Close()
		r.pages = nil
	}
}

// textsOf copies the values of a page that are not null.
func textsOf(stored parquet.Page) (texts, error) {
	if data := stored.Data(); stored.Type().Kind() == parquet.ByteArray {
		strings, offsets := data.ByteArray()
		return texts{slices.Clone(strings), slices.Clone(offsets)}, nil
	}
	t := texts{offsets: make([]uint32, 1, stored.NumValues()-stored.NumNulls()+1)}
	var values [256]parquet.Value
	for reader := stored.Values(); ; {
		n, err := reader.ReadValues(values[:])
		for i := range n {
			if !values[i].IsNull() {
				t.data = appendText(t.data, &values[i])
				t.offsets = append(t.offsets, uint32(len(t.data)))
			}
		}
		if err == io.EOF {
			return t, nil
		} else if err != nil {
			return t, err
		}
	}
}

// appendText writes a stored value so that parseValue gives it back.
func appendText(text []byte, v *parquet.Value) []byte {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(text, v.Boolean())
	case parquet.Int32:
		return appendInteger(text, int64(v.Int32()))
	case parquet.Int64:
		return appendInteger(text, v.Int64())
	case parquet.Float:
		return strconv.AppendFloat(text, float64(v.Float()), 'g', -1, 32)
	case parquet.Double:
		return strconv.AppendFloat(text, v.Double(), 'g', -1, 64)
	}
	return v.AppendBytes(text)
}

func appendInteger(text []byte, n int64) []byte {
	if uint64(n) <= 9 { // as the cells of a grid are
		return append(text, '0'+byte(n))
	}
	return strconv.AppendInt(text, n, 10)
}
