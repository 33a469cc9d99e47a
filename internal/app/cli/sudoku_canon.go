package cli

import (
	"io"

	"github.com/spf13/cobra"

	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/collection"
)

func sudokuCanonCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "canon [FILE]...",
		Short: "Print each puzzle's canonical form",
		Long: `Print each puzzle's canonical form, which is the same for all its disguises.
A blank sorts before every digit. The forms are:

  minlex    the smallest equivalent, read row by row
  pattern   the smallest arrangement of clue cells, then the smallest digits
  solution  the smallest equivalent whose solution is in minlex form; a puzzle
            without exactly one solution is a bad record`,
		Example: `  hapax sudoku canon puzzles.txt
  hapax sudoku canon --form solution bank.csv -o forms.txt`,
		Annotations: map[string]string{writesPuzzles: "yes"},
	}
	name := cmd.Flags().String("form", "minlex", "the `FORM`: minlex, pattern or solution")
	addKeepFlag(cmd, "write each record, with its form as one more column")
	return puzzleFilter(cmd, func(w io.Writer, in collection.Input, out collection.Output) (collection.Tally, error) {
		var form sudoku.Form
		if err := form.UnmarshalText([]byte(*name)); err != nil {
			return collection.Tally{}, err
		}
		report, err := collection.Answer(cmd.Context(), w, in, collection.CanonicalForm(form), out)
		return report.Tally, err
	})
}
