package main

import (
	"bytes"
	"fmt"
	"os"
)

func init() { suites = append(suites, cseSearchOnTwoCores, cseSearchShapes) }

func cseSearchOnTwoCores(b *bench) {
	b.job("cse search, two cores", func() {
		one := b.hapax("cse", "optimize", b.data("cse/res7_5.txt.zst"))
		two := one
		one.stdout, two.stdout, two.allCores = b.scratch("one"), b.scratch("two"), true
		t := b.race(two, one)
		expect(bytes.Equal(must(os.ReadFile(one.stdout)), must(os.ReadFile(two.stdout))), "the result depends on the cores")
		r := timeRow(t[0].wall, "one core", t[1].wall)
		r.target, r.note = 1.6, "res7_5, wall time, same bytes"
		b.report(r)
	})
}

// cseSearchShapes runs the default mode on awkward inputs, and on ten times as much.
func cseSearchShapes(b *bench) {
	for _, shape := range []struct {
		name string
		text func(int) string
	}{{"terms in one sum", cseSum}, {"levels of brackets", cseNest}, {"small results", cseSmallResults}} {
		b.job("cse search, long, a million "+shape.name, func() {
			run := func(size int) optimised {
				return b.runOptimiser("hapax", "result.txt", b.hapax("cse", "optimize", b.cseFile("shape.txt", shape.text(size))))
			}
			usual, large := run(100_000), run(1_000_000)
			r := timeRow(large.cpu, "ten times a tenth", 10*usual.cpu)
			r.note = fmt.Sprintf("%s, and %s for a tenth", megabytes(large.peakBytes), megabytes(usual.peakBytes))
			b.report(r)
		})
	}
}
