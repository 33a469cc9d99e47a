package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"example.com/hapax/cse"
)

func cseCountCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "count [FILE]",
		Short: "Print the number of operations in formulas, as they are written",
		Long: `Print the number of operations in formula text or a source file, as it is written.

Each + - * / is one. An integer power is its binary chain of multiplications, and
a negative one adds a division. A call, any other power, a comparison and a
conditional are one each. A sign is free, as is a factor of 1 or -1, and the
numbers in one product fold to one.`,
		Example: `  hapax cse count pendulum.txt
  hapax cse optimize pendulum.txt | hapax cse count --json`,
		Args: cobra.MaximumNArgs(1),
	}
	addOutputFlag(cmd)
	flags, asJSON := addFormulaFlags(cmd), addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		in, err := flags.read(cmd, inputNames(args)[0])
		if err != nil {
			return err
		}
		counts, err := cse.Count(cmd.Context(), in)
		if err != nil {
			return err
		}
		return writeOutput(cmd, func(w io.Writer) error {
			if *asJSON {
				return writeJSON(w, countsReport{counts.Total(), counts})
			}
			_, err := fmt.Fprintln(w, counts.Total())
			return err
		})
	}
	return cmd
}
