package cli

import (
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"example.com/hapax/internal/base/phrase"
	"example.com/hapax/internal/base/stream"
	"example.com/hapax/sudoku/collection"
)

func sudokuDedupeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dedupe [FILE]...",
		Short: "Drop the copies of puzzles, however they are disguised",
		Long: `Keep the first of each class of equivalent puzzles, in input order. Records pass
through untouched, with their columns, titles and header.

--against is for stopping leaks: it drops every puzzle that is equivalent to one
in that file, or whose solution is.`,
		Example: `  hapax sudoku dedupe bank.csv -o clean.csv
  hapax sudoku dedupe --by solution puzzles.txt
  hapax sudoku dedupe --against test.csv train.csv -o train-clean.csv`,
	}
	var options collection.DedupeOptions
	by := cmd.Flags().String("by", "puzzle", "keep one record for each `CLASS`: puzzle or solution")
	against := cmd.Flags().StringArray("against", nil, "also drop what would leak from this `FILE` or folder (repeatable)")
	addBudgetFlags(cmd, &options.Budget)
	addOutputFlag(cmd)
	flags := addPuzzleFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if options.To, err = formatOf(cmd.Flag("output").Value.String()); err != nil {
			return err
		}
		if options.BySolution = *by == "solution"; !options.BySolution && *by != "puzzle" {
			return fmt.Errorf("--by must be puzzle or solution, not %q", *by)
		}
		options.Against = flags.input(*against...)
		in := flags.input(inputNames(args)...)
		stream.AllowReplacing(cmd.Context(), inputNames(args)...)
		var report collection.DedupeReport
		err = flags.writeOutput(cmd, func(w io.Writer) (err error) {
			report, err = collection.Dedupe(cmd.Context(), w, in, options)
			return err
		})
		if err != nil {
			return err
		}
		summarizeTally(cmd, report.Against, report.Tally)
		summarizeSpill(cmd, report.SpilledBytes)
		dropped := phrase.Counted(report.Copies, "copy")
		if len(*against) > 0 {
			dropped += " and " + phrase.Counted(report.Leaked, "leak")
		}
		summarize(cmd, "kept %s of %s; dropped %s", humanize.Comma(report.Kept), phrase.Counted(report.Records, "puzzle"), dropped)
		return nil
	}
	return cmd
}
