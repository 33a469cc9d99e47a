package cli

import (
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"example.com/hapax/sudoku/collection"
)

// addBudgetFlags adds the flags of commands that hold a whole collection.
func addBudgetFlags(cmd *cobra.Command, budget *collection.Budget) {
	cmd.Flags().Func("memory", "use a temporary file past this `SIZE`, such as 500MB or 2GiB (default: half of what is free)", func(text string) (err error) {
		budget.Memory, err = collection.ParseMemory(text)
		return err
	})
	cmd.Flags().StringVar(&budget.TempDir, "temp-dir", "", "put the temporary file in this `FOLDER` (default: the system's)")
	cmd.PreRun = func(*cobra.Command, []string) { collectOften() }
}

func summarizeSpill(cmd *cobra.Command, bytes int64) {
	if bytes > 0 {
		summarize(cmd, "spilled %s to disk", humanize.Bytes(uint64(bytes)))
	}
}
