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
		Long: `Print each puzzle's number of automorphisms: how many of the 3,359,232 ways to
move its cells leave it the same, once its digits are relabelled. Most puzzles
have 1, the move that changes nothing.`,
		Example: "  hapax sudoku symmetries puzzles.txt",
	}
	return puzzleFilter(cmd, func(w io.Writer, in collection.Input) (collection.Tally, error) {
		return collection.Symmetries(cmd.Context(), w, in)
	})
}
