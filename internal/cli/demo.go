package cli

import "github.com/spf13/cobra"

func demoCommand() *cobra.Command {
	return group("demo", "Run each tool on a built-in example")
}
