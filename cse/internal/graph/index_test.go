package graph

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestReindexFindsEveryNode(t *testing.T) {
	g := New()
	build := func() []ID {
		random, long := rand.New(rand.NewPCG(1, 2)), new(big.Rat).SetFloat64(1e40)
		ids := []ID{g.Constant(Pi), g.Number(long, true), g.Number(long, false), g.Call("f")}
		for i := range 1000 {
			a, b := ids[random.IntN(len(ids))], ids[random.IntN(len(ids))]
			ids = append(ids, g.Input("x"+strconv.Itoa(i%50)), g.Number(big.NewRat(int64(i), 7), i%2 == 0), g.Binary(Add, a, b), g.Binary(Mul, a, b))
		}
		return ids
	}
	before := build()
	size := g.Len()
	g.DropIndex()
	g.Reindex()
	if after := build(); !slices.Equal(before, after) || g.Len() != size {
		t.Errorf("the graph went from %d nodes to %d, or gave other IDs", size, g.Len())
	}
}
