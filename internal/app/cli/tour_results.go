package cli

import (
	"io"

	"github.com/spf13/cobra"

	"example.com/hapax/tour/results"
)

func tourResultsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "results FILE...",
		Short: "Turn the results of runs into a table",
		Long: `Write a row for each point's latest result: the axes, the fields of the command's
output, its status and its seconds. Give the files of all shards to join them.`,
		Example: `  hapax tour run x=1,2 --results squares.jsonl -- expr {x} '*' {x} && hapax tour results squares.jsonl --format md`,
		Args:    cobra.MinimumNArgs(1),
	}
	format := cmd.Flags().String("format", string(results.CSV), "write in `FORMAT`: csv, sheet (CSV for spreadsheets), md or jsonl")
	addOutputFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		table, err := results.Open(cmd.Context(), files...)
		if err != nil {
			return err
		}
		if table.Len() == 0 {
			summarize(cmd, "there are no results yet")
		}
		return writeOutput(cmd, func(w io.Writer) error { return table.Write(w, results.Format(*format)) })
	}
	return cmd
}
