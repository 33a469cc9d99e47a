package sweeps

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"example.com/hapax/internal/base/phrase"
	"example.com/hapax/tour/run"
)

// DescribeProgress returns, for example, "12/540, 1 failed, 1h20m5s left".
func DescribeProgress(p run.Progress) string {
	done := p.Earlier + p.Ran
	text := fmt.Sprintf("%d/%d", done, uint64(done)+uint64(p.Omitted)+uint64(p.Left))
	if p.Failed > 0 {
		text += fmt.Sprintf(", %d failed", p.Failed)
	}
	if p.Omitted > 0 {
		text += fmt.Sprintf(", %d not recorded", p.Omitted)
	}
	if p.TimeLeft > 0 {
		text += fmt.Sprintf(", %v left", p.TimeLeft.Round(time.Second))
	}
	return text
}

// A Spelling gives the options that a summary suggests, as its reader would type them.
type Spelling struct {
	RetryFailed string
	Costs       func(costs []string) string // each is as "temp=1.25s"
}

// Summarize returns the lines that end a run.
func Summarize(s *run.Summary, spelling Spelling) []string {
	counts := "ran " + phrase.Counted(s.Ran, "point")
	for _, part := range []struct {
		count int64
		what  string
	}{{s.Failed, "failed"}, {s.Omitted, "not recorded"}, {s.Earlier, "done earlier"}, {s.FailedEarlier, "failed earlier"}, {s.Left, "left"}} {
		if part.count > 0 {
			counts += fmt.Sprintf(", %s %s", humanize.Comma(part.count), part.what)
		}
	}
	if s.Failed+s.FailedEarlier > 0 {
		counts += "; " + spelling.RetryFailed + " runs failed points again"
	}
	lines := []string{counts}
	if s.FirstFailure != "" {
		lines = append(lines, "first failure: "+s.FirstFailure)
	}
	if s.Note != "" {
		lines = append(lines, s.Note)
	}
	if costs := measuredCosts(s.Changes); costs != nil {
		lines = append(lines, "measured: "+spelling.Costs(costs))
	}
	return lines
}

// measuredCosts returns a cost for each axis, as "temp=1.25s", unless all took no time.
func measuredCosts(changes []run.Change) (costs []string) {
	measured := false
	for _, change := range changes {
		unit := time.Microsecond
		for change.PerNotch >= 1000*unit {
			unit *= 10
		}
		costs = append(costs, change.Axis+"="+humanize.Ftoa(change.PerNotch.Round(unit).Seconds())+"s")
		measured = measured || change.PerNotch > 0
	}
	if !measured {
		return nil
	}
	return costs
}
