package constant

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"example.com/hapax/cse/internal/optimize/field"
)

func TestRecipesGiveExactFractions(t *testing.T) {
	random, book := rand.New(rand.NewPCG(1, 2)), NewBook()
	fractions := []*big.Rat{big.NewRat(1e17, 1), big.NewRat(-1e17+1, 1), big.NewRat(-3, 7), big.NewRat(1, 10)}
	var residues []field.Residue
	for _, x := range fractions {
		residues = append(residues, book.Enter(x))
	}
	for len(fractions) < 300 {
		i, j := random.IntN(len(fractions)), random.IntN(4)
		x, y, a, b := fractions[i], fractions[j], residues[i].Neg(), residues[j]
		x = new(big.Rat).Neg(x)
		fractions = append(fractions, new(big.Rat).Add(x, y), new(big.Rat).Mul(x, y), new(big.Rat).Quo(x, y))
		residues = append(residues, book.Add(a, b), book.Mul(a, b), book.Quo(a, b))
	}
	for i, want := range fractions {
		nearest, _ := want.Float64()
		if approx := book.Approx(residues[i]); math.Abs(approx-nearest) > 1e-12*math.Abs(nearest) {
			t.Errorf("%v is approximated as %v", want, approx)
		}
		if got := book.Exact(residues[i]); got.Cmp(want) != 0 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestRepeatedSquaringIsLost(t *testing.T) {
	book := NewBook()
	r := book.Enter(big.NewRat(11, 10))
	for range 100 {
		r = book.Mul(r, r)
	}
	if book.Exact(r.Neg()) != nil || !math.IsNaN(book.Approx(r)) {
		t.Fatal("1.1 to the power 2^100 should be lost")
	}
}
