package cli

import "github.com/spf13/cobra"

func sudokuCommand() *cobra.Command {
	return group("sudoku", "Find disguised copies of puzzles, and audit and clean collections",
		sudokuAuditCommand(),
		sudokuCanonCommand(),
		sudokuCompareCommand(),
		sudokuConvertCommand(),
		sudokuDedupeCommand(),
		sudokuShuffleCommand(),
		sudokuSolveCommand(),
		sudokuSplitCommand(),
		sudokuSymmetriesCommand(),
	)
}
