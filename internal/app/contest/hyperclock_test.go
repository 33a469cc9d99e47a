package contest

import (
	"fmt"
	"strings"
	"testing"
)

// judgeDials replays the answer for some dials.
func judgeDials(t *testing.T, sizes []int) {
	var answer strings.Builder
	input := fmt.Sprintln(len(sizes), strings.Trim(fmt.Sprint(sizes), "[]"))
	if err := Hyperclock(t.Context(), "", []byte(input), &answer); err != nil {
		t.Fatal(err)
	}
	hands, seen := make([]int, len(sizes)), make(map[string]bool)
	start, states := fmt.Sprint(hands), 1
	for _, size := range sizes {
		states *= size
	}
	for line := range strings.Lines(answer.String()) {
		var dial, direction int
		if _, err := fmt.Sscanf(line, "%d %d\n", &dial, &direction); err != nil || direction*direction != 1 || seen[fmt.Sprint(hands)] {
			t.Fatalf("dials %v: bad move %q at %v", sizes, line, hands)
		}
		seen[fmt.Sprint(hands)] = true
		hands[dial-1] = (hands[dial-1] + direction + sizes[dial-1]) % sizes[dial-1]
	}
	if len(seen) != states || fmt.Sprint(hands) != start {
		t.Errorf("dials %v: %d states, ending at %v", sizes, len(seen), hands)
	}
}

func TestHyperclockToursEveryState(t *testing.T) {
	for a := 1; a <= 7; a++ {
		judgeDials(t, []int{a})
		for b := 1; b <= 7; b++ {
			for c := 1; c <= 7; c++ {
				judgeDials(t, []int{a, b, c})
			}
		}
	}
	for _, sizes := range [][]int{{1, 3}, {3, 1001}, {3, 5, 3, 7, 3, 1, 5}, {3, 3, 3, 3, 3, 2}} {
		judgeDials(t, sizes)
	}
}

func TestHyperclockNamesWhatIsWrongWithItsInput(t *testing.T) {
	for input, want := range map[string]string{
		"":             "in:1:1: expected the number of dials",
		"2\n3":         "in:2:2: the input ends after 1 of 2 sizes",
		"1\n3 4":       "in:2:3: there are more sizes",
		"2\r\n3 0":     "in:2:3: expected a whole number",
		"1 9999999999": "more values than the limit",
	} {
		if err := Hyperclock(t.Context(), "in", []byte(input), new(strings.Builder)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", input, err, want)
		}
	}
}
