package collection

import (
	"context"
	"sort"

	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/collection/internal/keyset"
	"example.com/hapax/sudoku/collection/internal/records"
	"example.com/hapax/sudoku/collection/internal/spill"
)

// AuditOptions say what [Audit] compares, and what it tells.
type AuditOptions struct {
	// Against holds the records to look for. If it has no files, each record
	// is related to the earlier ones of the input itself.
	Against Input
	// Pairs, if not nil, is called for each related record, in input order.
	Pairs func(Pair) error
	Budget
}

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
	AgainstImproper Improper `json:"-"`
	SpilledBytes    int64    `json:"-"`
}

// Related returns the number of records that have any relation.
func (r AuditReport) Related() int64 {
	return r.Identical + r.Equivalent + r.Subset + r.NearCopy + r.SameSolution
}

func (r *AuditReport) count(relation sudoku.Relation) {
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
}

// A Place is where a record is.
type Place struct {
	File   string
	Line   int64
	Record int64 // its number among the file's puzzles, from 1
}

// Audit finds the records of the input that copy others, or share their solution.
func Audit(ctx context.Context, in Input, options AuditOptions) (AuditReport, error) {
	memory := options.usable(in)
	store := spill.NewStore(ctx, options.TempDir, memory)
	defer store.Close()
	a := auditor{AuditOptions: options, store: store, groups: spill.NewGroups[member](store)}
	err := a.run(ctx, in, memory/4)
	a.report.SpilledBytes = store.Spilled()
	return a.report, err
}

// An auditor groups the records by solution, relates those of each group, and
// puts the findings back in input order.
type auditor struct {
	AuditOptions
	store  *spill.Store
	groups *spill.Groups[member]
	count  int64 // the records read, of Against and then the input
	files  []fileStart
	report AuditReport
}

type fileStart struct {
	file   *records.File
	number int64 // of its first record
}

func (a *auditor) run(ctx context.Context, in Input, memory int64) (err error) {
	if a.report.Against, err = a.read(ctx, a.Against, &a.report.AgainstImproper); err != nil {
		return err
	}
	if a.report.Tally, err = a.read(ctx, in, &a.report.Improper); err != nil {
		return err
	}
	references := a.count
	if len(a.Against.Files) > 0 {
		references = a.report.Against.Records
	}
	findings := spill.NewScatter[finding](a.store, a.count)
	relaters := make([]func(*spill.Group[member]), groupThreads(in))
	for i := range relaters {
		relaters[i] = (&relater{
			ctx: ctx, threads: in.Threads, slabLength: int(max(memory/int64(len(relaters)*bytesPerMember), shortSlab)),
			references: references, audited: a.report.Against.Records,
			findings: findings.Putter(), withTransforms: a.Pairs != nil,
		}).relate
	}
	if err := a.groups.Drain(relaters...); err != nil {
		return err
	}
	return findings.Drain((*finding).beats, func(number int64, found *finding) error {
		if a.report.count(found.relation); a.Pairs == nil {
			return nil
		}
		return a.Pairs(Pair{a.place(found.other, found.otherLine), a.place(number, found.line), found.relation, found.transform})
	})
}

type auditScratch struct {
	solveScratch
	keys    []keyset.Key
	members []member
	lines   []int64
}

// add makes record i a member of a solution's class or, given none, of its puzzle's.
func (s *auditScratch) add(b *records.Batch, i int, solution *sudoku.Grid) {
	last := len(s.members)
	s.keys, s.members = append(s.keys, keyset.Key{}), append(s.members, member{number: int64(i), line: s.lines[i]})
	s.members[last].align(&s.canon, &s.keys[last], &b.Puzzles[i], solution)
}

func (a *auditor) read(ctx context.Context, in Input, improper *Improper) (Tally, error) {
	return stages[auditScratch]{
		work: func(b *records.Batch, s *auditScratch) error {
			s.solve(b.Puzzles)
			s.keys, s.members, s.lines = s.keys[:0], s.members[:0], b.AppendLines(s.lines[:0])
			for i, solvability := range s.solvability {
				if solvability == sudoku.Unique {
					s.add(b, i, &s.solutions[i])
					continue
				}
				if s.add(b, i, nil); b.Stated(i) != nil {
					s.add(b, i, b.Stated(i))
				}
			}
			return nil
		},
		drain: func(b *records.Batch, s *auditScratch) error {
			if len(a.files) == 0 || a.files[len(a.files)-1].file != b.File {
				a.files = append(a.files, fileStart{b.File, a.count})
			}
			improper.count(s.solvability)
			for i := range s.members {
				s.members[i].number += a.count
				a.groups.Add(&s.keys[i], s.members[i])
			}
			a.count += int64(len(b.Puzzles))
			return a.store.Err()
		},
	}.run(ctx, in)
}

func (a *auditor) place(number, line int64) Place {
	start := a.files[sort.Search(len(a.files), func(i int) bool { return a.files[i].number > number })-1]
	return Place{start.file.Name, line, number - start.number + 1}
}
