package collection

import "example.com/hapax/sudoku"

// An AuditReport counts each related record once, under its closest relation.
// Improper puzzles are tested only for being identical or equivalent, unless
// their records state a solution.
type AuditReport struct {
	Tally
	Identical    int64 `json:"identical"`
	Equivalent   int64 `json:"equivalent"`
	Subset       int64 `json:"subset"` // either way round
	NearCopy     int64 `json:"near_copy"`
	SameSolution int64 `json:"same_solution"`
	Improper

	Against         Tally    `json:"-"`
	AgainstImproper Improper `json:"-"` // of those that state no solution; the others are not solved
	SpilledBytes    int64    `json:"-"`
}

// Related returns the number of records that have any relation.
func (r AuditReport) Related() int64 { return r.Relations().Total() }

// Relations returns the report's counts of related records.
func (r AuditReport) Relations() Relations {
	return Relations{r.Identical, r.Equivalent, r.Subset, r.NearCopy, r.SameSolution}
}

func (r *AuditReport) setRelations(c Relations) {
	r.Identical, r.Equivalent, r.Subset, r.NearCopy, r.SameSolution = c.Identical, c.Equivalent, c.Subset, c.NearCopy, c.SameSolution
}

// Relations count records by their closest relation.
type Relations struct {
	Identical    int64 `json:"identical"`
	Equivalent   int64 `json:"equivalent"`
	Subset       int64 `json:"subset"` // either way round
	NearCopy     int64 `json:"near_copy"`
	SameSolution int64 `json:"same_solution"`
}

// Total returns the number of records that have any relation.
func (r Relations) Total() int64 {
	return r.Identical + r.Equivalent + r.Subset + r.NearCopy + r.SameSolution
}

func (r *Relations) count(relation sudoku.Relation) {
	*[...]*int64{
		sudoku.Identical: &r.Identical, sudoku.Equivalent: &r.Equivalent, sudoku.Subset: &r.Subset,
		sudoku.Superset: &r.Subset, sudoku.NearCopy: &r.NearCopy, sudoku.SameSolution: &r.SameSolution,
	}[relation]++
}

// A Pair is a record B of the input, and the earliest record A of those with the
// closest relation to it.
type Pair struct {
	A, B      Place
	Relation  sudoku.Relation  // of A to B
	Transform sudoku.Transform // takes A toward B
	Size      int              // of both puzzles
}

// A Place is where a record is.
type Place struct {
	File   string
	Line   int64
	Record int64 // its number among the file's puzzles, from 1
}
