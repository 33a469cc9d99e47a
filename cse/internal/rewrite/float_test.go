package rewrite_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/hapax/cse"
)

// A sized is a positive expression whose value is known.
type sized struct {
	code  string
	value float64
}

// A floatProgram draws formulas over the whole range of float. Each product stays
// in range in the order in which it is written, and seldom in any other.
type floatProgram struct {
	random  *rand.Rand
	factors []sized
}

func (p *floatProgram) factor() sized { return p.factors[p.random.IntN(len(p.factors))] }

func (p *floatProgram) product(length int) sized {
	const largest = 1e35 // leaves room for a sum of many
	x := p.factor()
	for length > 1 {
		y, operator := p.factor(), "*"
		if p.random.IntN(8) == 0 {
			y = p.product(2)
			y.code = "(" + y.code + ")"
		}
		value := x.value * y.value
		if p.random.IntN(4) == 0 {
			value, operator = x.value/y.value, "/"
		}
		if value < largest && value > 1/largest {
			x, length = sized{x.code + operator + y.code, value}, length-1
		}
	}
	return x
}

// sum adds terms of one size, so that each of them shows. Many start alike.
func (p *floatProgram) sum(terms int) sized {
	total := p.product(3)
	for size := total.value; terms > 1; {
		if term := p.product(2 + p.random.IntN(3)); term.value < 30*size && term.value > size/30 {
			total, terms = sized{total.code + " + " + term.code, total.value + term.value}, terms-1
		}
	}
	return total
}

func floatTrial(seed int, isLong bool) trial {
	p := &floatProgram{random: rand.New(rand.NewPCG(uint64(seed), 2))}
	var values []string
	for i, exponent := range []int{-30, -20, -10, -10, 0, 10, 20, 30} {
		value := (1 + p.random.Float64()) * math.Pow10(exponent)
		values, p.factors = append(values, fmt.Sprintf("%ef", value)), append(p.factors, sized{fmt.Sprint("x", i), value})
	}
	p.factors = append(p.factors, sized{"sinf(x1)", p.factors[1].value}, sized{"cosf(x2)", 1}, sized{"0.75f", 0.75}, sized{"3e-20f", 3e-20})
	var body, results strings.Builder
	for i := range 3 {
		temporary := p.product(2)
		fmt.Fprintf(&body, "  float t%d = %s;\n", i, temporary.code)
		p.factors = append(p.factors, sized{fmt.Sprint("t", i), temporary.value})
	}
	for i := range 4 {
		terms := 2
		if isLong {
			terms = 40
		}
		result := p.sum(terms)
		fmt.Fprintf(&body, "  o[%d] = %s;\n", i, result.code)
		fmt.Fprintf(&results, "  out[%d] = o[%[1]d]/%e;\n", i, result.value)
	}
	text := fmt.Sprintf(`static void wide%d(float *o, float x0, float x1, float x2, float x3, float x4, float x5, float x6, float x7) {
%s}
void run(double *out, double *in) {
  float o[4];
  wide%[1]d_elsewhere(o, %[3]s);
%s}`, seed, &body, strings.Join(values, ", "), &results)
	return trial{name: fmt.Sprint("float, seed ", seed), text: text, tolerance: 1e-5, isLong: isLong, isRandom: true}
}

func TestDefaultsOverTheRangeOfFloat(t *testing.T) {
	t.Parallel()
	var trials []trial
	for seed := *randomSeed; seed < *randomSeed+*randomCount/3; seed++ {
		trials = append(trials, floatTrial(seed, seed%2 == 0))
	}
	if regrouped := compareDefaults(t, cse.C, compiled("gcc", ".c", cHeaders, apart), trials); regrouped < len(trials)/3 {
		t.Errorf("only %d of %d programs were regrouped", regrouped, len(trials))
	}
}
