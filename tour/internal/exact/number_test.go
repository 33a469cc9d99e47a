package exact

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestArithmeticMatchesBigFractions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() int64 { return random.Int64() >> random.IntN(63) }
	for range 3000 {
		x, y := big.NewRat(draw()*(1-2*random.Int64N(2)), draw()|1), big.NewRat(draw()|1, 1+draw()%2)
		a, b := FromRat(x).Mul(Int(6)).Quo(Int(6)), FromRat(y)
		floor := new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom()))
		for name, c := range map[string]struct {
			got  Number
			want *big.Rat
		}{
			"sum":        {a.Add(b).Add(b), new(big.Rat).Add(x, new(big.Rat).Add(y, y))},
			"difference": {a.Sub(b), new(big.Rat).Sub(x, y)},
			"product":    {a.Mul(b), new(big.Rat).Mul(x, y)},
			"quotient":   {a.Quo(b.Neg()).Neg(), new(big.Rat).Quo(x, y)},
			"power":      {b.Pow(-3).Mul(b).Mul(b), new(big.Rat).Inv(y)},
			"floor":      {a.Floor(), floor},
			"comparison": {Int(int64(a.Cmp(b))), big.NewRat(int64(x.Cmp(y)), 1)},
			"near tie":   {Int(int64(a.Cmp(a.Add(Ten(-40))))), big.NewRat(-1, 1)},
		} {
			if c.got.Rat().Cmp(c.want) != 0 {
				t.Fatalf("%s of %v and %v is %v, want %v", name, x, y, c.got.Rat(), c.want)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{"0", "-3.10", "+.5", "5.", "-2e-9", "1E+30", "0.30000000000000000004", "", ".", "-+1", "1e", "0x1", "1/2", "1e999"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n, decimals, ok := Parse(text)
		if !ok {
			return
		}
		want, _ := new(big.Rat).SetString(text)
		if got := string(n.Mul(Ten(decimals)).AppendScaled(nil, decimals)); want == nil || strings.ContainsAny(text, "x/_") || n.Rat().Cmp(want) != 0 || got != want.FloatString(decimals) {
			t.Errorf("%q reads as %s", text, got)
		}
	})
}
