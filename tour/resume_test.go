package tour_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/hapax/tour"
	"example.com/hapax/tour/run"
)

// A bench carries out the commands of dry runs on an imagined rig, and keeps a
// results file as a real run would.
type bench struct {
	rig
	t       *rapid.T
	job     run.Job
	at      []int   // where the rig stands, by notch; -1 if that is unknown
	passed  [][]int // the points that have succeeded
	failing map[string]int
}

// carryOut obeys some commands, and checks each move against the rules.
func (b *bench) carryOut(commands []string, mayFail bool) {
	underWay := false
	for _, command := range commands {
		words := strings.Fields(command)
		if words[0] == "measure" {
			if !slices.Equal(words[1:], b.row(b.at)) {
				b.t.Fatalf("%s, with the rig at %v", command, b.row(b.at))
			}
			b.record(words[1:], mayFail && sometimes(b.t, "fails"))
			underWay = true
			continue
		}
		to, i := slices.Clone(b.at), slices.Index(b.names(), words[1])
		to[i] = slices.Index(b.axes[i].values, must(strconv.ParseFloat(words[2], 64)))
		if _, allowed := b.step(b.at, to, !underWay); !allowed {
			b.t.Fatalf("%s breaks a rule, from %v, in %q", command, b.at, commands)
		}
		b.at = to
	}
}

func (b *bench) record(values []string, fails bool) {
	point, key := make(map[string]string), fmt.Sprint(values)
	for i, name := range b.names() {
		point[name] = values[i]
	}
	status, retry := 0, b.job.RetryFailed && b.failing[key] > 0
	if retry {
		b.failing[key]--
	}
	if fails {
		status, b.failing[key] = 1, b.failing[key]+1
	} else {
		b.passed = append(b.passed, slices.Clone(b.at))
	}
	file := must(os.OpenFile(b.job.Results, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666))
	defer file.Close()
	json.NewEncoder(file).Encode(map[string]any{"hapax": 1, "point": point, "status": status, "retry": retry, "command": b.job.Command})
}

func (b *bench) commands(plan *tour.Plan) []string {
	var script strings.Builder
	if err := b.job.DryRun(b.t.Context(), plan, &script); err != nil {
		b.t.Fatal(err)
	}
	return slices.Collect(strings.Lines(script.String()))
}

func TestASweepStoppedAnywhereResumesWithEachPointOnceAndEveryRule(t *testing.T) {
	results := filepath.Join(t.TempDir(), "r.jsonl")
	rapid.Check(t, func(t *rapid.T) {
		os.Remove(results)
		sweep, r := drawSweep(t)
		plan, err := sweep.Plan(t.Context())
		if err != nil {
			t.Skip()
		}
		b := &bench{rig: r, t: t, job: run.Job{Command: []string{"measure"}, Results: results}, failing: map[string]int{}}
		for i, name := range r.names() {
			b.job.Command = append(b.job.Command, "{"+name+"}")
			b.job.Setters = append(b.job.Setters, run.Setter{Axis: name, Command: "set " + name + " {" + name + "}"})
			b.at = append(b.at, r.axes[i].start)
		}
		for range rapid.IntRange(1, 4).Draw(t, "stops") {
			commands := b.commands(plan)
			b.carryOut(commands[:rapid.IntRange(0, len(commands)).Draw(t, "stop")], true)
			b.job.RetryFailed = rapid.Bool().Draw(t, "retry")
			// A user who gives a start keeps it true.
			for i, name := range r.names() {
				if r.axes[i].start >= 0 {
					sweep.Start[name] = text(r.axes[i].values[b.at[i]])
				}
			}
			if plan, err = sweep.Plan(t.Context()); err != nil {
				t.Skip()
			}
		}
		b.job.RetryFailed = true
		b.carryOut(b.commands(plan), false)
		if sorted(b.passed) != sorted(r.points) {
			t.Fatalf("measured %v, want %v", b.passed, r.points)
		}
	})
}
