package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"example.com/hapax/internal/base/stream"
	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/collection"
)

func sudokuCompareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare A B",
		Short: "Say whether one puzzle is a disguised copy of another, and how",
		Long: `Say whether one puzzle is a disguised copy of another, and how. A and B are each
81 cells, or a file that holds one puzzle. The relations, closest first:

  identical      the same cells
  equivalent     a transform turns A into B
  subset         a transform puts all of A's clues within B's
  superset       a transform puts all of B's clues within A's
  near-copy      equivalent solutions and, aligned, neither has more than two
                 clues that the other lacks
  same-solution  equivalent solutions
  unrelated      none of these; the exit status is 1`,
		Example: `  hapax sudoku compare original.txt suspect.txt
  hapax sudoku compare original.txt suspect.txt --json --svg moves.svg`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return fmt.Errorf("expected two puzzles, found %d; see '%s --help'", len(args), cmd.CommandPath())
			}
			return nil
		},
	}
	addOutputFlag(cmd)
	flags, asJSON := addPuzzleFlags(cmd), addJSONFlag(cmd)
	picture := cmd.Flags().String("svg", "", "draw both grids and the moves between them in `FILE`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if args[0] == stream.Standard && args[1] == stream.Standard {
			return errors.New("standard input can be read only once")
		}
		var puzzles [2]sudoku.Grid
		for i, name := range []string{"A", "B"} {
			var err error
			if puzzles[i], err = collection.ReadOne(cmd.Context(), puzzleArgument(flags, name, args[i])); err != nil {
				return err
			}
		}
		comparison, err := sudoku.Compare(puzzles[0], puzzles[1])
		if err != nil {
			return err
		}
		err = writeOutput(cmd, func(w io.Writer) error {
			if *picture != "" {
				if err := writeFile(cmd, *picture, comparison.WriteSVG); err != nil {
					return err
				}
			}
			if *asJSON {
				return writeJSON(w, newComparisonReport(comparison))
			}
			_, err := io.WriteString(w, describeComparison(comparison))
			return err
		})
		if err == nil && comparison.Relation == sudoku.Unrelated {
			return errNo
		}
		return err
	}
	return cmd
}

// puzzleArgument takes an argument for cells if it names no file and looks like
// them, so that a miscounted puzzle is not reported as a missing file.
func puzzleArgument(flags *puzzleFlags, name, argument string) collection.Input {
	const fewestCells = 16
	_, err := os.Stat(argument)
	cells := 0
	for _, char := range "0123456789._*-" {
		cells += strings.Count(argument, string(char))
	}
	if err != nil && cells >= fewestCells && 2*cells > len(strings.Join(strings.Fields(argument), "")) && !strings.ContainsAny(argument, `/\`) {
		return collection.Input{Files: []collection.File{{Name: "puzzle " + name, Text: strings.NewReader(argument)}}}
	}
	return flags.input(argument)
}

type comparisonReport struct {
	Relation     sudoku.Relation   `json:"relation"`
	Transform    *sudoku.Transform `json:"transform,omitempty"`
	Steps        []string          `json:"steps,omitempty"`
	SolvabilityA string            `json:"solvability_a"`
	SolvabilityB string            `json:"solvability_b"`
}

func newComparisonReport(c sudoku.Comparison) comparisonReport {
	report := comparisonReport{c.Relation, &c.Transform, c.Steps(), c.SolvabilityA.String(), c.SolvabilityB.String()}
	if c.Relation == sudoku.Unrelated {
		report.Transform = nil
	}
	return report
}

func describeComparison(c sudoku.Comparison) string {
	text := fmt.Sprintf("%v: %s\n", c.Relation, c.Summary())
	for i, step := range c.Steps() {
		if i == 0 {
			text += "To turn A into B:\n"
		}
		text += fmt.Sprintf("  %d. %s\n", i+1, step)
	}
	for i, solvability := range []sudoku.Solvability{c.SolvabilityA, c.SolvabilityB} {
		if solvability != sudoku.Unique && c.Relation == sudoku.Unrelated {
			text += fmt.Sprintf("%c is %v, so their solutions were not compared.\n", 'A'+i, solvability)
		}
	}
	return text
}
