package cli

import (
	"io"

	"github.com/spf13/cobra"

	"example.com/hapax/tour/plot"
)

func tourPlotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plot SWEEP [--order FILE] -o FILE.svg",
		Short: "Draw the planned order, or your own",
		Long: `Draw the planned order, or your own, as an SVG picture: the path for two axes,
and otherwise each axis's value against the step.` + sweepHelp,
		Example: `  hapax tour plot x=0:4:1 y=0:3:1 --closed -o path.svg
  hapax tour plot firmware=a,b,c temp=20:80:10 gain=1,2,5 --cost firmware=100 -o steps.svg`,
	}
	sweep := addSweepFlags(cmd)
	orderFile := addOrderFlag(cmd)
	addOutputFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, axes []string) error {
		plan, mismatch, err := sweep.planOrFollow(cmd, axes, *orderFile)
		if err != nil {
			return err
		}
		if mismatch != nil && !mismatch.None() {
			summarize(cmd, "the order has missing, repeated or foreign points; 'hapax tour score' names them")
		}
		return writeOutput(cmd, func(w io.Writer) error { return plot.SVG(cmd.Context(), w, plan) })
	}
	return cmd
}
