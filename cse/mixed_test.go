package cse

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"
)

// In 32 bits, b*c overflows and k*a*a vanishes, though every result is in range.
const siModel = `y = k*a*b*c
by_a = diff(y, a)
by_k = diff(k*a/b*a/b*c*c, k)
chosen = Piecewise((by_a, a > 0), (b, True))
one = diff(a, a)
`

var siPoint = map[string]float64{"a": 0x1p-10, "b": 0x1p65, "c": 0x1p66, "k": 0x1p-120}

func TestDerivativesIn32BitsKeepTheirRange(t *testing.T) {
	// The large program is cut into parts, which read the inputs where they stand.
	for _, formulas := range []string{siModel, siModel + "late = diff(a*b*c*k, a)\n" + largeSum(3200)} {
		for _, target := range targets {
			if target.reals[1] == "" || formulas != siModel && target.language != "c" {
				continue
			}
			t.Run(target.language, func(t *testing.T) {
				t.Parallel()
				expectRelativeValues(t, formulas, target.run(t, formulas, siPoint, true))
			})
		}
	}
}

func TestCompiledDerivativesIn32BitsKeepTheirRange(t *testing.T) {
	f := must(Compile(t.Context(), text(siModel), Options{Float32: true}))
	in, out := make([]float32, len(f.Inputs())), make([]float32, len(f.Results()))
	columns, results := make([][]float32, len(in)), make([][]float32, len(out))
	for i, name := range f.Inputs() {
		in[i] = float32(siPoint[name])
		columns[i] = slices.Repeat(in[i:i+1], 19)
	}
	for i := range results {
		results[i] = make([]float32, 19)
	}
	if err := cmp.Or(f.Call32(in, out), f.Batch32(columns, results)); err != nil {
		t.Fatal(err)
	}
	got := make([]float64, len(out))
	for i, y := range out {
		if got[i] = float64(y); !slices.Equal(results[i], slices.Repeat(out[i:i+1], 19)) {
			t.Errorf("result %d is %v in a call, and %v in a batch", i, y, results[i])
		}
	}
	expectRelativeValues(t, siModel, got)
}

func largeSum(terms int) string {
	return "sum = a" + strings.Repeat(" + a*a/3 - a/7", terms)
}

func expectRelativeValues(t *testing.T, formulas string, got []float64) {
	t.Helper()
	for i, want := range evaluate(t, text(formulas), siPoint) {
		if !(math.Abs(got[i]-want) <= 0x1p-22*math.Abs(want)) {
			t.Errorf("result %d is %v, want %v", i, got[i], want)
		}
	}
}

func TestOnlyTheChainRuleNeeds64Bits(t *testing.T) {
	for _, c := range []struct {
		formulas string
		options  Options
		mixed    bool
	}{
		{"y = k*a*float*f(c)", Options{Jacobian: []string{"k", "a"}}, true},
		{"y = k*a*b*c", Options{Hessian: []string{"*"}, Math: Exact}, true},
		{"y = k*a*b*c", Options{Jacobian: []string{"*"}, Math: Fast}, false},
		{"y = k*Derivative(q(t), (t, 2))", Options{}, false},
	} {
		c.options.To, c.options.Float32 = C, true
		result := optimized(t, c.formulas, c.options)
		if bytes.Contains(result.Text, []byte("double")) != c.mixed || !bytes.Contains(result.Text, []byte("(const float *in, float *out)")) || !result.Verified.Text {
			t.Errorf("%s gave\n%s", c.formulas, result.Text)
		}
	}
}
