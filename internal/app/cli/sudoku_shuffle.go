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
order, and the same seed gives the same disguises.

To augment a training set, split first: then no copy can reach the test set.`,
		Example: `  hapax sudoku shuffle --seed 7 puzzles.txt
  hapax sudoku shuffle --keep --copies 100 train.csv -o augmented.csv`,
		Annotations: map[string]string{writesPuzzles: "yes"},
	}
	seed := cmd.Flags().Uint64("seed", 0, "the number `N` that decides the disguises")
	copies := cmd.Flags().Int("copies", 1, "write `N` disguises of each puzzle")
	allowStale := cmd.Flags().Bool("allow-stale", false, "with --keep, copy text that will not fit the disguise, such as a hint that names a cell")
	addKeepFlag(cmd, "write whole records, with their solutions disguised alike")
	return puzzleFilter(cmd, func(w io.Writer, in collection.Input, out collection.Output) (collection.Tally, error) {
		return collection.Augment(cmd.Context(), w, in, collection.AugmentOptions{Seed: *seed, Copies: *copies, AllowStale: *allowStale, Output: out})
	})
}
