package optimize

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// As written, these sums are exactly zero where a equals b. They are too long for
// the rules, and the other results tempt the search to part their pairs of terms.
func TestStressKeepsLongSumsThatCancel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 100 {
		var pairs, withA, withB []string
		for _, i := range random.Perm(9)[:5] {
			factors := "*" + "cdk"[i/3:][:1] + "*" + "cdk"[i%3:][:1]
			pairs, withA, withB = append(pairs, "a"+factors+" - b"+factors), append(withA, "a"+factors), append(withB, "b"+factors)
		}
		text := "y = log(" + strings.Join(pairs, " + ") + " + e); u = " + strings.Join(withA, " + ") + "; v = " + strings.Join(withB[:3], " + ")
		g, before, after := optimised(t, text+gain, Options{})
		if g.Count(after).Total() >= g.Count(before).Total() {
			t.Errorf("trial %d: nothing was saved", trial)
		}
		for range 20 {
			common := 0.1 + random.Float64()
			at := point{"a": common, "b": common, "c": random.Float64(), "d": random.Float64(), "k": random.Float64(), "e": 1e-30}
			if got := evaluate(g, after[:1], at)[0]; !(math.Abs(got-math.Log(1e-30)) < 1e-9) {
				t.Fatalf("%s\ny is %g at %s", text, got, describe(at))
			}
		}
	}
}
