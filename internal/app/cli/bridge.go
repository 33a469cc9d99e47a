package cli

import (
	"os"

	"github.com/spf13/cobra"

	"example.com/hapax/internal/app/bridge"
	"example.com/hapax/internal/base/stream"
)

func bridgeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "bridge",
		Short:   "Answer the Python package's requests",
		Long:    "Answer the Python package's requests on standard input and output.\nThe package starts this command itself, and the protocol is private.",
		Example: "  hapax bridge",
		Hidden:  true,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			stream.WidenPipe(os.Stdin)
			stream.WidenPipe(os.Stdout)
			return bridge.Serve(cmd.Context(), os.Stdin, os.Stdout)
		},
	}
}
