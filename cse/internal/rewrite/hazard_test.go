package rewrite_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"example.com/hapax/cse"
)

// hazardHeader is what the hazards include and the rewriter cannot see.
const hazardHeader = `#pragma once
#define report_to(x) ((x) = unseen)
#ifdef __cplusplus
template <class T> T Abs(T v) { return v < 0 ? -v : v; }
struct Gauss { int calls = 0; double operator()(int, int) { return ++calls; } };
#endif
`

// longFormula returns a polynomial in p0 to p3, multiplied out as an algebra
// system would leave it. It is near 1 for small values. Each term takes 5 operations.
func longFormula(terms int, times, suffix string, random *rand.Rand) string {
	var text strings.Builder
	text.WriteString("1.0" + suffix)
	for range terms {
		fmt.Fprintf(&text, " + 0.000%d%s", 1+random.IntN(9), suffix)
		for range 4 {
			fmt.Fprint(&text, times, "p", random.IntN(4))
		}
	}
	return text.String()
}

// hazardTrials returns the hazards that have one of the extensions, each in a short block and in a long one.
func hazardTrials(t *testing.T, extensions ...string) (trials []trial) {
	for _, c := range readTrials(t, "hazards.txtar") {
		times, suffix := "*", ""
		if path.Ext(c.name) == ".m" {
			times = ".*"
		} else if strings.Contains(c.text, "float pad") {
			suffix = "f"
		}
		if !slices.Contains(extensions, path.Ext(c.name)) {
			continue
		}
		for _, terms := range []int{1, 420} {
			pad := "pad = " + longFormula(terms, times, suffix, rand.New(rand.NewPCG(1, 0)))
			trials = append(trials, trial{
				name: fmt.Sprint(c.name, ", ", terms, " terms"), text: strings.ReplaceAll(c.text, "PAD", pad),
				tolerance: max(c.tolerance, 1e-12), isLong: terms > 1,
			})
		}
	}
	return trials
}

// mustStayWhole names the hazards in which unseen code may read the long formula's last digit.
var mustStayWhole = []string{"a comment goes on", "a macro from a header", "calls that count"}

// compareDefaults runs each program as it is, and rewritten with default
// settings. A short one must keep every bit, and a long one must gain.
// It returns how many blocks were regrouped.
func compareDefaults(t *testing.T, language cse.Language, execute executor, trials []trial) (regrouped int) {
	var originals, rewrites []string
	for _, c := range trials {
		result := optimize(t, cse.Input{Syntax: language, Text: []byte(c.text)}, "")
		originals, rewrites = append(originals, joinCalls(c.text)), append(rewrites, joinCalls(string(result.Text)))
		regrouped += result.Source.Regrouped
		mustGain := c.isLong && !c.isRandom && !slices.ContainsFunc(mustStayWhole, func(name string) bool { return strings.HasPrefix(c.name, name) })
		if mustGain && result.Before.Total()-result.After.Total() < 1500 {
			t.Errorf("%s: from %d operations to %d, with %+v", c.name, result.Before.Total(), result.After.Total(), result.Source.Left)
		}
	}
	want, got := execute(t, originals), execute(t, rewrites)
	for i, c := range trials {
		if !c.isLong {
			c.tolerance = 0
		}
		floor := 0.0 // the hazards' results are tiny on purpose, and the random ones' only by cancellation
		if c.isRandom {
			floor = 1
		}
		if !agree(got[i], want[i], c.tolerance, floor) {
			t.Errorf("%s: got\n%v, want\n%v, from\n%.6000s", c.name, got[i], want[i], rewrites[i])
		}
	}
	return regrouped
}

// joinCalls makes the calls that stood for those in another file reach their functions.
func joinCalls(text string) string { return strings.ReplaceAll(text, "_elsewhere(", "(") }

// separately runs the short hazards apart from the long, which define the same names.
func separately(t *testing.T, language cse.Language, execute executor, trials []trial) {
	var short, long []trial
	for _, c := range trials {
		if c.isLong {
			long = append(long, c)
		} else {
			short = append(short, c)
		}
	}
	compareDefaults(t, language, execute, short)
	compareDefaults(t, language, execute, long)
}

func TestDefaultsInC(t *testing.T) {
	t.Parallel()
	separately(t, cse.C, compiled("gcc", ".c", cHeaders, alsoOverlapping), append(hazardTrials(t, ".c"), hazardousTrials(randomC, "*")...))
}

func TestDefaultsInCPP(t *testing.T) {
	t.Parallel()
	separately(t, cse.CPP, compiled("g++", ".cpp", cHeaders, alsoOverlapping), hazardTrials(t, ".c", ".cpp"))
}

func TestDefaultsInMATLAB(t *testing.T) {
	t.Parallel()
	separately(t, cse.MATLAB, inOctave, append(hazardTrials(t, ".m"), hazardousTrials(randomMATLAB, ".*")...))
}

func TestLargeBlockWithASlightGainStays(t *testing.T) {
	var text strings.Builder
	text.WriteString("double f(const double *a, const double *b, double k) { return sin(k)*a[0]*2.5 + b[0]*a[0]*1.5 + b[0]*a[0]*k + b[0]*a[0]*3.5")
	for i := 1; i <= 600; i++ {
		fmt.Fprintf(&text, " + a[%d]*b[%[1]d]", i)
	}
	in := cse.Input{Syntax: cse.C, Text: []byte(text.String() + "; }\n")}
	if result := optimize(t, in, ""); string(result.Text) != string(in.Text) || !strings.Contains(fmt.Sprint(result.Source.Left), "spilled") {
		t.Errorf("by default it takes %d operations, with %+v", result.After.Total(), result.Source.Left)
	}
	if result := optimize(t, in, cse.Safe); result.After.Total() >= result.Before.Total() {
		t.Error("nothing is saved when regrouping is asked for")
	}
}
