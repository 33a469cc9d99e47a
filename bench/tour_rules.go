package main

import (
	"fmt"
	"strings"
)

func init() { suites = append(suites, tourRulesSuite) }

func tourRulesSuite(b *bench) {
	b.job("tour plan, ten million points under rules", func() {
		for _, flags := range []string{
			"--nest a7,a1 --direction a2=both,a3=down --repeat 2",
			"--shuffle a6,a7",
			"--shuffle a1,a2,a3,a4,a5,a6,a7",
			"--reference a1=0,a2=0,a3=0,a4=0,a5=0,a6=0,a7=0 --every 10",
		} {
			plan := b.tourPlan(gridAxes(7, 10), strings.Fields(flags+" --count 10000000")...)
			plan.memory = true
			took := b.race(plan)[0]
			b.report(row{variant: flags, ours: seconds(took.cpu), note: "peak memory " + megabytes(took.peakBytes)})
		}
	})
	b.job("tour plan, z-stacks at 1,000 positions", func() {
		set := b.randomSet("positions", 1000, []int{100_000, 100_000}, "z=0:19:1 channel=a,b,c --direction z=up --distance a,b --rate a=1,b=1")
		order := b.scratch("stacks.csv")
		took := b.race(b.onSet(set, "plan", "-o", order))[0]
		cost, bound, _ := b.scoreOrder(set, order)
		b.report(row{ours: seconds(took.cpu), note: fmt.Sprintf("60,000 points, %.1f%% above the bound", 100*(cost/bound-1))})
	})
}
