package records

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/hapax/internal/app/puzzlegen"
	"example.com/hapax/internal/base/stream"
	"example.com/hapax/internal/base/testtool"
	"example.com/hapax/sudoku"
)

// sample returns puzzles that often have an empty row, which is the hard case
// for telling rows from borders.
func sample(n int) (all []answered) {
	random := rand.New(rand.NewPCG(1, 2))
	first := puzzlegen.Solutions(1, 1)[0]
	for i := range n {
		solution := sudoku.RandomTransform(random).Apply(first)
		puzzle := solution
		for _, cell := range random.Perm(81)[:50] {
			puzzle[cell] = 0
		}
		if row := random.IntN(18); row < 9 && i > 0 {
			clear(puzzle[9*row:][:9])
		}
		all = append(all, answered{puzzle, solution})
	}
	return all
}

type outcome struct {
	puzzles       []sudoku.Grid
	lines         []int64
	fields        []Field // of the last record
	skipped       int
	written       string
	err, writeErr error
}

// pass reads the texts, and writes the records that keep allows, or all.
func pass(options Options, keep func(int) bool, texts ...string) (o outcome) {
	var written strings.Builder
	w := NewWriter(&written)
	var b Batch
	for _, text := range texts {
		r, err := NewReader("f", strings.NewReader(text), options)
		for more := err == nil; more && err == nil; {
			if more, err = r.Fill(&b); !more {
				break
			}
			if err = b.Parse(); err != nil {
				break
			}
			kept := make([]bool, len(b.Puzzles))
			for i := range kept {
				kept[i] = keep == nil || keep(len(o.puzzles)+i)
			}
			if len(kept) > 0 {
				o.fields = b.Fields(len(kept) - 1)
			}
			o.puzzles, o.lines, o.skipped = append(o.puzzles, b.Puzzles...), b.AppendLines(o.lines), o.skipped+b.Skipped
			if o.writeErr == nil {
				o.writeErr = w.Write(&b, kept)
			}
		}
		if o.err = err; err != nil {
			return o
		}
	}
	o.err, o.written = w.Close(), written.String()
	return o
}

func (o outcome) expect(t *testing.T, what string, want []answered) {
	t.Helper()
	if o.err != nil || !slices.EqualFunc(o.puzzles, want, func(g sudoku.Grid, s answered) bool { return g == s.puzzle }) {
		t.Fatalf("%s: read %d puzzles, want %d; error: %v", what, len(o.puzzles), len(want), o.err)
	}
}

func TestEveryLayoutIsReadAndPassedThrough(t *testing.T) {
	many := sample(3500)
	for _, l := range layouts {
		t.Run(l.name, func(t *testing.T) {
			severalBatches := min(len(many), 2*stream.ChunkSize/len(l.records(many[:1])[0])+50)
			for _, n := range []int{1, 2, 3, severalBatches} {
				all := many[:n]
				text := l.join(l.records(all))
				whole := pass(Options{}, nil, text)
				whole.expect(t, "all", all)
				if l.readOnly != (whole.writeErr != nil) {
					t.Fatalf("writing gave %v", whole.writeErr)
				} else if l.readOnly {
					continue
				}
				if whole.written != text {
					t.Fatalf("%d records came out changed:\n%.600s", n, whole.written)
				}
				if n > 1 {
					var odd []answered
					for i := 1; i < n; i += 2 {
						odd = append(odd, all[i])
					}
					part := pass(Options{}, func(i int) bool { return i%2 == 1 }, text).written
					pass(Options{}, nil, part).expect(t, "every other", odd)
				}
				if n == 3 && l.name != "json keyed" {
					pass(Options{}, nil, pass(Options{}, nil, text, text).written).expect(t, "joined", slices.Concat(all, all))
				}
			}
		})
	}
}

// A record is damaged in place of each of its puzzle's clues in turn.
func TestDamageIsNeverPassedInSilence(t *testing.T) {
	all := sample(5)
	for _, l := range layouts {
		records := l.records(all)
		if strings.Contains(l.name, "in play") {
			continue // the cells are among other digits
		}
		for _, victim := range []int{0, 3} {
			for cell := 0; cell < 81; cell += 4 {
				changed := slices.Clone(all)
				if changed[victim].puzzle[cell] = all[victim].puzzle[cell]%9 + 1; all[victim].puzzle[cell] == 0 {
					continue
				}
				record, at := records[victim], 0
				for other := l.records(changed)[victim]; other[at] == record[at]; {
					at++
				}
				for _, damage := range []string{"", "77", "k", "#"} {
					if damage == "" && (strings.Contains(l.name, "spreadsheet") || strings.Contains(l.name, "each cell")) {
						continue // that makes a blank
					}
					text := l.join(slices.Replace(slices.Clone(records), victim, victim+1, record[:at]+damage+record[at+1:]))
					if o := pass(Options{}, nil, text); o.err == nil {
						t.Fatalf("%s: read %d puzzles with no error from\n%s", l.name, len(o.puzzles), text)
					}
				}
			}
		}
	}
}

var (
	puzzleA, solutionA = sample(1)[0].puzzle.String(), sample(1)[0].solution.String()
	puzzleB, solutionB = sample(2)[1].puzzle.String(), sample(2)[1].solution.String()
	block              = rows("ccccccccc\n", ".", "", "")
)

func lines(texts ...string) string { return strings.Join(texts, "\n") + "\n" }

func TestMessagesNameThePlaceAndCause(t *testing.T) {
	clash := "5...5" + strings.Repeat(".", 76)
	for _, c := range []struct{ text, want string }{
		{lines(puzzleA, puzzleB[:80], puzzleA), "f:2:1: found 80 cells"},
		{lines(puzzleA, "", puzzleB+"."), "f:3:1: found 82 cells"},
		{lines(puzzleA, puzzleB[:80]+" 5"), "f:2:1: found 80 cells"},
		{lines(puzzleA, strings.ReplaceAll(puzzleB, ".", "o")), "f:2:1: 'o' is not a cell"},
		{lines(puzzleA, "4.."), "f:2:1: found 3 cells"},
		{lines(puzzleA, "0000"), "f:2:1: "},
		{lines("........", puzzleA), "f:1:1: found 8 cells"},
		{lines("a1 "+puzzleA+" 7.0", "00015097c6c3 7.1"), "f:2:1: found"},
		{lines("One "+puzzleA, "Two 1..4.......7.2.9"), "f:2:5: found 16 cells"},
		{lines(puzzleA+" "+solutionA, solutionB), "f:2:1: this record has a solution but no puzzle"},
		{lines("7. " + clash), "f:1:8: two 5s in row 1: at r1c1 and r1c5"},
		{"Grid\n" + block("........."+clash[:72]), "f:3:5: two 5s in row 2"},
		{lines(puzzleA[:40] + "x" + puzzleA[41:]), "f:1:41: 'x' is not a cell"},
		{block(puzzleA)[:80] + "\n" + block(puzzleB), "f:1:1: this grid has 8 of its 9 rows"},
		{lines(strings.Repeat("1.A..6.F..C.9..G", 16)), "16×16 puzzle; only 4×4, 6×6 and 9×9"},
		{strings.Repeat("1.A..6.F..C.9..G\n", 16), "16×16 puzzle; only 4×4, 6×6 and 9×9"},
		{strings.Repeat("1 . 10 . . 6 . 15 . . 12 . 9 . . 16\n", 16), "16×16 puzzle; only 4×4, 6×6 and 9×9"},
		{strings.Repeat(". A . B . C . D . E . F . G . .\n", 16), "16×16 puzzle; only 4×4, 6×6 and 9×9"},
		{"\x1f\x8b\x08\x00\x00", "f: this is not text"},
		{lines(puzzleA, solutionA, puzzleB, solutionB, puzzleA, solutionB), "f:6:1: this grid does not solve the puzzle before it"},
		{lines("a,b", puzzleA+","+puzzleB), `several fields could hold the puzzle ("a", "b"); choose one with Column`},
		{lines(puzzleA + " " + puzzleB), "f:1:83: several fields could hold the puzzle (1, 2); choose one with Column"},
		{lines("puzzle,solution", "3.19E+77,"+solutionA), "f:2:1: a spreadsheet has rounded"},
		{lines("id,puzzle,solution", "1,"+puzzleA+","+solutionA, "2,,"+solutionB), "f:3:1: this record has no puzzle in \"puzzle\""},
		{lines("id,puzzle,level", "1,,easy", "2,"+puzzleA+",easy"), "f:2:1: this record has no puzzle"},
		{lines(puzzleA, "Two: "+strings.Join(strings.Split(puzzleB, ""), " ")), "f:2:1: found"},
		{lines("1,,,,,,,,", ",NaN,2,,,,,,"), "f:2:2: this field is not one digit"},
		{lines("id,puzzle,solution", "1,"+puzzleA+","+solutionA, puzzleB+","+solutionB), "f:3:1: found 2 fields, expected 3"},
		{lines(`{"p":"`+puzzleA+`"}`, `{"p":`), "f:2:6: bad JSON"},
		{lines(`{"p":"`+puzzleA+`"}`, `{"q":1}`), `f:2:1: this record has no puzzle`},
		{`["` + puzzleA + `", "` + clash + `"]`, "f:1:92: two 5s"},
		{`["` + puzzleA + `" "` + puzzleB + `"]`, "bad JSON"},
		{`["` + puzzleA + `", "` + puzzleB + `"`, "bad JSON"},
		{lines(`{"puzzle":"`+puzzleA+`"}`, `{"puzzle":null}`), `f:2:11: this record has no puzzle in "puzzle"`},
		{`{"a": 1}`, "has no puzzle"},
		{"<opensudoku>\n<game data=\"" + puzzleA + "\"/>\n", "f:3:1: bad XML: the file ends too soon"},
		{`<?xml version="1.0"?><html/>`, "only XML that can be read is OpenSudoku's"},
		{strings.Repeat("1", maxRecordBytes+1), "over the limit of 16 MiB"},
	} {
		if err := pass(Options{}, nil, c.text).err; !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%.300s\ngot: %v\nwant: %s", c.text, err, c.want)
		}
	}
}

func TestOptionsSettleWhatIsRead(t *testing.T) {
	for _, c := range []struct {
		options Options
		text    string
		want    []string
	}{
		{Options{Column: "B"}, lines("a,b", puzzleA+","+puzzleB), []string{puzzleB}},
		{Options{Column: "2"}, lines(puzzleA + " " + puzzleB), []string{puzzleB}},
		{Options{Column: "solution"}, lines("puzzle solution", puzzleA+" "+solutionA), []string{solutionA}},
		{Options{Column: "x.b"}, `{"x": {"a": "` + puzzleA + `", "b": "` + puzzleB + `"}}`, []string{puzzleB}},
		{Options{Column: "question"}, lines(puzzleA), []string{puzzleA}},
		{Options{}, lines("puzzle\tminlex", puzzleA+"\t"+puzzleB), []string{puzzleA}},
		{Options{}, lines("puzzle,grid", "1,"+puzzleB), []string{puzzleB}},
		{Options{}, lines("id,puzzle", "1,"+puzzleA, "# 2,"+puzzleB, "id,puzzle", "3,"+puzzleA), []string{puzzleA, puzzleA}},
		{Options{}, lines("#"+puzzleA, "// "+puzzleA, puzzleB), []string{puzzleB}},
		{Options{}, puzzleA + "\r" + puzzleB + "\r", []string{puzzleA, puzzleB}},
		{Options{}, lines(puzzleA, solutionA, puzzleB), []string{puzzleA, solutionA, puzzleB}},
		{Options{}, lines(puzzleA, solutionA, puzzleB, "Puzzle has no solution."), []string{puzzleA, puzzleB}},
		{Options{AllGrids: true}, lines(puzzleA, solutionA), []string{puzzleA, solutionA}},
		{Options{}, "c1,c2,c3,c4,c5,c6,c7,c8,c9\n" + regexp.MustCompile(`\d`).ReplaceAllString(rows("c,c,c,c,c,c,c,c,c\n", "", "\n", "")(puzzleA), "$0.0"), []string{puzzleA}},
		{Options{}, "[" + rows("[c c c c c c c c c]\n ", "0", "", "")(puzzleA) + "]", []string{puzzleA}},
		{Options{Column: "puzzle"}, lines("puzzle,solution", puzzleA+","+solutionB), []string{puzzleA}},
		{Options{Column: "hard"}, `{"easy": ["` + puzzleA + `"], "hard": ["` + puzzleB + `"]}`, []string{puzzleB}},
		{Options{Column: "question"}, `["` + puzzleA + `", "` + puzzleB + `"]`, []string{puzzleA, puzzleB}},
		{Options{Column: "2"}, lines("x " + puzzleA + " " + puzzleB), []string{puzzleA}},
		{Options{}, "id,puzzle\n", nil},
		{Options{}, "# nothing\n", nil},
		{Options{Column: "p"}, `{"rows": [` + strings.Repeat("{},", 20) + `{}], "p": "` + puzzleA + `"}`, []string{puzzleA}},
		{Options{}, `{"puzzles": [ ]}`, nil},
		{Options{}, lines("Level: None", "None", puzzleA), []string{puzzleA}},
	} {
		o := pass(c.options, nil, c.text)
		if o.err != nil || fmt.Sprint(o.puzzles) != fmt.Sprint(c.want) {
			t.Errorf("%s\nwith %+v: got %v, %v", c.text, c.options, o.puzzles, o.err)
		}
	}
}

func TestFields(t *testing.T) {
	for text, want := range map[string][]Field{
		lines("id;puzzle;", `"a;b";`+puzzleA+";"):                          {{Name: "id", Value: "a;b"}},
		lines(puzzleA + "," + solutionA):                                   {{Name: "column2", Value: solutionA}},
		`{"n": [1], "g": {"p": "` + puzzleA + `", "by": "\u00e9"}}`:        {{Name: "n", Value: "[1]", IsJSON: true}, {Name: "g.by", Value: "é"}},
		`<opensudoku><game time="5" data="` + puzzleA + `"/></opensudoku>`: {{Name: "time", Value: "5"}},
	} {
		if o := pass(Options{}, nil, text); !slices.Equal(o.fields, want) {
			t.Errorf("%s\ngot %v, %v", text, o.fields, o.err)
		}
	}
}

func TestSkippedRecordsAreCountedAndLeftOut(t *testing.T) {
	good := lines("# title", puzzleA) + block(puzzleB) + "\n"
	text := good + lines(puzzleA[:80], "12.4") + strings.Replace(block(puzzleA), "\n", ".\n", 1) + "\n" + good
	if o := pass(Options{SkipInvalid: true}, nil, text); o.err != nil || o.skipped != 3 || o.written != good+good {
		t.Errorf("skipped %d, %v, and wrote\n%s", o.skipped, o.err, o.written)
	}
}

func TestLinesAreCountedAcrossBatches(t *testing.T) {
	const n = 4000
	text := "# title\n" + strings.Repeat(puzzleA+"\r\n", n)
	if o := pass(Options{}, nil, text); len(o.lines) != n || o.lines[0] != 2 || o.lines[n-1] != n+1 {
		t.Errorf("got %d lines", len(o.lines))
	}
	if err := pass(Options{}, nil, text+puzzleA[1:]).err; !strings.HasPrefix(fmt.Sprint(err), "f:4002:1:") {
		t.Error(err)
	}
	if err := pass(Options{}, nil, "["+strings.Repeat(`"`+puzzleA+`",`, n)+`"1"]`).err; !strings.HasPrefix(fmt.Sprint(err), fmt.Sprintf("f:1:%d:", 84*n+2)) {
		t.Error(err)
	}
}

func sideBySide(grids ...sudoku.Grid) (text string) {
	for row := range 13 {
		for i := range grids {
			text += strings.Split(string(AppendGrid(nil, &grids[i])), "\n")[row] + "  "
		}
		text += "\n"
	}
	return text
}

func TestGridsSideBySide(t *testing.T) {
	all := sample(3)
	text := sideBySide(all[0].puzzle, all[1].puzzle, all[2].puzzle)
	if o := pass(Options{}, nil, text); o.written != text {
		t.Errorf("got %s, %v", o.written, o.err)
	}
	pass(Options{}, nil, pass(Options{}, func(i int) bool { return i > 0 }, text).written).expect(t, "two of three", all[1:])
	pass(Options{}, nil, sideBySide(all[0].puzzle, all[0].solution)).expect(t, "with its solution", all[:1])
}

func TestOnlyFilesOfOneKindAreJoined(t *testing.T) {
	err := pass(Options{}, nil, lines("id,puzzle", "1,"+puzzleA), lines("puzzle,id", puzzleB+",2")).writeErr
	if !strings.Contains(fmt.Sprint(err), "convert them to one kind") {
		t.Error(err)
	}
}

func TestQQWing(t *testing.T) {
	qqwing := testtool.Find(t, "qqwing")
	var all []answered
	var input string
	for _, puzzle := range puzzlegen.Puzzles(3, 3, 30) {
		all, input = append(all, answered{puzzle: puzzle}), input+puzzle.String()+"\n"
	}
	for _, style := range []string{"--one-line", "--compact", "--readable", "--csv"} {
		for _, extras := range []string{"--nosolution", "--solution", "--nosolution --stats", "--stats --timer --count-solutions", "--instructions --history"} {
			cmd := exec.Command(qqwing, append(strings.Fields(extras), "--solve", "--puzzle", style)...)
			cmd.Stdin = strings.NewReader(input)
			text, err := cmd.Output()
			if err != nil {
				t.Fatal(err)
			}
			pass(Options{}, nil, string(text)).expect(t, style+" "+extras, all)
			part := pass(Options{}, func(i int) bool { return i > 0 }, string(text)).written
			pass(Options{}, nil, part).expect(t, style+" "+extras+" without the first", all[1:])
			if got, want := strings.Count(part, "Givens: "), strings.Count(string(text), "Givens: ")*2/3; got != want {
				t.Errorf("%s %s: kept %d sets of statistics, want %d", style, extras, got, want)
			}
		}
	}
}

// Whatever is read must be valid, and pass through as it came.
func FuzzReader(f *testing.F) {
	for _, l := range layouts {
		f.Add(l.join(l.records(sample(2))), false)
	}
	for _, l := range anySizeLayouts {
		a := smallSample(4, 1)[0]
		f.Add(l.header+l.record(a.puzzle, a.solution), false)
	}
	f.Fuzz(func(t *testing.T, text string, skip bool) {
		o := pass(Options{SkipInvalid: skip}, nil, text)
		for _, puzzle := range o.puzzles {
			if err := puzzle.Validate(); err != nil {
				t.Fatal(err)
			}
		}
		content := func(text string) string { return strings.Join(strings.Fields(text), "") }
		if o.err == nil && o.writeErr == nil && o.skipped == 0 && len(o.puzzles) > 0 && !strings.Contains(text, "encoding") && content(o.written) != content(text) {
			t.Fatalf("wrote %q", o.written)
		}
	})
}
