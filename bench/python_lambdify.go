package main

import (
	_ "embed"
	"time"
)

func init() { suites = append(suites, pythonLambdifySuite) }

//go:embed python_lambdify.py
var lambdifyScript string

func pythonLambdifySuite(b *bench) {
	for _, in := range []cseInput{{name: "dyn4"}, {name: "kerr"}, {name: "pend10"}, {name: "xc3"}, {name: "arm", fresh: true}} {
		name := in.name
		if in.fresh {
			name = "fresh " + name
		}
		compare := func(variant string, ours time.Duration, peer string, theirs time.Duration, target float64) {
			line := timeRow(ours, peer, theirs)
			line.variant, line.target = variant, target
			b.report(line)
		}
		b.job("python lambdify compile, "+name, func() {
			t := b.raceLambdify("symengine-python", "compile", in, true)
			compare("", t[1], "SymEngine", t[2], 1)
			compare("the first in a process", t[0], "SymEngine", t[2], 1)
			compare("", t[1], "sympy.lambdify", t[3], 3)
			compare("from SymEngine's objects", t[4], "SymEngine", t[5], 1)
		})
		b.job("python lambdify call, "+name, func() {
			t := b.raceLambdify("symengine-python", "call", in, false)
			compare("f(array)", t[0], "SymEngine", t[1], 1)
			compare("f(a, b, c)", t[2], "SymEngine", t[3], 1)
		})
		for _, cores := range []string{"one core", "all cores"} {
			b.job("python lambdify batch, "+name+", "+cores, func() {
				t := b.raceLambdify("heyoka-python", "batch", in, cores == "all cores")
				compare("", t[0], "heyoka", t[1], 2)
				compare("", t[0], "heyoka, into a given array", t[2], 2)
				compare("", t[0], "sympy.lambdify", t[3], 50)
			})
		}
	}
}

// raceLambdify runs a job of python_lambdify.py in a peer's Python, which must have SymPy too.
func (b *bench) raceLambdify(python, job string, in cseInput, allCores bool) []time.Duration {
	// SymPy would take minutes to parse the text with all its repeats.
	b.run(b.hapax("cse", "optimize", b.formulaText(in), "--math", "exact", "-o", "shared.txt"))
	race := b.python(python, lambdifyScript, job, "shared.txt")
	race.allCores = allCores
	return b.timesFrom(race)
}
