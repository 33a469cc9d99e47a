package cli

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"example.com/hapax/internal/base/phrase"
	"example.com/hapax/internal/base/sheet"
	"example.com/hapax/internal/base/stream"
	"example.com/hapax/sudoku/collection"
)

func sudokuAuditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit A [B]",
		Short: "Count the copies within a collection, or the leaks between two",
		Long: `Relate each record of B to those of A or, given one file, each record to the
earlier ones. A record counts once, under its closest relation: identical,
equivalent, subset (either way round), near-copy or same-solution.

The exit status is 1 if any record is related, and 0 if none is.`,
		Example: `  hapax sudoku audit bank.csv --json
  hapax sudoku audit train.csv test.csv --pairs leaks.csv`,
		Args: cobra.MaximumNArgs(2),
	}
	var options collection.AuditOptions
	asJSON := addJSONFlag(cmd)
	pairsName := cmd.Flags().String("pairs", "", "write a CSV `FILE` with a row for each related record")
	addBudgetFlags(cmd, &options.Budget)
	addOutputFlag(cmd)
	flags := addPuzzleFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		names := inputNames(args)
		options.Against = flags.input(names[:len(names)-1]...)
		in := flags.input(names[len(names)-1])
		var report collection.AuditReport
		audit := func() (err error) {
			report, err = collection.Audit(cmd.Context(), in, options)
			return err
		}
		err := writeOutput(cmd, func(w io.Writer) error {
			err := withPairs(cmd, *pairsName, &options, func() error { return flags.track(cmd, audit) })
			switch {
			case err != nil:
				return err
			case *asJSON:
				return writeJSON(w, report)
			}
			_, err = io.WriteString(w, describeAudit(report, names))
			return err
		})
		if err != nil {
			return err
		}
		summarizeAudit(cmd, report, names, *asJSON)
		if report.Related() > 0 {
			return errNo
		}
		return nil
	}
	return cmd
}

// withPairs runs an audit that writes its pairs to the named file, if there is one.
func withPairs(cmd *cobra.Command, name string, options *collection.AuditOptions, audit func() error) error {
	if name == "" {
		return audit()
	}
	return writeFile(cmd, name, func(w io.Writer) error {
		table := csv.NewWriter(w)
		table.Write([]string{"file_a", "line_a", "file_b", "line_b", "relation", "transform", "record_a", "record_b"})
		options.Pairs = func(p collection.Pair) error {
			number := func(n int64) string { return strconv.FormatInt(n, 10) }
			return table.Write([]string{
				inertPath(p.A.File), number(p.A.Line), inertPath(p.B.File), number(p.B.Line),
				p.Relation.String(), p.Transform.String(), number(p.A.Record), number(p.B.Record),
			})
		}
		if err := audit(); err != nil {
			return err
		}
		table.Flush()
		return table.Error()
	})
}

// inertPath names the same file in a way that no spreadsheet takes for a formula.
func inertPath(name string) string {
	if sheet.IsFormula(name) {
		return "./" + name
	}
	return name
}

func describeAudit(report collection.AuditReport, names []string) string {
	var text strings.Builder
	others := "an earlier one"
	if len(names) == 2 {
		others = fmt.Sprintf("one of the %s in %s", humanize.Comma(report.Against.Records), fileLabel(names[0]))
	}
	fmt.Fprintf(&text, "%s: %s, %s (%.1f%%) related to %s\n", fileLabel(names[len(names)-1]), phrase.Counted(report.Records, "puzzle"),
		humanize.Comma(report.Related()), 100*float64(report.Related())/float64(max(report.Records, 1)), others)
	width := len(humanize.Comma(report.Related()))
	for _, row := range []struct {
		count            int64
		relation, detail string
	}{
		{report.Identical, "identical", "the same cells"},
		{report.Equivalent, "equivalent", "a disguised copy"},
		{report.Subset, "subset", "a copy with clues only added, or only removed"},
		{report.NearCopy, "near-copy", "a copy with up to two clues added and two removed"},
		{report.SameSolution, "same-solution", "other clues from the same solution"},
	} {
		fmt.Fprintf(&text, "  %*s  %-14s %s\n", width, humanize.Comma(row.count), row.relation, row.detail)
	}
	if report.Improper != (collection.Improper{}) {
		text.WriteString(describeUntested(report.Improper) + "\n")
	}
	return text.String()
}

func describeUntested(count collection.Improper) string {
	return describeImproper(count) + ": tested only for being identical or equivalent, unless a solution is stated"
}

func summarizeAudit(cmd *cobra.Command, report collection.AuditReport, names []string, asJSON bool) {
	summarizeTally(cmd, report.Against, report.Tally)
	summarizeSpill(cmd, report.SpilledBytes)
	if report.AgainstImproper != (collection.Improper{}) {
		summarize(cmd, "%s has %s", fileLabel(names[0]), describeUntested(report.AgainstImproper))
	}
	if asJSON && report.Improper != (collection.Improper{}) {
		summarize(cmd, "%s has %s", fileLabel(names[len(names)-1]), describeUntested(report.Improper))
	}
}

func fileLabel(name string) string {
	if name == stream.Standard {
		return "standard input"
	}
	return name
}
