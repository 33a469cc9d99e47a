package cli

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"example.com/hapax/internal/base/stream"
	"example.com/hapax/sudoku/collection"
)

func sudokuConvertCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "convert [FILE]...",
		Short: "Write puzzles in another format",
		Long: `Write the puzzles of any readable file in one of these formats:

  line   81 cells a line, with '.' for a blank
  grid   each puzzle drawn in a frame
  csv    a "puzzle" column, then the input's other columns or keys
  jsonl  an object a line: "puzzle", then the input's other columns or keys`,
		Example: `  hapax sudoku convert --to grid puzzles.txt
  hapax sudoku convert --to jsonl bank.csv -o bank.jsonl.gz`,
		Annotations: map[string]string{writesPuzzles: "yes"},
	}
	to := cmd.Flags().String("to", "", "the `FORMAT`: line, grid, csv or jsonl (default: line, unless -o ends in .csv or .jsonl)")
	return puzzleFilter(cmd, func(w io.Writer, in collection.Input) (collection.Tally, error) {
		byExtension := map[string]collection.Format{".csv": collection.CSV, ".jsonl": collection.JSONL}
		format := cmp.Or(collection.Format(*to), byExtension[stream.Extension(cmd.Flag("output").Value.String())], collection.Lines)
		return collection.Convert(cmd.Context(), w, in, format)
	})
}
