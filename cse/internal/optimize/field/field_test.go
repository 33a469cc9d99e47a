package field

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestModulusIsPrime(t *testing.T) {
	if !big.NewInt(prime).ProbablyPrime(20) {
		t.Fatal("the modulus is composite")
	}
}

func TestResiduesFollowFractions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	fraction := func() *big.Rat {
		return big.NewRat(int64(random.Uint64())>>random.IntN(64), 1+random.Int64()>>(1+random.IntN(63)))
	}
	for range 2000 {
		x, y := fraction(), fraction()
		a, b := OfRat(x), OfRat(y)
		for want, got := range map[*big.Rat]Residue{
			new(big.Rat).Add(x, y): a.Add(b),
			new(big.Rat).Sub(x, y): a.Sub(b),
			new(big.Rat).Mul(x, y): a.Mul(b),
			new(big.Rat).Neg(x):    a.Neg(),
		} {
			if got != OfRat(want) {
				t.Fatalf("from %v and %v: wrong residue for %v", x, y, want)
			}
		}
		if a != 0 && a.Mul(a.Inverse()) != One {
			t.Fatalf("wrong inverse of %v", x)
		}
	}
}

func TestFractionFindsOnlySmallOnes(t *testing.T) {
	for _, x := range []*big.Rat{big.NewRat(0, 1), big.NewRat(-7, 3), big.NewRat(1<<20-1, 1<<20-2), big.NewRat(-1, 1)} {
		if got := OfRat(x).Fraction(); got == nil || got.Cmp(x) != 0 {
			t.Errorf("got %v, want %v", got, x)
		}
	}
	if got := Of(1 << 20).Fraction(); got != nil {
		t.Errorf("got %v for a large number", got)
	}
}
