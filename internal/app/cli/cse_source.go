package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"example.com/hapax/cse"
	"example.com/hapax/internal/base/diag"
)

// addPromiseFlags adds the flags that tell what a source file does not show.
func addPromiseFlags(cmd *cobra.Command, p *cse.Promises) {
	cmd.Flags().StringSliceVar(&p.Real, "real", nil, "in a source file, the types or variables that match `GLOB` hold real floating-point numbers")
	cmd.Flags().StringSliceVar(&p.Pure, "pure", nil, "in a source file, calls that match `GLOB` have no effects, and depend only on their arguments")
	cmd.Flags().BoolVar(&p.NoOverlap, "no-overlap", false, "in a source file, arrays with different names never overlap")
}

// describeSource says what changed in a source file, what stayed, and which flags would change more.
func describeSource(r *cse.SourceReport) (lines []string) {
	blocks := func(n int) string { return english.Plural(n, "block", "") }
	if r.Regrouped > 0 {
		lines = append(lines, "Regrouped "+blocks(r.Regrouped)+", whose last digits may change.")
	}
	if r.Shared > 0 {
		lines = append(lines, "Shared repeats in "+blocks(r.Shared)+", which keeps every bit.")
	}
	if r.Regrouped+r.Shared == 0 {
		lines = append(lines, "Found nothing to save, so the file stays as it is.")
	}
	const maxCauses = 6
	for i, left := range r.Left {
		if i == maxCauses {
			lines = append(lines, "Left more for "+english.Plural(len(r.Left)-i, "other cause", "")+".")
			break
		}
		lines = append(lines, describeLeft(left))
	}
	if flags := promiseFlags(r.Suggested); len(flags) > 0 {
		lines = append(lines, "If these are true of your code, add them to gain more:", "  "+strings.Join(flags, " "))
	}
	return lines
}

func describeLeft(left cse.Left) string {
	numbers := make([]string, len(left.Lines))
	for i, line := range left.Lines {
		numbers[i] = strconv.Itoa(line)
	}
	text := fmt.Sprintf("Left %s %s at %s %s: %s", humanize.Comma(int64(left.Operations)), english.PluralWord(left.Operations, "operation", ""),
		english.PluralWord(len(numbers), "line", ""), firstFew(numbers), left.Cause)
	if len(left.Names) > 0 {
		text += " (" + firstFew(left.Names) + ")"
	}
	return text + "."
}

func firstFew(items []string) string {
	const few = 4
	if len(items) > few {
		return fmt.Sprintf("%s and %s more", strings.Join(items[:few], ", "), humanize.Comma(int64(len(items)-few)))
	}
	return strings.Join(items, ", ")
}

func promiseFlags(p cse.Promises) (flags []string) {
	for _, option := range []diag.Option{
		{Field: "Real", Value: strings.Join(p.Real, ",")},
		{Field: "Pure", Value: strings.Join(p.Pure, ",")},
		{Field: "Temps", Value: strings.Join(p.Temps, ",")},
	} {
		if option.Value != "" {
			flags = append(flags, asFlag(option))
		}
	}
	if p.NoOverlap {
		flags = append(flags, asFlag(diag.Option{Field: "NoOverlap"}))
	}
	return flags
}
