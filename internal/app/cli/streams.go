package cli

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"example.com/hapax/internal/base/stream"
)

// inputNames returns the files named, or else standard input.
func inputNames(args []string) []string {
	if len(args) == 0 {
		return []string{stream.Standard}
	}
	return args
}

func addOutputFlag(cmd *cobra.Command) {
	cmd.Flags().StringP("output", "o", stream.Standard, "write to `FILE`, replacing it only when the result is complete")
}

// writeOutput gives write the destination that -o names.
func writeOutput(cmd *cobra.Command, write func(io.Writer) error) error {
	name, err := cmd.Flags().GetString("output")
	if err != nil {
		return err
	}
	return writeFile(cmd, name, write)
}

// writeFile replaces the named file with what write gives, if that succeeds.
func writeFile(cmd *cobra.Command, name string, write func(io.Writer) error) error {
	out, err := stream.Create(cmd.Context(), name)
	if err != nil {
		return err
	}
	defer out.Discard()
	if err := write(out); err != nil {
		return err
	}
	return stream.Commit(out)
}

func addJSONFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "report as JSON")
}

func writeJSON(w io.Writer, report any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}

// summarize prints a line for the user, apart from the results.
func summarize(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintf(cmd.ErrOrStderr(), format+"\n", args...)
}
