package records

import (
	"fmt"
	"strings"

	"example.com/hapax/sudoku"
)

// A layout writes puzzles as some program or person does. In its record, P is
// the puzzle, Z the puzzle with zeros, S the solution and N the number.
type layout struct {
	name                           string
	header, record, joiner, footer string
	readOnly                       bool                      // its records have no certain bounds
	draw                           func(cells string) string // nil for 81 cells in a row
}

var layouts = []layout{
	{name: "lines", record: "<P>\n"},
	{name: "no last line end", header: " \r\n", record: "<Z>", joiner: "\r\n"},
	{name: "comments", header: "# my collection\n#\n\n", record: "<P> #<N> was <S>\n", footer: "# the end\n"},
	{name: "numbered under a title", header: "Puzzles for March\n2026\n\n", record: "<N>. <P>\n"},
	{name: "numbered with hashes", record: "#<N> <P>\n"},
	{name: "id first", record: "00015097c<N> <Z>  7.0\n"},
	{name: "long id first", record: "5d41402abc4b2a76b9719d911017c5925d41402abc4b2a76b9719d911017c592 <P>\n"},
	{name: "notes after semicolons", record: "<P>;<N>;2021-03-01\n"},
	{name: "solution after a space", record: "<P> <S>\n"},
	{name: "quoted lines", record: "\"<P>\"\n"},
	{name: "titled lines", header: "Famous ones\n\n", record: "Monster <N>\n<P>\n"},
	{name: "spaced dashes", record: "<P>\n", draw: rows("c c c c c c c c c ", "-", "", "")},
	{name: "slashes", record: "<P>\n", draw: rows("ccccccccc/", "_", "", "")},
	{name: "a column for each cell", record: "<P>\n", draw: rows("c,c,c,c,c,c,c,c,c,", "", "", "")},

	{name: "each cell after an index", header: pandasNames(), record: "<N><P>\n", draw: rows(",c,c,c,c,c,c,c,c,c", "0", "", "")},

	{name: "blocks", record: "<P>", joiner: "\n", draw: rows("ccccccccc\n", ".", "", "")},
	{name: "blocks without gaps", header: "3\n", record: "<P>", draw: rows("ccccccccc\n", "0", "", "")},
	{name: "named blocks", record: "Grid <N>\n<P>", draw: rows("ccccccccc\n", "0", "", "")},
	{name: "numbered blocks", record: "<N>.\n<P>\n", draw: rows("ccc ccc ccc\n", "x", "\n", "")},
	{name: "sdk", header: "[Puzzle]\n", record: "<P>\n", draw: rows("ccccccccc\r\n", ".", "", "")},
	{name: "simple sudoku", record: "<P>\n", draw: rows(" |ccc|ccc|ccc|\n", ".", " |---+---+---|\n", " *-----------*\n")},
	{name: "dashes for blanks and borders", record: "<P>\n", draw: rows("ccc|ccc|ccc\n", "-", "---+---+---\n", "")},
	{name: "box drawing", record: "<P>", draw: rows("│ c c c │ c c c │ c c c │\n", ".", "├───────┼───────┼───────┤\n", "─────────\n")},
	{name: "double spaced", record: "<P>", draw: rows("c c c c c c c c c\n\n", ".", "", "")},
	{name: "rows as lists", record: "<P>\n", draw: rows("[c, c, c, c, c, c, c, c, c]\n", "0", "", "")},
	{name: "spreadsheet", record: "<P>", draw: rows("c,c,c,c,c,c,c,c,c\r\n", "", "", "")},
	{name: "spreadsheet with spacers", header: "Mine;;;;;;;;\n;;;;;;;;\n", record: "<P>;;;;;;;;\n", draw: rows("c;c;c;c;c;c;c;c;c\n", "", "", "")},
	{name: "qqwing lines", record: "<P>\n<S>\nNumber of Givens: 23\nDifficulty: Easy\n"},
	{name: "qqwing grids", header: "# from qqwing\n", record: "<P>\n<S>\nThe solution to the puzzle is unique.\n",
		draw: rows(" c c c | c c c | c c c\n", ".", "-------|-------|-------\n", "")},
	{name: "labelled solutions", record: "Puzzle <N>:\n<P>Solution:\n<S>\n", draw: rows("ccccccccc\n", ".", "", "")},

	{name: "kaggle", header: "quizzes,solutions\r\n", record: "<Z>,<S>\r\n"},
	{name: "headless", record: "<S>,<Z>\n"},
	{name: "solution first", header: "Export;;;\nID;Solution;Puzzle;Difficulty\n", record: "<N>;<S>;<Z>;1,0\n;;;\n"},
	{name: "quotes and line breaks", header: "source,question,answer\n", record: "\"set \"\"<N>\"\",\nhard\",\"<P>\",<S>\n"},
	{name: "stray quotes", header: "note\tpuzzle\n", record: "\"5 inch\t<P>\n"},
	{name: "ids with hashes", header: "id,puzzle\n", record: "#<N>,<P>\n"},
	{name: "lists in fields", header: ",grid\n", record: "<N>,\"[<P>]\"\n", draw: list("None")},
	{name: "markdown", header: "| id | puzzle |\n|---|---|\n", record: "| <N> | <P> |\n"},
	{name: "qqwing csv", header: "Puzzle,Solution,Difficulty\n", record: "<P>,<S>,Easy,\n", footer: "2 puzzles generated in 0.1 seconds.\n"},

	{name: "json lines", record: `{"id": <N>, "answer": "<S>", "q": "<Z>"}` + "\n"},
	{name: "json lines of pairs", record: `["<S>", "<P>"]` + "\n"},
	{name: "json values", record: "{\n \"a\": {\"board\": \"<P>\"}\n}\n"},
	{name: "json strings", header: "[", record: `"<P>"`, joiner: ",", footer: "]"},
	{name: "json arrays", header: "[", record: `{"board": [<P>], "level": "hard"}`, joiner: ", ", footer: "]\n", draw: list("0")},
	{name: "json grids", header: "[\n", record: "[<P>]", joiner: ",\n", footer: "\n]\n", draw: list("null")},
	{name: "json document", header: `{"tags": [1, 2], "puzzles": [`, record: "\n {\"cells\": \"<P>\"}", joiner: ",", footer: "\n], \"n\": 1}\n"},
	{name: "json rows as strings", header: "[", record: "[<P>]", joiner: ",", footer: "]",
		draw: func(cells string) string { return strings.TrimSuffix(rows(`"ccccccccc",`, ".", "", "")(cells), ",") }},
	{name: "json keyed", header: "{", record: `"<N>": {"puzzle": "<Z>", "level": 2}`, joiner: ", ", footer: "}"},
	{name: "json prompts", record: `{"messages": [{"content": "Solve this: <P>"}, {"content": "<S>"}]}` + "\n"},
	{name: "typescript", readOnly: true, header: "import type { P } from \"./p\";\n\nexport const BANK: P[] = [\n",
		record: "  {\n    s: '<S>', // it's solved\n    p: \"<Z>\",\n    d: -120967,\n  },\n", footer: "];\n"},
	{name: "python", readOnly: true, record: "grid<N> = np.array([<P>])\n\n", draw: list("0")},
	{name: "c", readOnly: true, header: "#include <stdio.h>\nint grids[][9][9] = {\n", record: "/* <N> */ {<P>},\n", footer: "};\n",
		draw: rows("{c,c,c,c,c,c,c,c,c},\n", "0", "", "")},
	{name: "joined strings", readOnly: true, record: "String p<N> =<P> \"\";\n", draw: rows(" \"ccccccccc\" +\n", ".", "", "")},
	{name: "yaml", readOnly: true, record: "- level: easy\n  puzzle: <Z>\n"},
	{name: "opensudoku", header: "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<opensudoku version=\"2\">\n <folder name=\"a\">",
		record: "\n  <game data=\"<Z>\" state=\"<N>\" />", footer: "\n </folder>\n</opensudoku>\n"},
	{name: "opensudoku in play", header: "<opensudoku>", record: `<game data="version: 1&#10;<P>"></game>`, footer: "</opensudoku>",
		draw: func(cells string) (text string) {
			for _, cell := range cells {
				if cell == '.' {
					text += "5|1,2,|1|"
				} else {
					text += string(cell) + "|-|0|"
				}
			}
			return text
		}},
}

func pandasNames() (header string) {
	for cell := range 81 {
		header += fmt.Sprint(",", cell)
	}
	return header + "\n"
}

// rows draws each row by a pattern that has c for a cell.
func rows(pattern, blank, between, around string) func(string) string {
	return func(cells string) string {
		var text strings.Builder
		text.WriteString(around)
		for row := range 9 {
			if row == 3 || row == 6 {
				text.WriteString(between)
			}
			for _, char := range pattern {
				switch {
				case char != 'c':
					text.WriteRune(char)
				case cells[0] == '.':
					text.WriteString(blank)
					cells = cells[1:]
				default:
					text.WriteByte(cells[0])
					cells = cells[1:]
				}
			}
		}
		return text.String() + around
	}
}

func list(blank string) func(string) string {
	draw := rows("[c, c, c, c, c, c, c, c, c],", blank, "", "")
	return func(cells string) string { return strings.TrimSuffix(draw(cells), ",") }
}

type answered struct{ puzzle, solution sudoku.Grid }

func (l layout) records(all []answered) (records []string) {
	draw := l.draw
	if draw == nil {
		draw = func(cells string) string { return cells }
	}
	for i, s := range all {
		record := strings.ReplaceAll(l.record, "<N>", fmt.Sprint(i+1))
		record = strings.ReplaceAll(record, "<Z>", strings.ReplaceAll(s.puzzle.String(), ".", "0"))
		record = strings.ReplaceAll(record, "<P>", draw(s.puzzle.String()))
		if strings.Contains(record, "<S>") {
			record = strings.ReplaceAll(record, "<S>", draw(s.solution.String()))
		}
		records = append(records, record)
	}
	return records
}

func (l layout) join(records []string) string {
	return l.header + strings.Join(records, l.joiner) + l.footer
}
