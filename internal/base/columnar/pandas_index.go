package columnar

import (
	"encoding/json"
	"slices"
)

// pandas describes a data frame's index under this key of a Parquet file. It stores a
// RangeIndex as a rule and not as a column, so the labels hold only while every row stays in its place.
const pandasKey = "pandas"

// unnamedIndex is the column in which pandas stores an index that has no name.
const unnamedIndex = "__index_level_0__"

// A rangeIndex is the labels start, start+step and so on, up to stop.
type rangeIndex struct {
	Kind              string
	Name              any
	Start, Stop, Step int64
}

// An indexColumn gives each row the label that a rangeIndex has for it.
type indexColumn struct {
	name       string
	next, step int64
	metadata   string // pandas', with the column for its index
}

// AddIndexColumn makes the RangeIndex of a Parquet file from pandas its last column, as pandas
// does once rows are dropped. An index that only counts the rows from 0, and has no name,
// is left out unless evenPlain is set. No row may have been read.
func (t *Table) AddIndexColumn(evenPlain bool) {
	encoded, _ := t.parquet.file.Lookup(pandasKey)
	var frame map[string]json.RawMessage
	var indexes []rangeIndex
	var columns []any
	if json.Unmarshal([]byte(encoded), &frame) != nil || json.Unmarshal(frame["index_columns"], &indexes) != nil ||
		json.Unmarshal(frame["columns"], &columns) != nil || len(indexes) != 1 || indexes[0].Kind != "range" {
		return
	}
	index := indexes[0]
	if !index.hasLength(t.parquet.rowsLeft) { // another tool has changed the rows, so pandas counts them afresh
		index = rangeIndex{Step: 1}
	}
	if !evenPlain && index.Name == nil && index.Start == 0 && index.Step == 1 {
		return
	}
	taken := namesOf(t.parquet.file.Schema().Fields())
	name, _ := index.Name.(string)
	if name == "" || slices.Contains(taken, name) {
		name = FreeName(unnamedIndex, taken)
	}
	described := map[string]any{"name": index.Name, "field_name": name, "pandas_type": "int64", "numpy_type": "int64", "metadata": nil}
	// What has just been decoded can be encoded.
	frame["index_columns"], _ = json.Marshal([]string{name})
	frame["columns"], _ = json.Marshal(append(columns, described))
	metadata, _ := json.Marshal(frame)
	t.addIndex(&indexColumn{name, index.Start, index.Step, string(metadata)})
}

// AddRowNumbers gives a Parquet file the index that pandas would, so that it can follow a file that has one.
func (t *Table) AddRowNumbers() { t.addIndex(&indexColumn{name: unnamedIndex, step: 1}) }

func (t *Table) addIndex(index *indexColumn) {
	t.parquet.index = index
	t.addParquetColumn(Column{Name: index.name, defined: 1}, indexType)
}

// HasIndexColumn reports whether the last column is the labels that pandas gives the rows.
func (t *Table) HasIndexColumn() bool {
	return t.IsParquet() && len(t.Columns) > 0 && (t.parquet.index != nil || t.Columns[len(t.Columns)-1].Name == unnamedIndex)
}

func (r rangeIndex) hasLength(rows int64) bool {
	last := r.Start + (rows-1)*r.Step
	return r.Step > 0 && last < r.Stop && r.Stop <= last+r.Step || r.Step < 0 && last > r.Stop && r.Stop >= last+r.Step
}

func (c *indexColumn) appendRow(text []byte) []byte {
	var room [len("-9223372036854775808")]byte
	text = appendValue(text, 0, 1, appendInteger(room[:0], c.next))
	c.next += c.step
	return text
}
