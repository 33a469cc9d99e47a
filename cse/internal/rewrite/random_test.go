package rewrite_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

var (
	randomCount = flag.Int("programs", 60, "how many random programs to try in each language")
	randomSeed  = flag.Int("seed", 0, "the seed of the first")
)

// A grammar lists the expansions of each symbol, which is written <so>. Once
// nesting is deep, the first is taken.
type grammar map[string][]string

// Few names, so that stores, reads and subexpressions meet often. Values stay
// small and nothing branches on them, so that rounding cannot grow.
var randomC = grammar{
	"program": {`void run(double *out, double *in) {
  double a = in[0], b = in[1], c = in[2], d = 0.5, t[3] = {1, 2, 3}, u[2], *p = <pointer>, *absent = 0;
  static double s;
  float f = 0.25f;
  int i = 1, j = 0, n = 3;
  unsigned one = 1, two = 2;
  u[0] = a; u[1] = b;
  <statements><statements><statements>
  out[7] += <value>;
}`},
	"pointer":    {"out + 1", "&c", "t", "in + 2", "&out[0]"},
	"statements": {"<statement>\n  <statement>\n  ", "<assignment>\n  <assignment> <assignment>\n  <statement>\n  "},
	"statement": {
		"<assignment>", "<assignment>", "<assignment> // note", "i = (i + 1) % 3;", "f = in[3]*in[3] + in[3]*in[3];",
		"if (i > j) <assignment>", "if (i == 2) { <statements>} else <assignment>", "for (int j = 0; j < 2; j++) { <statements>}",
		"{ double b = <leaf2>, e = <sum>; <assignment> out[5] = tanh(e + b); }", "out[6] = atan2(<leaf>, n++);",
		"{ double e = <sum>; { <assignment> <assignment> } <place> = sin(e); } { double e = <sum>; <place> = cos(e); }",
		"d = <optional>; <assignment> if (<test>) <element> <store> <name>; <assignment>",
		"switch (i) { case 1: <statements>case 2: <assignment> }",
	},
	"optional":   {"in ? in[2] : 0", "absent ? absent[1] : 0", "p ? p[0] : 0"},
	"test":       {"out != 0", "absent", "i == 1", "n > 1 && p", "in[2] > 1e9"},
	"element":    {"out[1]", "out[i]", "t[0]", "p[0]"},
	"store":      {"=", "=", "+="},
	"name":       {"a", "b", "d", "0.5"},
	"assignment": {"<place> = <value>;", "<place> = <value>;", "<place> += <value>;", "<place> *= <value>;", "<place> = <leaf>;"},
	"place":      {"a", "b", "c", "d", "s", "t[0]", "t[i]", "u[0]", "u[1]", "out[0]", "out[1]", "out[i]", "out[j]", "*p", "p[0]", "in[2]"},
	"value":      {"sin(<sum>)", "sin(<sum>)*cos(<leaf>)", "0.25*(<sum>)/(1 + <leaf2>*<leaf2>*0 + a*a)", "tanh(<sum>)"},
	"sum":        {"<leaf>*in[4] + <leaf>*in[4]", "<leaf>*(a + d) - /* why */ <leaf>*(d + a)", "sin(a)*<leaf> + sin(a)", "-<leaf> + (i > 0 ? a : d)*d"},
	"leaf":       {"<place>", "<place>", "<place>", "<leaf2>", "n/2", "f*f", "f", "i", "(one - two)*1e-10", "one"},
	"leaf2":      {"a", "d", "in[0]", "1.5"},
	"factor":     {"a", "b", "in[1]", "out[1]", "t[0]"},
	"hazard": {
		"{ double edge = <edge>; <assignment> <assignment> if (n > 0) out[4] = sin(out[4] + <decision>); }",
		"<place> = sin(tick()*a + tick()*a);",
	},
	"edge":     {"a/0.1 + d/0.1 - sin(b) - (a + d)/0.1 + sin(b) + 1", "(0.1*a + 0.2*a)/(0.3*a)*cos(0*b)"},
	"decision": {"floor(edge)", "(int)edge", "t[(int)edge]", "(edge >= 1)"},
}

var randomMATLAB = grammar{
	"program": {`function [a, b, c] = run(in1)
x = in1(1); y = in1(2); z = 0.5; u = in1(3,:); v = in1(4,:); M = in1; k = 1;
<statements><statements>
a = <result>;
if nargout > 1
  <assignment>
  b = <result>;
end
if nargout > <guard>
  <assignment>
  c = <result>;
end
`},
	"guard":      {"2", "2", "1", "0"},
	"result":     {"<row>", "[<row>; <row>]", "[<scalar> <scalar>, 1]", "M.*x + M.*y", "reshape([<row>,<row>],[2,2])"},
	"statements": {"<statement>\n<statement>\n", "<assignment>\n<assignment> <assignment>\n<statement>\n"},
	"statement": {
		"<assignment>", "<assignment> % note", "k = 3 - k;", "if k > 1, <assignment> end",
		"for i = 1:2\n<statements>end", "M = flipud(M);", "if k > 1\n<statements>else\n<assignment>\nend",
	},
	"assignment": {"<place> = <scalar>;", "<place> = <scalar>;", "<rowPlace> = <row>;", "M(k) = <scalar>;", "M(k,:) = <row>;", "<place> = <leaf>;"},
	"place":      {"x", "y", "z", "x", "y", "M(1,1)", "M(2)", "M(2,1)", "u(1)", "in1(1)"},
	"rowPlace":   {"u", "v", "M(2,:)"},
	"leaf":       {"<place>", "<place>", "1.5", "pi"},
	"leaf2":      {"x", "z"},
	"factor":     {"y", "in1(3)", "M(2)"},
	"hazard":     {"edge = x/0.1 + z/0.1 - sin(y) - (x + z)/0.1 + sin(y) + 2; <assignment>\nif k > 0, z = sin(z + <decision>); end"},
	"decision":   {"floor(edge)", "in1(floor(edge))", "(edge >= 2)"},
	"scalar":     {"sin(<leaf>*z + <leaf>*z)", "sin(x)*cos(<leaf>) + sin(x)/3", "tanh(<leaf>^2 - ... why\n <leaf>*(x + y))"},
	"row":        {"sin(<rowPlace>.*z + <rowPlace>.*z)", "cos(u).*<leaf> + cos(u)", "tanh(0*<rowPlace> + <scalar>)"},
}

func (g grammar) expand(symbol string, depth int, random *rand.Rand) string {
	const deepest = 7
	rest := g[symbol][0]
	if depth < deepest || !strings.HasPrefix(symbol, "statement") {
		rest = g[symbol][random.IntN(len(g[symbol]))]
	}
	var text strings.Builder
	for {
		before, after, found := strings.Cut(rest, "<")
		if text.WriteString(before); !found {
			return text.String()
		}
		if name, tail, _ := strings.Cut(after, ">"); g[name] != nil {
			text.WriteString(g.expand(name, depth+1, random))
			rest = tail
		} else {
			text.WriteString("<")
			rest = after
		}
	}
}

func randomTrials(g grammar) (trials []trial) {
	for seed := *randomSeed; seed < *randomSeed+*randomCount; seed++ {
		text := g.expand("program", 0, rand.New(rand.NewPCG(uint64(seed), 0)))
		trials = append(trials, trial{name: fmt.Sprint("seed ", seed), text: text, tolerance: 1e-9, isRandom: true})
	}
	return trials
}

// hazardousTrials adds to a grammar what only the default settings are right for:
// calls that count, and values on the edge of a decision that comes after a
// branch. Every third program also has formulas long enough to be regrouped.
func hazardousTrials(plain grammar, times string) (trials []trial) {
	for seed := *randomSeed; seed < *randomSeed+*randomCount; seed++ {
		g, random, isLong := maps.Clone(plain), rand.New(rand.NewPCG(uint64(seed), 1)), seed%3 == 0
		g["statement"] = slices.Concat(g["statement"], g["hazard"])
		if isLong {
			formula := strings.NewReplacer("p0", "<factor>", "p1", "<factor>", "p2", "<leaf2>", "p3", "<leaf2>").Replace(longFormula(45, times, "", random))
			g["assignment"] = append(slices.Clip(g["assignment"]), "<place> = sin("+formula+");")
		}
		text := g.expand("program", 0, random)
		trials = append(trials, trial{name: fmt.Sprint("seed ", seed), text: text, tolerance: 1e-9, isLong: isLong, isRandom: true})
	}
	return trials
}
