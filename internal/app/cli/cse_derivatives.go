package cli

import (
	"github.com/spf13/cobra"

	"example.com/hapax/cse"
)

// addDerivativeFlags adds the flags that ask for derivatives as further results.
func addDerivativeFlags(cmd *cobra.Command, options *cse.Options) {
	names := func(list *[]string) func(string) error {
		return func(text string) error {
			*list = append(*list, splitNames(text)...)
			return nil
		}
	}
	flags := cmd.Flags()
	flags.Func("jacobian", "add dy_dx for each result y and each of these inputs, as `a,b` or globs", names(&options.Jacobian))
	flags.Func("hessian", "add d2y_da_db for each result y and each pair of these inputs, as `a,b` or globs", names(&options.Hessian))
	flags.BoolVar(&options.Sparse, "sparse", false, "leave out the derivatives that are always zero")
}
