package cli

import "github.com/spf13/cobra"

func cseCommand() *cobra.Command {
	return group("cse", "Turn huge formulas into small, fast, verified code")
}
