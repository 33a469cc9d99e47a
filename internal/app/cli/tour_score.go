package cli

import (
	"io"

	"github.com/spf13/cobra"

	"example.com/hapax/internal/app/sweeps"
)

func tourScoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "score SWEEP [--order FILE]",
		Short: "Price the planned order, or your own, against a lower bound",
		Long: `Price the planned order, or your own, against a true lower bound and against
plain nested loops. A list of points is also priced in its own order. The exit
status is 1 if your order misses or repeats a point, has a foreign one, or breaks
a rule such as --strict, --nest or --direction.` + sweepHelp,
		Example: `  hapax tour score firmware=a,b,c,d 5 6 --cost firmware=100
  hapax tour score -f lab.yaml --json
  hapax tour score --points wells.csv --carry sample --rate x=1 --rate y=1 --order wells.csv`,
	}
	sweep := addSweepFlags(cmd)
	orderFile := addOrderFlag(cmd)
	shard := addShardFlag(cmd)
	asJSON := addJSONFlag(cmd)
	addOutputFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, axes []string) error {
		plan, mismatch, err := sweep.planOrFollow(cmd, axes, *orderFile)
		if err != nil {
			return err
		}
		if plan, err = shard.Cut(plan); err != nil {
			return err
		}
		stop := showBusy("bounding")
		score, err := plan.Score(cmd.Context())
		if stop(); err != nil {
			return err
		}
		report := sweeps.ScoreReport{Score: score, Mismatch: mismatch}
		err = writeOutput(cmd, func(w io.Writer) error {
			if *asJSON {
				return writeJSON(w, report)
			}
			return report.Write(w, plan.Columns())
		})
		if err == nil && !report.Sound() {
			return errNo
		}
		return err
	}
	return cmd
}
