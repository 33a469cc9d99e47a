package records

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"example.com/hapax/internal/base/stream"
	"example.com/hapax/sudoku"
)

// fill writes the puzzles for <A> and <B>, their solutions for <SA> and <SB>, and
// for <A+> the first with one more clue.
func fill(text string) string {
	blank := strings.IndexByte(puzzleA, '.')
	played := puzzleA[:blank] + solutionA[blank:blank+1] + puzzleA[blank+1:]
	return strings.NewReplacer("<A>", puzzleA, "<B>", puzzleB, "<SA>", solutionA, "<SB>", solutionB, "<A+>", played,
		"<grid A>", block(puzzleA), "<grid A+>", block(played)).Replace(text)
}

func TestPuzzlesAreFoundHoweverTheyAreKept(t *testing.T) {
	long := strings.Repeat("step ", stream.ChunkSize/4)
	for text, want := range map[string]string{
		`{"easy": ["<A>"], "hard": ["<B>"]}`:                                            "<A> <B>",
		`{"easy": "<A>", "hard": "<B>"}`:                                                "<A> <B>",
		`{"1": {"puzzle": "<A>"}, "2": {"p": "<B>"}}`:                                   "<A> <B>",
		`[{"name": "x", "puzzles": ["<A>", "<B>"]}, {"puzzles": []}, {"all": ["<A>"]}]`: "<A> <B> <A>",
		`{"puzzles": ["<A>", "<B>"], "solutions": ["<SA>", "<SB>"]}`:                    "<A> <B>",
		`{"puzzle": {"0": "<A>", "1": "<B>"}, "solution": {"0": "<SA>", "1": "<SB>"}}`:  "<A> <B>",
		`{"puzzle": "<A>", "moves": ["<A+>", "<SA>"]}`:                                  "<A>",
		`[{"puzzle": "<A>", "origin": {"copy": "<B>"}}]`:                                "<A>",
		`{"prompt": "Fill in this grid: <A>", "completion": "<SA>"}`:                    "<A>",
		`{"reasoning": "` + long + `", "puzzle": "<A>"}` + "\n" + `{"q": "<B>"}`:        "<A> <B>",
		`[{"name": "x"}, {"1": "<A>", "2": "<B>"}, {"name": "y"}]`:                      "<A> <B>",
		`[{"steps": [` + strings.Repeat(`"<A+>", `, 99) + `"<SA>"], "puzzle": "<A>"}]`:  "<A>",
		`["<SA>", "<SB>"]`: "<SA> <SB>",

		"name,puzzle\nOpening,<A>\n#2,<B>\n":                                                       "<A> <B>",
		"prompt,answer\n\"Solve:\n<grid A>\",<SA>\n":                                               "<A>",
		"puzzle,solution\n<A>,<SA>\n#<B>,<SB>\n":                                                   "<A>",
		"[Puzzle]\n<grid A>[State]\n<grid A+>":                                                     "<A>",
		"puzzle = '<A>'\nsolution = '<SA>'\nother = '<B>'\n":                                       "<A> <B>",
		"const all = `\n<A>\n<B>\n`;":                                                              "<A> <B>",
		"grid = \"\"\"\n<grid A>\"\"\"\n":                                                          "<A>",
		"[{'p': '<A>', 'ok': True}, {'p': '<B>', 'ok': None}]":                                     "<A> <B>",
		"Title = \"Mine\"\n<grid A>\n<B>\n":                                                        "<A> <B>",
		"Here you are:\n```json\n[\n{\"puzzle\": \"<A>\"},\n{\"puzzle\": \"<B>\"}\n]\n```\nEnjoy!": "<A> <B>",
		"```\n{\"p\": \"<A>\"}\n```\nAnd:\n```json\n{\"p\": \"<B>\"}\n```":                         "<A> <B>",
		`[{"board": "<A>", "givens": [` + strings.Repeat("[0, 1], ", 40) + `[8, 8]]}]`:             "<A>",
		`[{"board": "3102200002100320", "givens": [` + strings.Repeat("[0, 1], ", 7) + `[3, 2]]}]`: "31.22....21..32.",
		"char *name = \"x\";\nint main() { solve(\"<A>\"); solve(\"<B>\"); }":                      "<A> <B>",
		"easy:\n  - <A>\nhard:\n  - <B>\n":                                                         "<A> <B>",

		strings.Repeat("a line of the preface\n", stream.ChunkSize/10) + "s,p\n<SA>,<A>\n":                            "<A>",
		"<?xml version='1.0' encoding='ISO-8859-1'?><opensudoku><name>F\xe1cil</name><game data='<A>'/></opensudoku>": "<A>",
	} {
		if o := pass(Options{}, nil, fill(text)); o.err != nil || fmt.Sprint(o.puzzles) != "["+fill(want)+"]" {
			t.Errorf("%.200s\ngot %v, %v", text, o.puzzles, o.err)
		}
	}
}

func TestNothingIsReadInAPuzzlesPlace(t *testing.T) {
	lower := func(char rune) rune { return rune(".012345678"[strings.IndexRune(".123456789", char)]) }
	fromZero := strings.Map(lower, puzzleA)
	letters := strings.Map(func(char rune) rune { return rune("-ABCDEFGHI"[strings.IndexRune(".123456789", char)]) }, puzzleA)
	places := strings.Repeat("10, 16, 27, ", 8) + "80"
	for text, want := range map[string]string{
		`[{"solution": "<SA>", "givens": [` + places + `]}]`:                                          "places of its clues",
		`[{"s": "<SA>", "g": {"e": [` + places + `]}}]`:                                               "places of its clues",
		"levels = [{s: '<SA>', mask: [" + places + "]}]":                                              "places of its clues",
		"[" + list("null")(fromZero) + "]":                                                            "from 0 to 8",
		lines(fromZero, "<A>"):                                                                        "f:1:1: this grid has both 0 and another blank",
		`[{"puzzle": "` + letters + `"}]`:                                                             "is not a cell",
		`{"easy": ["<A>"], "mini": ["1004001001004001"]}`:                                             "4×4",
		"- puzzle: <A>\n  id: 1\n- id: 2\n- puzzle: <B>\n":                                            "f:3: this record has no puzzle",
		"```json\n[\"<A>\"]\n```\nAlso <B>\n":                                                         "both in fenced JSON and outside it",
		`[{"solution": "3142243142131324", "givens": [` + strings.Repeat("[0, 1], ", 7) + `[3, 2]]}]`: "places of its clues",
		"[" + list("1")(puzzleA) + "]":                                                                "subtract 1",
		"1.......1" + strings.Repeat(".", 27):                                                         "three rows and two columns",
		"\x80\x02\x8a":                                                                                "a pickle",
		`[{"solution": "<SA>", "clues": {` + strings.Repeat(`"r1c2": 5, `, 20) + `"r9c9": 1}}]`:       "places of its clues",
		"level = [{solution: '<SA>', puzzle: ''}]":                                                    "has no puzzle in",
		"SQLite format 3\x00":                                                                         "sqlite3 -csv -header f",
		"\xfd7zXZ\x00":                                                                                "packed with xz",
		"puzzle,solution\n<A>,<SB>\n":                                                                 "f:2:83: this grid does not solve",
		"<A>,<SA>\n,<SB>\n":                                                                           "f:2:1: this record has a solution but no puzzle",
		`[{"start": {"cells": "<A>"}, "now": {"cells": "<A+>"}}]`:                                     "several fields",
		`{"solutions": ["<SA>", "<SB>"], "puzzles": ["<A>", "<B>"]}`:                                  "the solutions above were taken for puzzles",
		`{"1": {"puzzle": "<A>"}, "2": {"puzzle": "12"}}`:                                             "found 2 cells",
		"<opensudoku><game data='<A>'/><old><B></old></opensudoku>":                                   "not the data of a <game>",
		"puzzle,solution\n<A>,<SA>\nsolution,puzzle\n<SB>,<B>\n":                                      "another order",
		strings.Repeat("<B>\n", 99) + strings.Repeat("<A>\n<SA>\n", 9):                                "take turns",
	} {
		if o := pass(Options{}, nil, fill(text)); !strings.Contains(fmt.Sprint(o.err), want) {
			t.Errorf("%.200s\ngot %v, %v\nwant %s", text, o.puzzles, o.err, want)
		}
	}
}

func TestRecordsAreTakenOutOnlyWhereTheirBoundsAreCertain(t *testing.T) {
	const refused = "convert it to CSV or JSON Lines first"
	for text, want := range map[string]string{
		`{"easy": ["<A>"], "hard": ["<B>", "<A>"]}`:           `{"easy": [], "hard": ["<B>", "<A>"]}`,
		`{"v": 1, "a1": {"p": "<A>"}, "a2": {"p": "<B>"}}`:    `{"v": 1, "a2": {"p": "<B>"}}`,
		`{"a1": {"p": "<A>"}, "v": 1, "a2": {"p": "<B>"}}`:    `{ "v": 1, "a2": {"p": "<B>"}}`,
		`{"all": ["<A>", "<B>"]}` + "\n" + `{"all": ["<B>"]}`: `{"all": [ "<B>"]}` + "\n" + `{"all": ["<B>"]}`,
		`{"puzzles": ["<A>", "<B>"], "levels": [1, 2]}`:       refused,
		`{"levels": [1, 2], "puzzles": ["<A>", "<B>"]}`:       refused,
		`["<A>", "<SA>", "<B>", "<SB>"]`:                      refused,
		"Mine\n<A>\nlevel: easy\n<B>\nlevel: hard\n":          refused,
		"INSERT INTO t VALUES\n(1, '<A>'),\n(2, '<B>');\n":    refused,
		"- puzzle: \"<A>\"\n  level: easy\n- puzzle: \"<B>\"": refused,
	} {
		o := pass(Options{}, func(i int) bool { return i > 0 }, fill(text))
		if o.err != nil || want == refused && !strings.Contains(fmt.Sprint(o.writeErr), want) || want != refused && o.written != fill(want) {
			t.Errorf("%s\nwrote %s\n%v, %v", text, o.written, o.err, o.writeErr)
		}
	}
}

// readsAllOrFails allows a few solved grids: a solution alone among many puzzles is a puzzle by the rules.
func readsAllOrFails(text string, want []answered) bool {
	o := pass(Options{}, nil, text)
	total := len(o.puzzles)
	read := slices.DeleteFunc(o.puzzles, func(g sudoku.Grid) bool { return isFull(&g) })
	return o.err != nil || total <= len(want)+4 && slices.EqualFunc(read, want, func(g sudoku.Grid, a answered) bool { return g == a.puzzle })
}

func TestAnyLayoutMayFollowAnyOther(t *testing.T) {
	all := sample(4)
	for _, first := range layouts {
		start := first.join(first.records(all[:2])) + "\n"
		for _, second := range layouts {
			isComment := first.name == "yaml" && second.name == "numbered with hashes"
			if !isComment && !readsAllOrFails(start+second.join(second.records(all[2:])), all) {
				t.Errorf("%s, then %s: puzzles were lost in silence", first.name, second.name)
			}
		}
	}
}

// A file may start with a long preamble, and go on in a second layout anywhere.
func TestEveryPuzzleComesBackOrThereIsAnError(t *testing.T) {
	all := sample(2000)
	rapid.Check(t, func(t *rapid.T) {
		preamble := rapid.SampledFrom([]string{"# a remark\n", "// a remark\n", "Words, and more words\n", "\n"}).Draw(t, "preamble")
		text := strings.Repeat(preamble, rapid.SampledFrom([]int{0, 0, 1, 100, 15000}).Draw(t, "its lines"))
		var want []answered
		for range rapid.IntRange(1, 2).Draw(t, "layouts") {
			l := layouts[rapid.IntRange(0, len(layouts)-1).Draw(t, "layout")]
			if strings.Contains(text, "- level") && l.name == "numbered with hashes" {
				continue // to YAML those are comments
			}
			count := rapid.SampledFrom([]int{1, 2, 7, 70, min(stream.ChunkSize/len(l.records(all[:1])[0])+50, 1700)}).Draw(t, l.name)
			part := all[len(want)%300:][:count]
			text += l.join(l.records(part)) + "\n"
			want = append(want, part...)
		}
		if !readsAllOrFails(text, want) {
			t.Fatal("puzzles were lost in silence")
		}
	})
}

// drawJSON puts records in random lists and objects, whose size may change from one to the next.
func drawJSON(t *rapid.T, depth int, next func() answered) string {
	if depth == 0 {
		p := next()
		shapes := []string{`"%[1]v"`, `{"id": 1, "puzzle": "%[1]v"}`, `{"s": "%[2]v", "game": {"p": "%[1]v"}, "tags": ["a"]}`}
		return strings.Split(fmt.Sprintf(rapid.SampledFrom(shapes).Draw(t, "record"), p.puzzle, p.solution), "%!")[0]
	}
	keyed := rapid.Bool().Draw(t, "keyed")
	members := make([]string, rapid.SampledFrom([]int{2, 3, 4, 1 + 900/depth/depth/depth/depth/depth}).Draw(t, "members"))
	for i := range members {
		if members[i] = drawJSON(t, rapid.IntRange(0, depth-1).Draw(t, "depth"), next); keyed {
			members[i] = fmt.Sprintf(`"n%d": %s`, i, members[i])
		}
	}
	if keyed {
		return `{"name": "pack", "tags": [], ` + strings.Join(members, ",\n") + "}"
	}
	return "[" + strings.Join(members, ", ") + "]"
}

func TestJSONInAnyGroupsIsReadAndStaysJSON(t *testing.T) {
	all := sample(500)
	rapid.Check(t, func(t *rapid.T) {
		var want, kept []sudoku.Grid
		stride := rapid.IntRange(2, 3).Draw(t, "stride")
		keep := func(i int) bool { return i%stride == 1 }
		text := drawJSON(t, rapid.IntRange(1, 3).Draw(t, "depth"), func() answered {
			p := all[len(want)%len(all)]
			if keep(len(want)) {
				kept = append(kept, p.puzzle)
			}
			want = append(want, p.puzzle)
			return p
		})
		o := pass(Options{}, keep, text)
		if o.err != nil || o.writeErr != nil || !slices.Equal(o.puzzles, want) {
			t.Fatalf("read %d of %d: %v, %v", len(o.puzzles), len(want), o.err, o.writeErr)
		}
		if again := pass(Options{}, nil, o.written); !jsontext.Value(o.written).IsValid() || again.err != nil || !slices.Equal(again.puzzles, kept) {
			t.Fatalf("wrote %.2000s\n%v", o.written, again.err)
		}
	})
}

// Groups too large to hold at once are read, and written, as small ones are.
func TestLargeGroupsAreStreamed(t *testing.T) {
	const n = groupBytes/gridCells + 100
	pack := func(record string, count int) string {
		return `{"name": "x", "puzzles": [` + strings.Repeat(record+",", count) + record + "]}"
	}
	packs := func(first int) string {
		return fill(`{"v": 1, "packs": [{"name": "none"}, ` + pack(`"<A>"`, first) + "," + pack(`{"p": "<B>"}`, 1) + "," + pack(`"<B>"`, n) + `], "last": ["<A>"]}`)
	}
	o := pass(Options{}, func(i int) bool { return i >= n }, packs(n))
	if o.err != nil || o.writeErr != nil || len(o.puzzles) != 2*n+5 || o.written != packs(0) {
		t.Errorf("read %d: %v, %v; wrote %.300s", len(o.puzzles), o.err, o.writeErr, o.written)
	}
}
