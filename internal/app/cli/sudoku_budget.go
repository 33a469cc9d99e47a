package cli

import (
	"errors"
	"math"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"example.com/hapax/sudoku/collection"
)

// addBudgetFlags adds the flags of commands that hold a whole collection.
func addBudgetFlags(cmd *cobra.Command, budget *collection.Budget) {
	cmd.Flags().Func("memory", "use a temporary file past this `SIZE`, such as 500MB or 2GiB (default: half of what is free)", func(text string) error {
		size, err := humanize.ParseBytes(text)
		if err != nil || size < 1000 || size > math.MaxInt64 {
			return errors.New("expected a size with its unit, such as 500MB or 2GiB")
		}
		budget.Memory = int64(size)
		return nil
	})
	cmd.Flags().StringVar(&budget.TempDir, "temp-dir", "", "put the temporary file in this `FOLDER` (default: the system's)")
	cmd.PreRun = func(*cobra.Command, []string) { collectOften() }
}

func summarizeSpill(cmd *cobra.Command, bytes int64) {
	if bytes > 0 {
		summarize(cmd, "spilled %s to disk", humanize.Bytes(uint64(bytes)))
	}
}
