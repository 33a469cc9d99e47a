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
		Example: `  hapax sudoku solve puzzles.txt
  hapax sudoku solve --keep bank.csv -o bank.csv
  hapax sudoku solve --count 1000 puzzles.txt`,
		PostRun: func(cmd *cobra.Command, _ []string) {
			if report.Improper != (collection.Improper{}) {
				summarize(cmd, "%s: %s", phrase.Counted(report.Records, "puzzle"), describeImproper(report.Improper))
			}
		},
	}
	limit := cmd.Flags().Int("count", 0, "give the number of solutions instead, up to `N`")
	addKeepFlag(cmd, "write each record, with its answer as one more column")
	return puzzleFilter(cmd, func(w io.Writer, in collection.Input, out collection.Output) (_ collection.Tally, err error) {
		question := collection.Solution()
		if cmd.Flags().Changed("count") {
			question = collection.SolutionCount(*limit)
		}
		report, err = collection.Answer(cmd.Context(), w, in, question, out)
		return report.Tally, err
	})
}

func describeImproper(count collection.Improper) string {
	return humanize.Comma(count.Unsolvable) + " unsolvable, " + humanize.Comma(count.Ambiguous) + " ambiguous"
}
