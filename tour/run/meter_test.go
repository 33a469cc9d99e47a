package run

import (
	"slices"
	"testing"
	"time"

	"example.com/hapax/tour"
)

func TestTimeLeftForeseesRareChanges(t *testing.T) {
	sweep, err := tour.Parse("temp=1:3:1", "gain=1:10:1")
	if err != nil {
		t.Fatal(err)
	}
	plan, err := sweep.Plan(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	commands, err := newScript(Job{Command: []string{"measure"}, Setters: []Setter{{Axis: "temp", Command: "heat"}}}, plan)
	if err != nil {
		t.Fatal(err)
	}
	m := newMeter(commands, plan, plan)
	left := 3*time.Hour + 30*time.Second
	for step := range commands.steps(plan) {
		heating := time.Duration(len(step.setters)) * time.Hour
		m.countMoves(step, []time.Duration{heating, 0})
		m.countPoint(time.Second, false)
		if left -= heating + time.Second; m.progress().TimeLeft != left {
			t.Fatalf("after %d points %v is left, not %v", m.Ran, left, m.progress().TimeLeft)
		}
	}
	if got, want := m.summary(&history{}).Changes, []Change{{"temp", time.Hour}, {"gain", 0}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
