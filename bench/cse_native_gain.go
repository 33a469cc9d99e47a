package main

import (
	"math"
	"math/rand/v2"
	"time"

	"example.com/hapax/cse"
)

// raceExact checks that optimising makes no machine code slower. It races the default
// result against the formulas as given, which is what --math exact compiles.
func (r *nativeRace) raceExact(m *nativeModel) {
	const points, calls = 200, 256 // the arrays stay in the cache, and in different sets of it
	functions := []*cse.Function{must(m.optimized.Compile()), must(m.given.Compile())}
	rng := rand.New(rand.NewPCG(1, 1))
	in, out := randomRows(rng, len(m.given.Inputs()), points), randomRows(rng, len(m.given.Results()), points)
	point, results := randomRows(rng, 1, len(in))[0], make([]float64, len(out))

	times := bestInTurns(functions, func(f *cse.Function) {
		for range calls {
			check(f.Call(point, results))
		}
	})
	r.reportRatio(m, "exact, a call", times[0]/calls, times[1]/calls, "")
	times = bestInTurns(functions, func(f *cse.Function) { check(f.Batch(in, out)) })
	r.reportRatio(m, "exact, a batch", times[0]/points, times[1]/points, "")
}

// randomRows returns the rows of one matrix, with values from 0.2 to 1.
func randomRows(rng *rand.Rand, count, length int) [][]float64 {
	matrix, rows := make([]float64, count*length), make([][]float64, count)
	for i := range matrix {
		matrix[i] = 0.2 + 0.8*rng.Float64()
	}
	for i := range rows {
		rows[i] = matrix[i*length:][:length]
	}
	return rows
}

// bestInTurns returns the fewest nanoseconds that each function took for a job.
func bestInTurns(functions []*cse.Function, job func(*cse.Function)) []float64 {
	best := []float64{math.Inf(1), math.Inf(1)}
	for began, round := time.Now(), 0; round < 20 || time.Since(began) < time.Second/10; round++ {
		for i, f := range functions {
			start := time.Now()
			job(f)
			best[i] = min(best[i], float64(time.Since(start)))
		}
	}
	return best
}
