package cli

import (
	"github.com/spf13/cobra"

	"example.com/hapax/internal/app/sweeps"
	"example.com/hapax/tour"
)

// sweepHelp ends the long help of every command that takes a SWEEP.
const sweepHelp = `

A SWEEP is axes and options, or the same in a YAML file (-f). A CSV file of points
(--points) may stand beside the axes, or in their place. An axis is one of:
  temp=20:80:10      start, stop and step, in exact decimals
  V=lin:0:1:11       so many values, evenly spaced, both ends included
  f=log:1:1e5:26     likewise, in even ratios
  gain=1,2,5,10      numbers: neighbours in the list are one notch apart
  filter=red,green   words: any two are one notch apart
  12                 the values 0 to 11, named a1, a2, ... by position
A cost is a number or a duration such as 10m. An axis without one has cost 1.`

// sweepFlags holds the SWEEP flags until the file that they add to has been read.
type sweepFlags struct {
	file     string
	settings []struct{ option, value string }
}

func addSweepFlags(cmd *cobra.Command) *sweepFlags {
	f := new(sweepFlags)
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVarP(&f.file, "file", "f", "", "read the sweep from a YAML `FILE`; other flags add to it")
	for _, option := range tour.Options() {
		define := cmd.Flags().BoolFunc
		if option.Form != tour.Switch {
			define = cmd.Flags().Func
		}
		define(option.Name, option.Help, func(value string) error {
			f.settings = append(f.settings, struct{ option, value string }{option.Name, value})
			return nil
		})
	}
	return f
}

func (f *sweepFlags) sweep(cmd *cobra.Command, axes []string) (*tour.Sweep, error) {
	typed, err := tour.Parse(axes...)
	if err != nil {
		return nil, err
	}
	sweep, err := sweeps.New(cmd.Context(), f.file, typed.Axes)
	if err != nil {
		return nil, err
	}
	for _, setting := range f.settings {
		if err := sweep.Set(cmd.Context(), setting.option, setting.value); err != nil {
			return nil, err
		}
	}
	return sweep, nil
}

// pointsFile returns the name that --points gives, or "".
func (f *sweepFlags) pointsFile() string {
	for _, setting := range f.settings {
		if setting.option == "points" {
			return setting.value
		}
	}
	return ""
}

// plan returns the planned order of the sweep.
func (f *sweepFlags) plan(cmd *cobra.Command, axes []string) (*tour.Plan, error) {
	sweep, err := f.sweep(cmd, axes)
	if err != nil {
		return nil, err
	}
	stop := showBusy("planning")
	plan, err := sweep.Plan(cmd.Context())
	if stop(); err == nil && plan.Note() != "" {
		summarize(cmd, "%s", plan.Note())
	}
	return plan, err
}

// showBusy is showProgress for work of unknown length.
func showBusy(label string) (stop func()) {
	return showProgress(label, func() (done, total int64) { return 0, 0 })
}

func addOrderFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("order", "", "take the order from a table or results `FILE`, in place of planning one")
}

// planOrFollow returns the order in the named file, or else the planned one and a nil Mismatch.
func (f *sweepFlags) planOrFollow(cmd *cobra.Command, axes []string, orderFile string) (*tour.Plan, *tour.Mismatch, error) {
	if orderFile == "" {
		plan, err := f.plan(cmd, axes)
		return plan, nil, err
	}
	sweep, err := f.sweep(cmd, axes)
	if err != nil {
		return nil, nil, err
	}
	rows, err := tour.OpenTable(cmd.Context(), orderFile)
	if err != nil {
		return nil, nil, err
	}
	return sweeps.Follow(cmd.Context(), sweep, rows)
}

func addShardFlag(cmd *cobra.Command) *sweeps.Shard {
	shard := new(sweeps.Shard)
	cmd.Flags().TextVar(shard, "shard", sweeps.Shard{}, "take only part `I/N` of the plan, counted from 1")
	return shard
}
