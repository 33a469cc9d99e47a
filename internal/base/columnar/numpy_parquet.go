package columnar

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
)

// In Parquet an array's column keeps its dtype, and has a level of lists for each axis of a row.

func (a *ArrayType) parquetNode() (node parquet.Node) {
	switch {
	case a.isString():
		return parquet.String()
	case a.kind == 'b':
		node = parquet.Leaf(parquet.BooleanType)
	case a.kind == 'i':
		node = parquet.Int(8 * a.size)
	case a.kind == 'u':
		node = parquet.Uint(8 * a.size)
	case a.size <= 4:
		node = parquet.Leaf(parquet.FloatType)
	default:
		node = parquet.Leaf(parquet.DoubleType)
	}
	for range a.shape {
		node = parquet.List(node)
	}
	return node
}

// appendParquet undoes appendText.
func (a *ArrayType) appendParquet(row parquet.Row, text []byte, kind parquet.Kind, column int) parquet.Row {
	if a.isString() {
		return append(row, parquet.ByteArrayValue(text).Level(0, 0, column))
	}
	numbers := slices.Chunk(text, 1)
	if text[0] == '[' || elementsOf(a.shape) == 1 {
		numbers = bytes.SplitSeq(bytes.Trim(text, "[]"), []byte(","))
	}
	index := 0
	for number := range numbers {
		// A value repeats the innermost list that it does not begin.
		repetition, length := len(a.shape), 1
		for ; repetition > 0 && index%(length*a.shape[repetition-1]) == 0; repetition-- {
			length *= a.shape[repetition-1]
		}
		row, index = append(row, a.parquetValue(number, kind).Level(repetition, len(a.shape), column)), index+1
	}
	return row
}

func (a *ArrayType) parquetValue(number []byte, kind parquet.Kind) parquet.Value {
	switch n, _ := strconv.ParseUint(string(number), 10, 64); {
	case a.kind == 'b':
		return parquet.BooleanValue(n == 1 || number[0] == 't')
	case a.kind == 'u' && kind == parquet.Int32:
		return parquet.Int32Value(int32(n))
	case a.kind == 'u':
		return parquet.Int64Value(int64(n))
	case len(number) == 1 && number[0] == nanCell:
		number = []byte("NaN")
	}
	value, _ := parseValue(kind, number) // the reader wrote it
	return value
}
