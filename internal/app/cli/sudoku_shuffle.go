package cli

import (
	"io"

	"github.com/spf13/cobra"

	"example.com/hapax/sudoku/collection"
)

func sudokuShuffleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "shuffle [FILE]...",
		Short: "Put each puzzle in a random disguise",
		Long: `Print an equivalent of each puzzle, drawn at random. The puzzles keep their
order, and the same seed gives the same disguises.`,
		Example:     "  hapax sudoku shuffle --seed 7 puzzles.txt",
		Annotations: map[string]string{writesPuzzles: "yes"},
	}
	seed := cmd.Flags().Uint64("seed", 0, "the number `N` that decides the disguises")
	return puzzleFilter(cmd, func(w io.Writer, in collection.Input) (collection.Tally, error) {
		return collection.Shuffle(cmd.Context(), w, in, *seed)
	})
}
