package constant

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"example.com/hapax/cse/internal/optimize/field"
)

func TestRecipesGiveExactFractions(t *testing.T) {
	random, pool := rand.New(rand.NewPCG(1, 2)), NewPool()
	fractions := []*big.Rat{big.NewRat(1e17, 1), big.NewRat(-1e17+1, 1), big.NewRat(-3, 7), big.NewRat(1, 10)}
	var residues []field.Residue
	for _, x := range fractions {
		residues = append(residues, pool.Enter(x))
	}
	for len(fractions) < 300 {
		i, j := random.IntN(len(fractions)), random.IntN(4)
		x, y, a, b := fractions[i], fractions[j], residues[i].Neg(), residues[j]
		x = new(big.Rat).Neg(x)
		fractions = append(fractions, new(big.Rat).Add(x, y), new(big.Rat).Mul(x, y), new(big.Rat).Quo(x, y))
		residues = append(residues, pool.Add(a, b), pool.Mul(a, b), pool.Quo(a, b))
	}
	for i, want := range fractions {
		nearest, _ := want.Float64()
		if approx := pool.Approx(residues[i]); math.Abs(approx-nearest) > 1e-12*math.Abs(nearest) {
			t.Errorf("%v is approximated as %v", want, approx)
		}
		if got := pool.Exact(residues[i]); got.Cmp(want) != 0 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestRepeatedSquaringIsLost(t *testing.T) {
	pool := NewPool()
	r := pool.Enter(big.NewRat(11, 10))
	for range 100 {
		r = pool.Mul(r, r)
	}
	if pool.Exact(r.Neg()) != nil || !math.IsNaN(pool.Approx(r)) {
		t.Fatal("1.1 to the power 2^100 should be lost")
	}
}
