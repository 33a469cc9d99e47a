package cse

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// someOf lists names, or the first few if there are many.
func someOf(names []string) string {
	const maxShown = 8
	if len(names) > maxShown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxShown], ", "), len(names)-maxShown)
	}
	return english.WordSeries(names, "and")
}

// compareNaturally orders runs of digits by their value, and all else by bytes.
func compareNaturally(a, b string) int {
	for x, y := a, b; x != "" && y != ""; {
		m, n := leadingDigits(x), leadingDigits(y)
		if m == "" || n == "" {
			m, n = x[:1], y[:1]
		}
		x, y = x[len(m):], y[len(n):]
		if len(m) > 1 || len(n) > 1 {
			m, n = strings.TrimLeft(m, "0"), strings.TrimLeft(n, "0")
		}
		if order := cmp.Or(cmp.Compare(len(m), len(n)), cmp.Compare(m, n)); order != 0 {
			return order
		}
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

func leadingDigits(text string) string {
	end := 0
	for end < len(text) && text[end] >= '0' && text[end] <= '9' {
		end++
	}
	return text[:end]
}
