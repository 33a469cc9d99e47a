// Package phrase words numbers alike in summaries and pictures.
package phrase

import (
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Counted returns, for example, "1 puzzle" or "49,158 puzzles".
func Counted[N int | int64](n N, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(int(n), noun, "")
}
