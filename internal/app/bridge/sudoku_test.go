package bridge

import (
	"bytes"
	"strings"
	"testing"
)

const (
	proper    = "1..4.4....4.4.23"
	relabeled = "2..4.4....4.4.13"
	solved    = "1234341223414123"
)

func items(texts ...string) []byte { return []byte(strings.Join(texts, "\x00") + "\x00") }

func numbers(values ...int) (buffer []byte) {
	for _, n := range values {
		buffer = appendNumber(buffer, n)
	}
	return buffer
}

func TestSudokuAnswersStayInStepWithTheItems(t *testing.T) {
	c := connect(t, handlers())
	defer c.hangUp()
	const skipping = `"puzzles":{"name":"p"},"skip_invalid":true`
	given := items("title", proper, "", solved, relabeled)
	for _, test := range []struct {
		call, args string
		want       [][]byte
	}{
		{"sudoku.solve", skipping, [][]byte{[]byte("\n" + solved + "\n\n" + solved + "\n2134342113424213\n")}},
		{"sudoku.solve", skipping + `,"count":2`, [][]byte{numbers(-1, 1, -1, 1, 1)}},
		{"sudoku.dedupe", skipping + `,"by":"puzzle"`, [][]byte{numbers(1, 3)}},
		{"sudoku.audit", skipping, [][]byte{numbers(1, 1), numbers(3, 4)}},
	} {
		r := c.call(0, test.call, "{"+test.args+"}", given)
		if r.Error != nil || !bytes.Equal(bytes.Join(r.buffers, nil), bytes.Join(test.want, nil)) {
			t.Errorf("%s %s: got %q and %+v", test.call, test.args, r.buffers, r.Error)
		}
		if !strings.Contains(string(r.Result), "skipped 2 bad records, such as p[0]: ") {
			t.Errorf("%s: the result is %s", test.call, r.Result)
		}
	}
	if r := c.call(0, "sudoku.canon", `{"puzzles":{"name":"p"}}`, items(proper, "11..............")); r.Error == nil || !strings.HasPrefix(r.Error.Message, "p[1]: ") {
		t.Errorf("a clash gave %+v", r.Error)
	}
}

func TestSudokuCellsComeBackAsCells(t *testing.T) {
	c := connect(t, handlers())
	defer c.hangUp()
	cells := append([]byte{1, 0, 0, 4, 0, 4, 0, 0, 0, 0, 4, 0, 4, 0, 2, 3}, make([]byte, 16)...)
	r := c.call(0, "sudoku.solve", `{"puzzles":{"name":"p","cells":16}}`, cells)
	want := append([]byte{1, 2, 3, 4, 3, 4, 1, 2, 2, 3, 4, 1, 4, 1, 2, 3}, make([]byte, 16)...)
	if r.Error != nil || !bytes.Equal(r.buffers[0], want) || !strings.Contains(string(r.Result), "1 ambiguous") {
		t.Errorf("got %v, %s and %+v", r.buffers, r.Result, r.Error)
	}
}
