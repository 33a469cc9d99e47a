package cli

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"example.com/hapax/cse"
)

// A fastReport says what --math fast would make of a source file.
type fastReport struct {
	Operations    int64   `json:"operations"`
	RoundingError float64 `json:"-"` // it may be infinite, which JSON lacks
}

func (r *fastReport) String() string {
	return fmt.Sprintf("With --math fast it would take %s operations, with a rounding error of %.1g at sample points. "+
		"But a comparison near a tie could go the other way, terms that cancel could lose digits, and very large or small values could leave the range.",
		humanize.Comma(r.Operations), r.RoundingError)
}

// tryFastMath rewrites a source file again with --math fast, if the default's rules
// have held much back. It returns nil unless that gains enough to weigh the risk.
// The gain comes late in a search, so nothing quicker can estimate it.
func tryFastMath(cmd *cobra.Command, in cse.Input, options cse.Options, safe *cse.Result) (*fastReport, error) {
	const maxOperations = 20_000 // past this, the wait is too long for a hint
	if options.Math != "" || safe.Source == nil || !safe.Source.MayGainFromFast || safe.After.Total() > maxOperations {
		return nil, nil
	}
	options.Math = cse.Fast
	fast, err := optimizeWithProgress(cmd, in, options)
	if err != nil || 20*fast.After.Total() > 19*safe.After.Total() {
		return nil, cmd.Context().Err() // the rewrite is written, so a failure here only costs the hint
	}
	return &fastReport{fast.After.Total(), fast.ErrorAfter}, nil
}
