package cli

import (
	"io"

	"github.com/spf13/cobra"

	"example.com/hapax/internal/app/contest"
	"example.com/hapax/internal/base/stream"
)

func contestCSECommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cse [FILE]",
		Short: "Common Subexpression Elimination (NWERC 2009): number the repeated subtrees",
		Long: `The input has the number of trees, and then a tree a line: f or f(E,E), with
names of one to four small letters. The output has each tree with its written
nodes numbered from 1, and every repeated subtree replaced by its number.`,
		Example: "  hapax contest cse contest-cse.in",
	}
	return judged(cmd, func(in *stream.Input, w io.Writer) error { return contest.CSE(cmd.Context(), in.Name, in, w) })
}
