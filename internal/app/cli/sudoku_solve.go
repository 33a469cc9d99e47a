package cli

import (
	"io"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"example.com/hapax/internal/base/phrase"
	"example.com/hapax/sudoku/collection"
)

func sudokuSolveCommand() *cobra.Command {
	var report collection.SolveReport
	cmd := &cobra.Command{
		Use:   "solve [FILE]...",
		Short: "Solve each puzzle, and prove its solution unique",
		Long: `Print a line for each puzzle: its solution, "unsolvable" if it has none, or
"ambiguous" if it has several.`,
		Example: "  hapax sudoku solve puzzles.txt",
		PostRun: func(cmd *cobra.Command, _ []string) {
			if report.Improper != (collection.Improper{}) {
				summarize(cmd, "%s: %s", phrase.Counted(report.Records, "puzzle"), describeImproper(report.Improper))
			}
		},
	}
	return puzzleFilter(cmd, func(w io.Writer, in collection.Input) (_ collection.Tally, err error) {
		report, err = collection.Solve(cmd.Context(), w, in)
		return report.Tally, err
	})
}

func describeImproper(count collection.Improper) string {
	return humanize.Comma(count.Unsolvable) + " unsolvable, " + humanize.Comma(count.Ambiguous) + " ambiguous"
}
