package columnar

import (
	"encoding/hex"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"example.com/hapax/internal/base/stream"
)

// A parquetSource holds one page of each column at a time, however large the row groups are.
type parquetSource struct {
	file    *parquet.File
	groups  []parquet.RowGroup // not yet begun
	left    int64              // rows of the current group
	cursors []columnCursor
	scratch []byte
}

type columnCursor struct {
	pages          parquet.Pages
	page           parquet.Page
	reader         parquet.ValueReader
	values, buffer []parquet.Value
	isList         bool
}

// OpenParquet reads a Parquet file's schema.
func OpenParquet(stored *io.SectionReader) (t *Table, err error) {
	defer recoverDamage(&err)
	file, err := parquet.OpenFile(stored, stored.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(stream.ChunkSize/2))
	if err != nil {
		return nil, fmt.Errorf("cannot read as Parquet: %w", err)
	}
	source := &parquetSource{file: file, groups: file.RowGroups()}
	t = &Table{parquet: source, appendRow: source.appendRow}
	var kinds []string
	for _, path := range file.Schema().Columns() {
		leaf, _ := file.Schema().Lookup(path...)
		c := Column{Name: columnName(path), Depth: leaf.MaxRepetitionLevel, defined: byte(leaf.MaxDefinitionLevel)}
		if leaf.MaxDefinitionLevel > maxLevel {
			return nil, fmt.Errorf("the column %q is nested too deeply", c.Name)
		}
		c.interpret(leaf.Node.Type())
		t.Columns, source.cursors = append(t.Columns, c), append(source.cursors, columnCursor{isList: c.Depth > 0})
		kinds = append(kinds, fmt.Sprintf("%q %s%v/%d", c.Name, strings.Repeat("[]", c.Depth), leaf.Node.Type(), c.defined))
	}
	t.Kind = "Parquet with " + strings.Join(kinds, ", ")
	return t, nil
}

// columnName leaves out the levels that Parquet adds to every list.
func columnName(path []string) string {
	path = slices.Clone(path)
	for i := len(path) - 2; i > 0; i-- {
		if path[i] == "list" && i+1 < len(path) {
			path = slices.Delete(path, i, i+2)
		}
	}
	return strings.Join(path, ".")
}

func (s *parquetSource) appendRow(text []byte) ([]byte, error) {
	for ; s.left <= 0; s.groups = s.groups[1:] {
		if len(s.groups) == 0 || len(s.cursors) == 0 {
			return nil, io.EOF
		}
		s.left = s.groups[0].NumRows()
		for i, chunk := range s.groups[0].ColumnChunks() {
			s.cursors[i].begin(chunk)
		}
	}
	s.left--
	for i := range s.cursors {
		c := &s.cursors[i]
		for first := true; first || c.isList; first = false {
			if len(c.values) == 0 {
				if err := c.refill(); err == io.EOF && !first {
					break
				} else if err != nil {
					return nil, fmt.Errorf("cannot read as Parquet: %v", err)
				}
			}
			v := &c.values[0]
			if !first && v.RepetitionLevel() == 0 {
				break
			}
			value := s.textOf(v)
			if len(value)+len(text) > maxValue {
				return nil, fmt.Errorf("a row is over the limit of %d MiB", (maxValue+1)>>20)
			}
			text, c.values = appendValue(text, v.RepetitionLevel(), v.DefinitionLevel(), value), c.values[1:]
		}
	}
	return text, nil
}

func (c *columnCursor) begin(chunk parquet.ColumnChunk) {
	const bufferValues = 256
	if c.pages != nil {
		c.pages.Close()
	}
	c.pages, c.reader, c.values, c.buffer = chunk.Pages(), nil, nil, slices.Grow(c.buffer[:0], bufferValues)[:bufferValues]
}

func (c *columnCursor) refill() (err error) {
	for {
		if c.reader != nil {
			n, err := c.reader.ReadValues(c.buffer)
			if c.values = c.buffer[:n]; n > 0 {
				return nil
			} else if err != io.EOF && err != nil {
				return err
			}
		}
		parquet.Release(c.page)
		c.reader = nil
		if c.page, err = c.pages.ReadPage(); err != nil {
			return err
		}
		c.reader = c.page.Values()
	}
}

// textOf writes a stored value so that parseValue gives it back.
func (s *parquetSource) textOf(v *parquet.Value) []byte {
	switch text := s.scratch[:0]; v.Kind() {
	case parquet.ByteArray, parquet.FixedLenByteArray:
		return v.ByteArray()
	case parquet.Boolean:
		s.scratch = strconv.AppendBool(text, v.Boolean())
	case parquet.Int32:
		s.scratch = strconv.AppendInt(text, int64(v.Int32()), 10)
	case parquet.Int64:
		s.scratch = strconv.AppendInt(text, v.Int64(), 10)
	case parquet.Float:
		s.scratch = strconv.AppendFloat(text, float64(v.Float()), 'g', -1, 32)
	case parquet.Double:
		s.scratch = strconv.AppendFloat(text, v.Double(), 'g', -1, 64)
	default:
		s.scratch = v.AppendBytes(text)
	}
	return s.scratch
}

// interpret says how to show the types whose stored values mean something else.
func (c *Column) interpret(t parquet.Type) {
	isBytes := t.Kind() == parquet.ByteArray || t.Kind() == parquet.FixedLenByteArray
	c.isText = isBytes
	fromInteger := func(isText bool, show func(int64) string) {
		c.isText, c.show = isText, func(value []byte) []byte {
			n, _ := strconv.ParseInt(string(value), 10, 64)
			return []byte(show(n))
		}
	}
	var logical format.LogicalTypeValue
	if t.LogicalType() != nil {
		logical = t.LogicalType().Value
	}
	switch logical := logical.(type) {
	case *format.DateType:
		fromInteger(true, func(days int64) string { return time.Unix(days*24*60*60, 0).UTC().Format(time.DateOnly) })
	case *format.TimeType:
		fromInteger(true, func(n int64) string { return instant(n, logical.Unit).Format("15:04:05.999999999") })
	case *format.TimestampType:
		zone := map[bool]string{true: "Z"}[logical.IsAdjustedToUTC]
		fromInteger(true, func(n int64) string { return instant(n, logical.Unit).Format("2006-01-02T15:04:05.999999999") + zone })
	case *format.IntType:
		if !logical.IsSigned {
			fromInteger(false, func(n int64) string {
				return strconv.FormatUint(uint64(n)<<(64-logical.BitWidth)>>(64-logical.BitWidth), 10)
			})
		}
	case *format.DecimalType:
		c.isText, c.show = false, func(value []byte) []byte { return decimal(value, isBytes, int(logical.Scale)) }
	default:
		if t.Kind() == parquet.FixedLenByteArray || t.Kind() == parquet.Int96 {
			c.isText, c.show = true, func(value []byte) []byte { return hex.AppendEncode([]byte("0x"), value) }
		}
	}
}

func instant(n int64, unit format.TimeUnit) time.Time {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return time.UnixMilli(n).UTC()
	case *format.MicroSeconds:
		return time.UnixMicro(n).UTC()
	}
	return time.Unix(0, n).UTC()
}

// decimal reads an integer, as digits or as bytes in two's complement, and moves its point.
func decimal(value []byte, isBytes bool, scale int) []byte {
	n := new(big.Int)
	if !isBytes {
		n.SetString(string(value), 10)
	} else if n.SetBytes(value); len(value) > 0 && value[0] >= highBit {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
	}
	const maxScale = 100
	scale = min(scale, maxScale)
	return []byte(new(big.Rat).SetFrac(n, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)).FloatString(scale))
}
