package cli

import (
	"io"

	"github.com/spf13/cobra"

	"example.com/hapax/sudoku/collection"
)

func sudokuSymmetriesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "symmetries [FILE]...",
		Short: "Count each puzzle's symmetries",
		Long: `Print each puzzle's number of automorphisms: how many of the ways to move its
cells leave it the same, once its digits are relabelled. A 9×9 puzzle has
3,359,232 such ways. Most puzzles count 1, the move that changes nothing.`,
		Example: "  hapax sudoku symmetries puzzles.txt",
	}
	addKeepFlag(cmd, "write each record, with its count as one more column")
	return puzzleFilter(cmd, func(w io.Writer, in collection.Input, out collection.Output) (collection.Tally, error) {
		report, err := collection.Answer(cmd.Context(), w, in, collection.SymmetryCount(), out)
		return report.Tally, err
	})
}
