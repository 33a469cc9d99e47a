package native

import (
	"math/rand/v2"
	"testing"
)

func TestOverlapAgainstAllPairs(t *testing.T) {
	rng, block := rand.New(rand.NewPCG(8, 8)), make([]float32, 40)
	for range 5000 {
		inputs, points := rng.IntN(4), rng.IntN(5)
		starts := make([]int, inputs+1+rng.IntN(4))
		arrays := make([][]float32, len(starts))
		for i := range starts {
			starts[i] = rng.IntN(len(block) - points)
			arrays[i] = block[starts[i]:][:points]
		}
		clash := func(result, other int) bool {
			distance := max(starts[result]-starts[other], starts[other]-starts[result])
			return other < result && distance < points && (distance > 0 || other >= inputs)
		}
		want := false
		for result := inputs; result < len(starts); result++ {
			for other := range result {
				want = want || clash(result, other)
			}
		}
		result, other, found := Overlap(arrays[:inputs], arrays[inputs:])
		if found != want || found && !clash(inputs+result, other) {
			t.Fatalf("%d inputs, %d points, starts %v: got %d, %d, %v", inputs, points, starts, result, other, found)
		}
	}
}
