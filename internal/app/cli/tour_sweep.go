package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/hapax/tour/sweepfile"

	"github.com/spf13/cobra"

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
	sweep, err := tour.Parse(axes...)
	if err != nil {
		return nil, err
	}
	if typed := sweep.Axes; f.file != "" {
		if sweep, err = sweepfile.Open(cmd.Context(), f.file); err != nil {
			return nil, err
		}
		sweep.Axes = append(sweep.Axes, typed...)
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
	return cmd.Flags().String("order", "", "take the order from a CSV or results `FILE`, in place of planning one")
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
	if len(sweep.Axes) == 0 && sweep.Points == nil && len(sweep.Changeover) == 0 {
		sweep.Points = rows // an order alone is its own sweep
	}
	return sweep.Follow(cmd.Context(), rows)
}

// shardFlag is the value of --shard. Its zero value is the whole plan.
type shardFlag struct{ index, count int }

func addShardFlag(cmd *cobra.Command) *shardFlag {
	shard := new(shardFlag)
	cmd.Flags().Var(shard, "shard", "take only part `I/N` of the plan, counted from 1")
	return shard
}

func (s *shardFlag) Type() string { return "shard" }

func (s *shardFlag) String() string {
	if s.count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.index, s.count)
}

func (s *shardFlag) Set(text string) error {
	index, count, _ := strings.Cut(text, "/")
	s.index, _ = strconv.Atoi(index)
	s.count, _ = strconv.Atoi(count)
	if s.index < 1 || s.index > s.count {
		return errors.New("expected I/N with I from 1 to N, such as 2/5")
	}
	return nil
}

func (s *shardFlag) cut(plan *tour.Plan) (*tour.Plan, error) {
	if s.count == 0 {
		return plan, nil
	}
	return plan.Shard(s.index, s.count)
}
