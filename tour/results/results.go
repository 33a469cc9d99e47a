// Package results turns the results files of package run into a table, with a row for
// each point's latest result.
package results

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/internal/base/stream"
	"example.com/hapax/tour/internal/exact"
	format "example.com/hapax/tour/internal/results"
)

// A Table has a row for each point, in the order in which they were first run. Its
// columns are the axes, the fields of the output, "status" and "seconds". The zero
// Table is empty.
//
// A point's latest result is the retry that took the place of a failure, or the later
// run of it by the same command in another file. Replicates within one file or in
// different shards each keep their row.
type Table struct {
	axes, fields []string
	fieldNumbers map[string]int
	rows         []*row
	byVisit      map[visit]*row
	failed       map[string][]*row // by the point's numbers, however they are spelt
}

type row struct {
	values  []string
	output  []jsontext.Value // by field; nil where it has none
	status  int
	seconds float64
	started time.Time
}

// A visit is the n-th run of a point by one command, in one shard of a file.
type visit struct {
	point, command, shard string
	n                     int
}

// Open reads results files, which may be packed, or standard input for "-".
func Open(ctx context.Context, names ...string) (*Table, error) {
	t := new(Table)
	for _, name := range names {
		in, err := stream.Open(ctx, name)
		if err != nil {
			return nil, err
		}
		err = t.Read(in.Name, in)
		if in.Close(); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// Read adds the results of a file. Errors give name as the file's.
func (t *Table) Read(name string, r io.Reader) error {
	if t.byVisit == nil {
		t.byVisit, t.failed, t.fieldNumbers = make(map[visit]*row), make(map[string][]*row), make(map[string]int)
	}
	counts := make(map[visit]int)
	_, err := format.Read(name, r, func(record *format.Record) error {
		if record.ByFunction() {
			restoreObject(record, name)
		}
		next, err := t.newRow(record)
		if err != nil {
			return diag.At(name, record.Line, 0, "%v", err)
		}
		if record.Retry && t.retry(next) {
			return nil
		}
		first := visit{point: fmt.Sprintf("%q", next.values), command: fmt.Sprintf("%q", record.Command), shard: record.Shard}
		counts[first]++
		t.add(visit{first.point, first.command, first.shard, counts[first]}, next)
		return nil
	})
	return err
}

// Axes returns the names of the columns that come before the output's.
func (t *Table) Axes() []string { return slices.Clone(t.axes) }

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.rows) }

func (t *Table) add(v visit, next *row) {
	old := t.byVisit[v]
	switch {
	case old == nil:
		old, t.byVisit[v], t.rows = next, next, append(t.rows, next)
	case !next.started.Before(old.started):
		*old = *next
	}
	if key := old.numbers(); old.status != 0 && !slices.Contains(t.failed[key], old) {
		t.failed[key] = append(t.failed[key], old)
	}
}

// retry puts a row in the place of the oldest failure at its point, and reports whether
// the table has it then. A copy of the file may have brought it already.
func (t *Table) retry(next *row) bool {
	var oldest *row
	for _, old := range t.failed[next.numbers()] {
		if old.started.Equal(next.started) && !old.started.IsZero() {
			return true
		}
		if old.status != 0 && (oldest == nil || old.isRetriedBefore(oldest, next)) {
			oldest = old
		}
	}
	if oldest != nil && !next.started.Before(oldest.started) {
		*oldest = *next
	}
	return oldest != nil
}

// isRetriedBefore prefers the failure that is spelt as the retry is, and then the older.
func (r *row) isRetriedBefore(other, retry *row) bool {
	if alike := slices.Equal(r.values, retry.values); alike != slices.Equal(other.values, retry.values) {
		return alike
	}
	return r.started.Before(other.started)
}

// numbers returns a key that is the same for 0.5 and 0.50.
func (r *row) numbers() string {
	values := slices.Clone(r.values)
	for i, value := range values {
		if n, _, ok := exact.Parse(value); ok {
			values[i] = n.String()
		}
	}
	return fmt.Sprintf("%q", values)
}
