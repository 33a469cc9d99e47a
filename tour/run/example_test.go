package run_test

import (
	"context"
	"log"
	"os"

	"example.com/hapax/tour"
	"example.com/hapax/tour/run"
)

func ExampleJob_DryRun() {
	ctx := context.Background()
	sweep, err := tour.Parse("temp=20,30", "filter=deep red,green")
	if err != nil {
		log.Fatal(err)
	}
	plan, err := sweep.Plan(ctx)
	if err != nil {
		log.Fatal(err)
	}
	job := run.Job{
		Command: []string{"measure", "{filter}"},
		Setters: []run.Setter{{Axis: "temp", Command: "oven --celsius={temp}"}},
		Finally: "oven --off",
		Results: "oven.jsonl",
	}
	// job.Run(ctx, plan) would carry these out.
	if err := job.DryRun(ctx, plan, os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// oven --celsius=20
	// measure 'deep red'
	// measure green
	// oven --celsius=30
	// measure green
	// measure 'deep red'
	// oven --off
}
