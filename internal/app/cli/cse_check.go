package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"example.com/hapax/cse"
	"example.com/hapax/internal/base/stream"
)

func cseCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check A B",
		Short: "Say whether two files compute the same results",
		Long: `Say whether two files compute the same results. Each is formula text or a source
file, and results and inputs are matched by name. Float literals may differ in
their last digits. If a result differs, it is named with a point that shows it,
and the exit status is 1.`,
		Example: `  hapax cse optimize pendulum.txt -o small.txt
  hapax cse check pendulum.txt small.txt`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return fmt.Errorf("expected two files, found %d; see '%s --help'", len(args), cmd.CommandPath())
			}
			if args[0] == stream.Standard && args[1] == stream.Standard {
				return errors.New("standard input can be read only once")
			}
			return nil
		},
	}
	addOutputFlag(cmd)
	flags, asJSON := addFormulaFlags(cmd), addJSONFlag(cmd)
	cmd.Flags().Lookup("from").Usage += "; A,B gives one for each"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var inputs [2]cse.Input
		for i, name := range args {
			var err error
			if inputs[i], err = flags.read(cmd, name); err != nil {
				return err
			}
		}
		if a, b, each := strings.Cut(flags.syntax, ","); each {
			inputs[0].Syntax, inputs[1].Syntax = cse.Language(a), cse.Language(b)
		}
		comparison, err := cse.Check(cmd.Context(), inputs[0], inputs[1])
		if err != nil {
			return err
		}
		err = writeOutput(cmd, func(w io.Writer) error {
			if *asJSON {
				return writeJSON(w, comparison)
			}
			_, err := fmt.Fprintln(w, describeCheck(comparison))
			return err
		})
		if err == nil && !comparison.Same {
			return errNo
		}
		return err
	}
	return cmd
}

func describeCheck(c cse.Comparison) string {
	switch {
	case c.Exact:
		return "same: the results are equal in exact arithmetic"
	case c.Same:
		return "same: the results agree up to rounding"
	}
	return "different: " + c.Reason
}
