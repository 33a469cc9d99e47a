package table

import (
	"encoding/csv"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var numbers = Hints{IsValue: func(field []byte) bool {
	_, err := strconv.ParseFloat(strings.Replace(string(field), ",", ".", 1), 64)
	return err == nil
}}

// readAll returns the header, and then the rows.
func readAll(text string) ([][]string, error) {
	r, err := NewReader("f", strings.NewReader(text), numbers)
	if err != nil {
		return nil, err
	}
	rows := [][]string{r.Names}
	for r.Next() {
		var row []string
		for _, field := range r.Fields {
			row = append(row, string(field))
		}
		rows = append(rows, row)
	}
	return rows, r.Err()
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	const clean = `[["x" "name"] ["1" "a b"] ["2" "c"]]`
	for text, want := range map[string]string{
		"x,name\n1,a b\n2,c\n":                                            clean,
		"x,name\r1,a b\r2,c\r":                                            clean,
		"sep=;\r\nx;name\r\n1;a b\r\n2;c":                                 clean,
		" x , name \n\n 1 , \"a b\" \n,\n  \n2,c\n":                       clean,
		"Tuesday's run,,\n,,\nx,name,\n1,a b,\n2,c,\n":                    clean,
		"Samples\nx|name\n1|a b\n2|c\n":                                   clean,
		"Rig 2, Tuesday, draft\n\nx,name\n1,a b\n2,c\n":                   clean,
		"Rig, 2, draft\n\nx,name\n1,a b\n2,c\n":                           clean,
		"Rig 2, Tuesday, draft\nx,name\n1,a b\n2,c\n":                     clean,
		"# x in mm, y by hand\nx,name\n1,a b\n# so, \"no\n#x\n2,c\n":      clean,
		"# x,name\n1,a b\n2,c\n":                                          clean,
		"x,name\n1,a b\n\ufeffx,name\r\n2,c\n":                            clean,
		"\"x\",\"name\"\n1,\"a b\"\n\"\",\"\"\n\"x\",\"name\"\n2,c\n":     clean,
		strings.Repeat("# a long preamble\n", 1e4) + "x,name\n1,a b\n2,c": clean,

		"v\na|b\nc|d\ne|f\n":              `[["v"] ["a|b"] ["c|d"] ["e|f"]]`,
		"v\na;b\nc;d\ne\n":                `[["v"] ["a;b"] ["c;d"] ["e"]]`,
		"x\n1,5\n0,5\n":                   `[["x"] ["1,5"] ["0,5"]]`,
		"x;y\n1,5;2,5\n":                  `[["x" "y"] ["1,5" "2,5"]]`,
		"x  y\n1  2\n":                    `[["x" "y"] ["1" "2"]]`,
		"name\tx\n3\" wafer\t1\n\"b\t2\n": `[["name" "x"] ["3\" wafer" "1"] ["\"b" "2"]]`,
		"colour,x\n#ff0000,1\n":           `[["colour" "x"] ["#ff0000" "1"]]`,
		",x\n0,1\n":                       `[["" "x"] ["0" "1"]]`,
		"| a | b |\n|---|--:|\n| 1 | 2 |": `[["" "a" "b"] ["" "1" "2"]]`,
		"1,2\n3,4\n":                      `[[] ["1" "2"] ["3" "4"]]`,
		"":                                `[[]]`,
		"x,y\n1,2\n3\n":                   "f:3: the row has 1 values, but the header names 2",
		"x,y\n1,2,3\n4,5,6\n":             "f:2: the row has 3 values, but the header names 2",
		"x,y\n1,\"a\nb\"\n2,\"c\n":        "f:4:3: this quote is not closed",
		"x,y\n1,2\ny,x\n3,4\n":            "f:3: this header has the columns in another order",
		"v\na;b\nc;d\n":                   "f:1: this may be a title, or the name of the only column",
	} {
		rows, err := readAll(text)
		got := fmt.Sprintf("%q", rows)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%.200q\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestQuotedRowsCrossChunks(t *testing.T) {
	const n = 30000
	rows, err := readAll("x,y\n" + strings.Repeat("1,\"a\n\"\"b\"\"\nc\"\n", n))
	if err != nil || len(rows) != n+1 || slices.ContainsFunc(rows[1:], func(row []string) bool { return row[1] != "a\n\"b\"\nc" }) {
		t.Errorf("read %d rows: %v", len(rows), err)
	}
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "b", "1", " ", ",", ";", "|", "\t", "\"", "\n", "#", "%", "//", "--", "\ufeff"})
	value := rapid.Map(rapid.SliceOfN(pieces, 0, 3), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom([]string{"a", "b", "ab", "a b", "#", "a;b", "b|a", "%a"})
		f := Format{
			Separator: rapid.SampledFrom([]byte(",\t")).Draw(t, "separator"),
			Names:     rapid.SliceOfNDistinct(name, 1, 3, rapid.ID).Draw(t, "names"),
		}
		rows := rapid.SliceOfN(rapid.SliceOfN(value, len(f.Names), len(f.Names)), 0, 5).Draw(t, "rows")
		text := f.AppendHeader(nil)
		for _, row := range rows {
			for column, value := range row {
				text = f.AppendField(text, column, value)
			}
		}
		want := append([][]string{f.Names}, rows...)
		if got, err := readAll(string(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q was read as %q: %v", text, got, err)
		}
		standard := csv.NewReader(strings.NewReader(string(text)))
		standard.Comma = rune(f.Separator)
		if got, err := standard.ReadAll(); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("encoding/csv reads %q as %q: %v", text, got, err)
		}
	})
}

// Any text gives rows of one width, or an error.
func FuzzReader(f *testing.F) {
	f.Add("title\n\nx;y\n0,5;\"a\"\"\n\"\n# note\n")
	f.Fuzz(func(t *testing.T, text string) {
		rows, _ := readAll(text)
		for i := 2; i < len(rows); i++ {
			if len(rows[i]) != len(rows[1]) {
				t.Fatalf("read %q", rows)
			}
		}
	})
}
