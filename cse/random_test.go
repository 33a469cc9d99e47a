package cse

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/hapax/cse/internal/graph"
)

// A sample is an expression with its value at one point, worked out as it is
// made and so without the parser or the graph.
type sample struct {
	text  string
	value float64
}

// randomProgram returns formula text with many repeats, a point, and the results there.
func randomProgram(seed uint64, results int) (text string, point map[string]float64, want []float64) {
	random := rand.New(rand.NewPCG(seed, 0))
	point = map[string]float64{}
	var pool []sample
	for _, name := range []string{"a", "b", "c", "q2", "q10"} {
		point[name] = 4*random.Float64() - 2
		pool = append(pool, sample{name, point[name]})
	}
	constants := []sample{{"2", 2}, {"3", 3}, {"(1/3)", 1.0 / 3}, {"(-5/7)", -5.0 / 7}, {"0.1", 0.1}, {"1.2345678901234567", 1.2345678901234567}, {"pi", math.Pi}}
	pick := func() sample {
		for {
			if s := pool[random.IntN(len(pool))]; len(s.text) < 300 {
				return s
			}
		}
	}
	for len(want) < results {
		x, y, z := pick(), pick(), pick()
		if random.IntN(4) == 0 {
			y = constants[random.IntN(len(constants))]
		}
		s := combine(random.IntN(24), x, y, z)
		if math.IsNaN(s.value) || math.Abs(s.value) > 1e3 {
			continue
		}
		pool = append(pool, s)
		if random.IntN(6) == 0 {
			name := fmt.Sprint("y", len(want))
			text, want, pool = text+name+" = "+s.text+"\n", append(want, s.value), append(pool, sample{name, s.value})
		}
	}
	return text, point, want
}

func combine(choice int, x, y, z sample) sample {
	text := strings.NewReplacer("X", x.text, "Y", y.text, "Z", z.text).Replace
	a, b, c := x.value, y.value, z.value
	switch choice {
	case 0, 1:
		return sample{text("(X + Y)"), a + b}
	case 2, 3:
		return sample{text("(Y - X)"), b - a}
	case 4, 5:
		return sample{text("(X*Y)"), a * b}
	case 6, 7:
		return sample{text("(Y*X + X*Z)"), float64(b*a) + float64(a*c)}
	case 8:
		return sample{text("(X - Y*Z - Z)"), a - float64(b*c) - c}
	case 9:
		return sample{text("(Y/(1 + X**2))"), b / (1 + math.Pow(a, 2))}
	case 10:
		return sample{text("(-X)"), -a}
	case 11:
		return sample{text("(-X**3)"), -math.Pow(a, 3)}
	case 12:
		return sample{text("sin(X)"), math.Sin(a)}
	case 13:
		return sample{text("(cos(-X)**2 + Y*sin(X)**2)"), math.Pow(math.Cos(-a), 2) + float64(b*math.Pow(math.Sin(a), 2))}
	case 14:
		return sample{text("sqrt(2 + X*X)"), math.Sqrt(2 + float64(a*a))}
	case 15:
		return sample{text("((1 + Abs(X))**(-5/3))"), math.Pow(1+math.Abs(a), -5.0/3)}
	case 16:
		return sample{text("Max(X, Y)"), max(a, b)}
	case 17:
		return sample{text("tanh(X - Y)"), math.Tanh(a - b)}
	case 18, 19:
		return sample{text("Piecewise((log(X)*Y + log(X), X > 1/64), (Z, True))"), choose(a > 1.0/64, float64(math.Log(a)*b)+math.Log(a), c)}
	case 20:
		return sample{text("Piecewise((Y, (X < 1/64) | (sqrt(X) > 1.1)), (Z/sqrt(X), True))"), choose(a < 1.0/64 || math.Sqrt(a) > 1.1, b, c/math.Sqrt(a))}
	case 21:
		return sample{text("(-X*(Y*-Z))"), -a * (b * -c)}
	}
	return sample{text("(X*Y*Z)"), a * b * c}
}

func choose(condition bool, then, otherwise float64) float64 {
	if condition {
		return then
	}
	return otherwise
}

func read(t testing.TB, in Input) *parsedInput {
	t.Helper()
	p, err := in.read(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// evaluate returns the results of an input at a point.
func evaluate(t testing.TB, in Input, point map[string]float64) []float64 {
	t.Helper()
	p := read(t, in)
	values := make([]float64, p.Graph.Len())
	for _, name := range p.Inputs {
		values[p.Graph.Input(name)] = point[name]
	}
	p.Graph.Evaluate(p.Graph.Needed(p.Roots), values)
	return graph.Pick(values, p.Roots)
}

func text(formulas string) Input { return Input{Text: []byte(formulas)} }

func optimized(t testing.TB, formulas string, options Options) *Result {
	t.Helper()
	result, err := Optimize(t.Context(), text(formulas), options)
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, formulas)
	}
	return result
}

func TestExactKeepsEveryBit(t *testing.T) {
	for seed := range uint64(200) {
		formulas, point, want := randomProgram(seed, 8)
		shared := optimized(t, formulas, Options{Math: Exact})
		for i, got := range evaluate(t, Input{Text: shared.Text}, point) {
			if math.Float64bits(got) != math.Float64bits(want[i]) {
				t.Fatalf("y%d is %v, want %v\n%s\n%s", i, got, want[i], formulas, shared.Text)
			}
		}
	}
}

// Every line is computed whatever the conditions say, so none may be undefined.
func TestTemporariesKeepTheirGuards(t *testing.T) {
	for seed := range uint64(200) {
		formulas, point, _ := randomProgram(seed, 8)
		options := Options{Math: []Math{Exact, Exact, Safe, Fast}[seed%4], Effort: Greedy}
		allResults := strings.ReplaceAll(string(optimized(t, formulas, options).Text), "_t", "t")
		if slices.ContainsFunc(evaluate(t, text(allResults), point), math.IsNaN) {
			t.Fatalf("a line is undefined at %v:\n%s", point, allResults)
		}
	}
}

func TestEveryModeAgrees(t *testing.T) {
	for seed := range uint64(60) {
		formulas, point, want := randomProgram(seed, 6)
		p := read(t, text(formulas))
		exact := optimized(t, formulas, Options{Math: Exact}).After.Total()
		if given := p.Given.Total(); exact > given {
			t.Errorf("exact takes %d operations, and the input %d\n%s", exact, given, formulas)
		}
		for _, mode := range []Math{Safe, Fast} {
			result := optimized(t, formulas, Options{Math: mode, Effort: []int{Greedy, Greedy, 1}[seed%3]})
			if result.After.Total() > exact {
				t.Errorf("%s takes %d operations, and exact %d\n%s", mode, result.After.Total(), exact, formulas)
			}
			for i, got := range evaluate(t, Input{Text: result.Text}, point) {
				if !(math.Abs(got-want[i]) <= 1e-9) {
					t.Fatalf("%s: y%d is %v, want %v\n%s\n%s", mode, i, got, want[i], formulas, result.Text)
				}
			}
			if c, err := Check(t.Context(), text(formulas), Input{Text: result.Text}); err != nil || !c.Same {
				t.Fatalf("%s: check gives %+v, %v\n%s\n%s", mode, c, err, formulas, result.Text)
			}
		}
	}
}

func TestCheckSeesASmallTerm(t *testing.T) {
	for seed := range uint64(60) {
		formulas, _, _ := randomProgram(seed, 3)
		changed := strings.TrimSuffix(formulas, "\n") + " + 1e-9*a"
		if c, err := Check(t.Context(), text(formulas), text(changed)); err != nil || c.Same || c.Result != "y2" {
			t.Fatalf("check gives %+v, %v\n%s", c, err, changed)
		}
	}
}

func TestThreadsDoNotChangeTheText(t *testing.T) {
	formulas, _, _ := randomProgram(1, 30)
	if one, many := optimized(t, formulas, Options{Effort: 1, Threads: 1}), optimized(t, formulas, Options{Effort: 1, Threads: 5}); !bytes.Equal(one.Text, many.Text) {
		t.Errorf("one thread:\n%s\nfive:\n%s", one.Text, many.Text)
	}
}
