package contest

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/tour"
)

// Hyperclock solves the problem from ONTAK 2007: turn one dial by one notch at a
// time, so that every state shows once and the last move returns to the start.
// That is a strict closed tour of rings.
func Hyperclock(ctx context.Context, name string, input []byte, w io.Writer) error {
	sizes, err := readDials(name, input)
	if err != nil {
		return err
	}
	sweep := tour.Sweep{Closed: true, Strict: true}
	var dials []int // the number of each axis's dial
	for i, size := range sizes {
		if size > 1 {
			dial := fmt.Sprint("dial", i+1)
			sweep.Axes, sweep.Ring = append(sweep.Axes, tour.Range(dial, 1, float64(size), 1)), append(sweep.Ring, dial)
			dials = append(dials, i+1)
		}
	}
	if len(dials) == 0 {
		_, err := io.WriteString(w, "1 1\n") // a dial with one position turns onto itself
		return err
	}
	plan, err := sweep.Plan(ctx)
	if err != nil {
		return diag.At(name, 0, 0, "%v", err)
	}
	return plan.WriteMoves(ctx, w, func(line []byte, column, notches int) []byte {
		return fmt.Appendf(line, "%d %d", dials[column], notches)
	})
}

// readDials reads the number of dials, and returns their sizes.
func readDials(name string, input []byte) (sizes []int, err error) {
	count := 0
	for _, word := range regexp.MustCompile(`\S+`).FindAllIndex(input, -1) {
		n, err := strconv.Atoi(string(input[word[0]:word[1]]))
		switch {
		case err != nil || n < 1:
			return nil, diag.InText(name, input, word[0], "expected a whole number, 1 or more")
		case count == 0:
			count = n
		case len(sizes) == count:
			return nil, diag.InText(name, input, word[0], "there are more sizes than the %d announced", count)
		default:
			sizes = append(sizes, n)
		}
	}
	switch {
	case count == 0:
		return nil, diag.InText(name, input, len(input), "expected the number of dials")
	case len(sizes) < count:
		return nil, diag.InText(name, input, len(input), "the input ends after %d of %d sizes", len(sizes), count)
	}
	return sizes, nil
}
