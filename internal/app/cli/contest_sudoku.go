package cli

import (
	"io"

	"github.com/spf13/cobra"

	"example.com/hapax/internal/app/contest"
	"example.com/hapax/internal/base/stream"
)

func contestSudokuCommand() *cobra.Command {
	return judged(&cobra.Command{
		Use:   "sudoku [FILE]",
		Short: "Sudoku (NWERC 2006): is the puzzle's solution a disguise of the grid?",
		Long: `The input has the number of cases and, for each, nine lines of solved grid and
nine of puzzle, with 0 for a blank. The output has a line for each case: Yes if
the puzzle's solution is equivalent to the grid, and No otherwise.`,
		Example: "  hapax contest sudoku contest-sudoku.in",
	}, func(in *stream.Input, w io.Writer) error { return contest.Sudoku(in.Name, in, w) })
}
