package cli

import (
	"io"

	"github.com/spf13/cobra"

	"example.com/hapax/internal/base/stream"
)

func contestCommand() *cobra.Command {
	return group("contest", "Solve the three contest problems, in their judges' formats",
		contestHyperclockCommand(),
		contestSudokuCommand(),
		contestCSECommand(),
	)
}

// judged completes a command that reads a judge's input and writes its output.
func judged(cmd *cobra.Command, solve func(*stream.Input, io.Writer) error) *cobra.Command {
	addOutputFlag(cmd)
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		in, err := stream.Open(cmd.Context(), inputNames(args)[0])
		if err != nil {
			return err
		}
		defer in.Close()
		return writeOutput(cmd, func(w io.Writer) error { return solve(in, w) })
	}
	return cmd
}
