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
	protocol
	t       *rapid.T
	job     run.Job
	columns []string
	at      []int   // where the rig stands, by notch; -1 if that is unknown
	heading []int   // the sign of each axis's latest move; 0 if that is unknown
	passed  []visit // the points that have succeeded
	failing map[string]int
}

func newBench(t *rapid.T, p protocol, plan *tour.Plan, results string) *bench {
	os.Remove(results)
	b := &bench{protocol: p, t: t, job: run.Job{Command: []string{"measure"}, Results: results}, columns: columnNames(plan), failing: map[string]int{}}
	for _, name := range b.columns {
		b.job.Command = append(b.job.Command, "{"+name+"}")
	}
	for i, name := range p.names() {
		b.job.Setters = append(b.job.Setters, run.Setter{Axis: name, Command: "set " + name + " {" + name + "}"})
		b.at, b.heading = append(b.at, p.axes[i].start), append(b.heading, 0)
	}
	return b
}

// carryOut obeys some commands, and checks each move against the rules.
func (b *bench) carryOut(commands []string, mayFail bool) {
	underWay := false
	for _, command := range commands {
		words := strings.Fields(command)
		if words[0] == "measure" {
			v := b.read(b.columns, words[1:])
			if !slices.Equal(v.point, b.at) || !b.approachedRightly(v) {
				b.t.Fatalf("%s, with the rig at %v and heading %v, in %q", command, b.row(b.at), b.heading, commands)
			}
			b.record(words[1:], mayFail && sometimes(b.t, "fails"))
			underWay = true
			continue
		}
		to, i := slices.Clone(b.at), slices.Index(b.names(), words[1])
		to[i] = slices.Index(b.axes[i].values, must(strconv.ParseFloat(words[2], 64)))
		// A matrix is about the changes that are planned, and a stop may leave the rig anywhere.
		if _, allowed := b.step(b.at, to, !underWay); !allowed && (underWay || b.axes[i].matrix == nil) {
			b.t.Fatalf("%s breaks a rule, from %v, in %q", command, b.at, commands)
		}
		if b.at[i] >= 0 && to[i] != b.at[i] {
			b.heading[i] = min(max(to[i]-b.at[i], -1), 1)
		}
		b.at = to
	}
}

// approachedRightly reports whether each axis that makes passes has come to a visit
// in its direction, unless that is the first of its half of a line.
func (b *bench) approachedRightly(v visit) bool {
	all := b.visits()
	for i, direction := range b.direction {
		against, line := -1, b.line(i, all)
		if direction == tour.Down || v.back[i] {
			against = 1
		}
		earlier := func(w visit) bool {
			return w.setting(line) == v.setting(line) && w.back[i] == v.back[i] && b.phase(w, i) < b.phase(v, i)
		}
		if direction != "" && v.reference == 0 && (b.reference == nil || b.reference[i] != v.point[i]) && b.heading[i] == against && slices.ContainsFunc(all, earlier) {
			return false
		}
	}
	return true
}

func (b *bench) record(values []string, fails bool) {
	point, key := make(map[string]string), fmt.Sprint(values)
	for i, name := range b.columns {
		point[name] = values[i]
	}
	status, retry := 0, b.job.RetryFailed && b.failing[key] > 0
	if retry {
		b.failing[key]--
	}
	if fails {
		status, b.failing[key] = 1, b.failing[key]+1
	} else {
		b.passed = append(b.passed, b.read(b.columns, values))
	}
	file := must(os.OpenFile(b.job.Results, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666))
	defer file.Close()
	json.NewEncoder(file).Encode(map[string]any{"hapax": 1, "point": point, "status": status, "retry": retry, "command": b.job.Command})
}

func (b *bench) commands(plan *tour.Plan) []string {
	var script strings.Builder
	if err := b.job.DryRun(b.t.Context(), plan, &script); err != nil && strings.Contains(err.Error(), "an empty cell of") {
		b.t.Skip()
	} else if err != nil {
		b.t.Fatal(err)
	}
	return slices.Collect(strings.Lines(script.String()))
}

// stopAnywhere carries out the first few of the commands that are left.
func (b *bench) stopAnywhere(plan *tour.Plan, mayFail bool) {
	commands := b.commands(plan)
	b.carryOut(commands[:rapid.IntRange(0, len(commands)).Draw(b.t, "stop")], mayFail)
}

// drawRunnable returns a sweep that can be planned, with or without rules that shape its order.
func drawRunnable(t *rapid.T) (*tour.Sweep, protocol, *tour.Plan) {
	var sweep *tour.Sweep
	var p protocol
	if rapid.Bool().Draw(t, "ruled") {
		sweep, p = drawProtocol(t)
	} else {
		sweep, p.rig = drawSweep(t)
	}
	if len(p.visits()) > 64 {
		t.Skip()
	}
	plan, err := sweep.Plan(t.Context())
	if err != nil {
		t.Skip()
	}
	return sweep, p, plan
}

func TestASweepStoppedAnywhereResumesWithEachPointOnceAndEveryRule(t *testing.T) {
	results := filepath.Join(t.TempDir(), "r.jsonl")
	rapid.Check(t, func(t *rapid.T) {
		sweep, p, plan := drawRunnable(t)
		b := newBench(t, p, plan, results)
		for range rapid.IntRange(1, 4).Draw(t, "stops") {
			b.stopAnywhere(plan, true)
			b.job.RetryFailed = rapid.Bool().Draw(t, "retry")
			// A user who gives a start keeps it true.
			for i, name := range p.names() {
				if p.axes[i].start >= 0 {
					sweep.Start[name] = text(p.axes[i].values[b.at[i]])
				}
			}
			var err error
			if plan, err = sweep.Plan(t.Context()); err != nil {
				t.Skip()
			}
		}
		b.job.RetryFailed = true
		b.carryOut(b.commands(plan), false)
		if inAnyOrder(withoutReferences(b.passed)) != inAnyOrder(p.visits()) {
			t.Fatalf("measured %v, want %v", b.passed, p.visits())
		}
	})
}

func TestAResumedSweepWithRulesKeepsItsOrder(t *testing.T) {
	results := filepath.Join(t.TempDir(), "r.jsonl")
	rapid.Check(t, func(t *rapid.T) {
		sweep, p, plan := drawRunnable(t)
		if len(sweep.Nest)+len(sweep.Direction)+len(sweep.Shuffle)+sweep.Repeat+len(sweep.Reference) == 0 {
			t.Skip()
		}
		b := newBench(t, p, plan, results)
		b.stopAnywhere(plan, false)
		// The start is left as it was, so nothing is known of where the rig stands.
		b.at, b.heading = slices.Repeat([]int{-1}, len(b.at)), make([]int, len(b.at))
		b.carryOut(b.commands(plan), false)
		if fmt.Sprint(b.passed) != fmt.Sprint(p.planned(plan)) {
			t.Fatalf("measured %v, want %v", b.passed, p.planned(plan))
		}
	})
}
