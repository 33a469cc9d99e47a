package cli

import "github.com/spf13/cobra"

func contestCommand() *cobra.Command {
	return group("contest", "Solve the three contest problems, in their judges' formats",
		contestHyperclockCommand(),
		contestSudokuCommand(),
		contestCSECommand(),
	)
}
