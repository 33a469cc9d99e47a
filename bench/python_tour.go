package main

import (
	_ "embed"
	"fmt"
	"strconv"
	"time"
)

func init() { suites = append(suites, pythonTourSuite) }

//go:embed python_tour.py
var pythonTourScript string

func pythonTourSuite(b *bench) {
	b.job("python run, two cores, overhead a point", func() {
		times := b.timesFrom(b.python("numpy-python", pythonTourScript, "run", strconv.Itoa(b.rounds)))
		point, sync := times[0], times[1]
		expect(point > sync, "the disk's time varies too much: %v a point, but %v only to sync", point, sync)
		r := timeRow(point-sync, "the limit", 200*time.Microsecond)
		r.target, r.note = 1, fmt.Sprintf("%s a point, less %s to write and sync", seconds(point), seconds(sync))
		b.report(r)
	})
	b.job("python plan, a million dictionaries", func() {
		times := b.timesFrom(b.python("numpy-python", pythonTourScript, "plan", strconv.Itoa(b.rounds)))
		r := timeRow(times[0], "itertools.product", times[1])
		r.note = fmt.Sprintf("the first of 10^9 points comes in %s", seconds(times[2]))
		b.report(r)
	})
}
