package main

import (
	"fmt"
	"io"
	"os"
)

func init() { suites = append(suites, cseSourceSuite) }

// An awkwardSource is a file of a head, many numbered parts, and a tail.
type awkwardSource struct {
	name, file       string
	head, part, tail string // the part has its number as %[1]d, and the next as %[2]d
	parts            int
}

var awkwardSources = []awkwardSource{
	{
		name: "one huge sum in C", file: "sum.c", parts: 20_000,
		head: "double f(const double *x) {\n  return x[0]", part: " + x[%[1]d]*sin(x[0])*x[%[2]d]", tail: ";\n}\n",
	},
	{
		name: "a chain of temporaries in C++", file: "chain.cpp", parts: 10_000,
		head: "void f(const Eigen::VectorXd &q, Eigen::VectorXd &y) {\n  const double t0 = q(0);\n",
		part: "  const double t%[2]d = t%[1]d*q(1) + std::cos(q(0))*q(%[2]d);\n  y(%[1]d) = t%[2]d;\n", tail: "}\n",
	},
	{
		name: "many small functions in C", file: "small.c", parts: 2_000,
		part: "double f%[1]d(double a, double b) {\n  double t = sin(a)*b + sin(a)*%[2]d;\n  return t*t;\n}\n",
	},
	{
		name: "rate laws in C", file: "rates.c", parts: 3_000,
		head: "void rates(double *w, const double *c, double T) {\n",
		part: "  w[%[1]d] = 1.%[2]d3e4*exp(-2%[1]d.125/T)*c[%[1]d]*c[%[2]d] - 2.%[1]d7*c[0]*c[1]/(1.0 + c[0]*c[1]);\n", tail: "}\n",
	},
	{
		name: "a huge matrix in MATLAB", file: "matrix.m", parts: 10_000,
		head: "function y = matrix(in1)\nt = in1(1,:);\ny = [t", part: "; cos(t).*in1(%[2]d,:) + %[1]d", tail: "];\n",
	},
	{
		name: "one huge sum in Fortran", file: "sum.f90", parts: 10_000,
		head: "subroutine s(x, y)\nreal*8 x(*), y\ny = x(1)", part: " &\n + x(%[2]d)*sin(x(1))*x(1%[1]d)", tail: "\nend\n",
	},
	{
		name: "many small functions in Fortran", file: "small.f90", parts: 2_000,
		part: "function f%[1]d(a, b)\n  t = sin(a)*b + sin(a)*%[2]d\n  f%[1]d = t*t\nend function\n",
	},
}

func cseSourceSuite(b *bench) {
	b.job("cse rewrite, Panda Coriolis, --math exact", func() {
		path := b.shippedFile("CoriolisMatrix.cpp")
		t := b.race(b.hapax("cse", "optimize", path, "--math", "exact"))[0]
		b.report(row{ours: seconds(t.cpu), note: fmt.Sprintf("%.0f MB/s", float64(must(os.Stat(path)).Size())/1e6/t.cpu.Seconds())})
	})
	for _, s := range awkwardSources {
		b.job("cse rewrite, "+s.name+", --effort 0", func() {
			usual, _ := b.rewriteAwkward(s, s.parts, "--effort", "0")
			tenfold, size := b.rewriteAwkward(s, 10*s.parts, "--effort", "0")
			b.report(row{
				ours: seconds(tenfold.cpu),
				note: fmt.Sprintf("%s in; %.1f× the time of a tenth the size", megabytes(size), float64(tenfold.cpu)/float64(usual.cpu)),
			})
		})
		b.job("cse rewrite memory, "+s.name, func() {
			const wanted, typicalNumber = 3_000_000, 10_000
			t, size := b.rewriteAwkward(s, wanted/len(fmt.Sprintf(s.part, typicalNumber, typicalNumber)))
			b.report(row{ours: megabytes(t.peakBytes), note: fmt.Sprintf("%d× the file's %s; the target is 60×", t.peakBytes/size, megabytes(size))})
		})
	}
}

func (b *bench) rewriteAwkward(s awkwardSource, parts int, flags ...string) (t timing, size int64) {
	path := b.scratchFile(s.file, func(w io.Writer) {
		fmt.Fprint(w, s.head)
		for i := range parts {
			fmt.Fprintf(w, s.part, i, i+1)
		}
		fmt.Fprint(w, s.tail)
	})
	rewritten := b.scratch("rewritten-" + s.file)
	optimise := b.hapax(append([]string{"cse", "optimize", path, "--no-overlap", "-o", rewritten}, flags...)...)
	optimise.memory = true
	t = b.run(optimise)
	expect(b.countOperations(rewritten) < b.countOperations(path), "the rewrite saves nothing")
	return t, must(os.Stat(path)).Size()
}
