package syntax

import (
	"slices"
	"strings"
	"unicode"
)

// greekNames is in the order of Unicode, from α.
var greekNames = [...]string{
	"alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu",
	"xi", "omicron", "pi", "rho", "finalsigma", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega",
}

// GreekName returns "theta" for θ and "Theta" for Θ.
func GreekName(letter rune) (name string, ok bool) {
	small := unicode.ToLower(letter)
	if small < 'α' || small > 'ω' {
		return "", false
	}
	if name = greekNames[small-'α']; small != letter {
		name = strings.ToUpper(name[:1]) + name[1:]
	}
	return name, true
}

// GreekLetter returns the small letter of a name in either case.
func GreekLetter(name string) (letter rune, ok bool) {
	i := slices.Index(greekNames[:], strings.ToLower(name))
	return 'α' + rune(i), i >= 0
}
