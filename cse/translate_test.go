package cse

import "testing"

// A rewrite may not read a guarded element sooner, but a translation is given all its inputs.
func TestATranslationReadsGuardedElements(t *testing.T) {
	cell := Input{Name: "cell.c", Text: []byte(`void f(double t, const double *c, const double *s, double *rates) {
		rates[0] = (t > c[0] && t < c[1] ? c[2] : c[3])*s[0]*s[0];
	}`)}
	const rate = "_c = Piecewise((c[2], (t > c[0]) & (t < c[1])), (c[3], True))\nrates[0] = _c*s[0]**2\n"
	if got := verdict(t, cell, text(rate)); got != "exact" {
		t.Errorf("against its formula: %s", got)
	}
	f := must(Compile(t.Context(), cell, Options{Jacobian: []string{"s"}}))
	defer f.Close()
	var out [2]float64
	if err := f.Call([]float64{0, 1, 5, 7, 3, 0.5}, out[:]); err != nil || out != [2]float64{45, 30} {
		t.Errorf("got %v and %v, want 45 and 30", out, err)
	}
}
