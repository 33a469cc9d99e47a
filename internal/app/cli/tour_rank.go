package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

func tourRankCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rank SWEEP --at POINT",
		Short: "Print a point's place in the planned order",
		Long: `Print a point's place in the planned order, counted from 0, as "plan --from"
takes it. The exit status is 1 if the sweep leaves that point out.` + sweepHelp,
		Example: `  hapax tour rank temp=20:80:10 filter=red,green --at temp=30,filter=red`,
	}
	at := cmd.Flags().StringArray("at", nil, "the point, as `AXIS=VALUE,...`")
	cmd.MarkFlagRequired("at")
	sweep := addSweepFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, axes []string) error {
		plan, err := sweep.plan(cmd, axes)
		if err != nil {
			return err
		}
		typed := strings.Join(*at, ",")
		point, err := plan.ParsePoint(typed)
		if err != nil {
			return err
		}
		rank, found := plan.Rank(point)
		if !found {
			summarize(cmd, "%s is not a point of the sweep", typed)
			return errNo
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), rank)
		return err
	}
	return cmd
}
