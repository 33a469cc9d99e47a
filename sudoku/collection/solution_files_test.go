package collection

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/hapax/internal/app/puzzlegen"
	"example.com/hapax/internal/base/stream"
	"example.com/hapax/sudoku"
)

func folderOf(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for name, text := range files {
		name = filepath.Join(folder, name)
		os.MkdirAll(filepath.Dir(name), 0o777)
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func solutionsOf(puzzles []sudoku.Grid) (solutions []sudoku.Grid) {
	for _, puzzle := range puzzles {
		solution, _ := sudoku.Solve(puzzle)
		solutions = append(solutions, solution)
	}
	return solutions
}

func TestArraysOfSolutionsJoinTheirPuzzles(t *testing.T) {
	array := func(grids []sudoku.Grid) string {
		var file bytes.Buffer
		must(Convert(t.Context(), &file, input("a", grids), NumPy))
		return file.String()
	}
	puzzles := puzzlegen.Puzzles(3, 3, 30)
	solutions := solutionsOf(puzzles)
	for _, names := range [][2]string{{"puzzles.npy", "solutions.npy"}, {"X_train.npy", "y_train.npy"}, {"quizzes/1.npy", "answers/1.npy"}} {
		folder := folderOf(t, map[string]string{names[0]: array(puzzles), names[1]: array(solutions)})
		for _, in := range []Input{Files(folder), Files(filepath.Join(folder, names[1]), filepath.Join(folder, names[0]))} {
			var read, stated []sudoku.Grid
			must(Read(t.Context(), in, func(r Record) error { read, stated = append(read, r.Puzzle), append(stated, r.Solution); return nil }))
			if !slices.Equal(read, puzzles) || !slices.Equal(stated, solutions) {
				t.Errorf("%v: read %v with %v", in.Files, read, stated)
			}
			if in.AllGrids = true; len(puzzlesOf(t, in)) != 6 {
				t.Errorf("%v: not all grids were read", in.Files)
			}
		}
	}
	for cause, wrong := range map[string][]sudoku.Grid{"has 2": solutions[:2], "does not solve": {solutions[1], solutions[0], solutions[2]}} {
		folder := folderOf(t, map[string]string{"puzzles.npy": array(puzzles), "solutions.npy": array(wrong)})
		if _, err := Convert(t.Context(), io.Discard, Files(folder), Lines); !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func TestFoldersLeaveOutOnlyWhatHoldsNoPuzzle(t *testing.T) {
	puzzles := puzzlegen.Puzzles(3, 3, 30)
	solutions := solutionsOf(puzzles)
	in := Files(folderOf(t, map[string]string{
		"a.txt": puzzles[0].String(), "aSolution.txt": solutions[0].String(),
		"b.txt": puzzles[1].String(), "b_solved.txt": puzzles[2].String() + " " + solutions[2].String(),
		"settings.json": "{" + strings.Repeat(`"key": true,`, 20) + `"last": true}`,
		"main.c":        "char *name = \"x\";\nvoid show() {" + strings.Repeat("put(1);", 20) + "board = 9;}",
		"main":          "\x7fELF\x02\x01\x01\x00",
	}))
	if got := puzzlesOf(t, in); !slices.Equal(got, puzzles) {
		t.Errorf("read %v", got)
	}
	if tally := must(Convert(t.Context(), io.Discard, in, Lines)); tally.SolutionFiles != 1 || tally.PassedOver != 3 {
		t.Errorf("got %+v", tally)
	}

	broken := Files(folderOf(t, map[string]string{"a.txt": puzzles[0].String(), "b.jsonl": ` "board":[[1,4,2,0],[3,2,0,0],[0,0,1,0],[0,1,3,0]]}` + "\n"}))
	if _, err := Convert(t.Context(), io.Discard, broken, Lines); !strings.Contains(fmt.Sprint(err), "b.jsonl") {
		t.Errorf("got %v for a broken file with a grid in it", err)
	}

	many := strings.Repeat(solutions[0].String()+"\n", stream.ChunkSize/20)
	late := Files(folderOf(t, map[string]string{"a.txt": puzzles[0].String(), "a-solutions.txt": many + puzzles[1].String()}))
	if _, err := Convert(t.Context(), io.Discard, late, Lines); !strings.Contains(fmt.Sprint(err), "this is a puzzle") {
		t.Errorf("got %v for a puzzle after many solutions", err)
	}
}
