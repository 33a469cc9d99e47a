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
	// Known, if not nil, is called at the end for each of the Files of Against.
	Known func(KnownReport)
	Budget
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
//
// It reads the input first. Known records are then kept only if their class may
// be one of the input's, and one that states its solution need not be solved.
type auditor struct {
	AuditOptions
	store   *spill.Store
	groups  *spill.Groups[member]
	classes *keyFilter // of the input; nil if it is against nothing
	count   int64      // the records read, of the input and then Against
	files   []fileStart
	report  AuditReport
}

type fileStart struct {
	file   *records.File
	number int64 // of its first record
}

func (a *auditor) run(ctx context.Context, in Input, memory int64) (err error) {
	if len(a.Against.Files) > 0 {
		a.classes = new(keyFilter)
	}
	if a.report.Tally, err = a.read(ctx, in, false); err != nil {
		return err
	}
	inputFiles := len(a.files)
	if a.report.Against, err = a.read(ctx, a.Against, true); err != nil {
		return err
	}
	var starts []int64 // of each known collection, and then the end
	for i, f := range a.files[inputFiles:] {
		if i == 0 || f.file.Origin != a.files[inputFiles+i-1].file.Origin {
			starts = append(starts, f.number)
		}
	}
	var known *knownTallies
	if starts != nil {
		if starts = append(starts, a.count); a.Known != nil {
			known = &knownTallies{related: make([][sudoku.Unrelated]bitset, len(starts)-1)}
		}
	}
	findings := spill.NewScatter[finding](a.store, a.report.Records)
	relaters := make([]func(*spill.Group[member]), groupThreads(in))
	for i := range relaters {
		relaters[i] = (&relater{
			ctx: ctx, threads: in.Threads, slabLength: int(max(memory/int64(len(relaters)*bytesPerMember), shortSlab)),
			knownStarts: starts, known: known, findings: findings.Putter(), withTransforms: a.Pairs != nil,
		}).relate
	}
	if err := a.groups.Drain(relaters...); err != nil {
		return err
	}
	for i := 0; known != nil && i < len(known.related); i++ {
		a.Known(KnownReport{a.Against.Files[i].Name, starts[i+1] - starts[i], known.count(i, a.report.Records)})
	}
	return a.tell(findings)
}

func (a *auditor) tell(findings *spill.Scatter[finding]) error {
	var counts Relations
	err := findings.Drain((*finding).beats, func(number int64, found *finding) error {
		if counts.count(found.relation); a.Pairs == nil {
			return nil
		}
		return a.Pairs(Pair{a.place(found.other, found.otherLine), a.place(number, found.line), found.relation, found.transform, a.fileOf(number).file.Size()})
	})
	a.report.setRelations(counts)
	return err
}

type auditScratch struct {
	solveScratch
	wanted  *keyFilter // nil if every class is
	keys    []keyset.Key
	members []member
	lines   []int64
}

// add makes record i a member of a solution's class or, given none, of its puzzle's.
func (s *auditScratch) add(b *records.Batch, i int, solution *sudoku.Grid) {
	last := len(s.members)
	s.keys, s.members = append(s.keys, keyset.Key{}), append(s.members, member{number: int64(i), line: s.lines[i]})
	if !s.members[last].align(&s.canon, &s.keys[last], &b.Puzzles[i], solution, s.wanted) {
		s.keys, s.members = s.keys[:last], s.members[:last]
	}
}

func (a *auditor) read(ctx context.Context, in Input, isKnown bool) (Tally, error) {
	improper := &a.report.Improper
	if isKnown {
		improper = &a.report.AgainstImproper
	}
	// A puzzle that was not solved may be ambiguous, and so equivalent to one with
	// another stated solution, or none. That matters only if the input has such puzzles.
	mayBeAmbiguous := a.report.Ambiguous > 0
	return stages[auditScratch]{
		work: func(b *records.Batch, s *auditScratch) error {
			if isKnown {
				s.wanted = a.classes
				s.solveUnstated(b)
			} else {
				s.solve(b.Puzzles)
			}
			s.keys, s.members, s.lines = s.keys[:0], s.members[:0], b.AppendLines(s.lines[:0])
			for i, solvability := range s.solvability {
				if solvability == sudoku.Unique {
					s.add(b, i, &s.solutions[i])
					continue
				}
				if solvability != unproved || mayBeAmbiguous {
					s.add(b, i, nil)
				}
				if b.Stated(i) != nil {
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
				if a.groups.Add(&s.keys[i], s.members[i]); a.classes != nil && !isKnown {
					a.classes.add(s.keys[i].Hash())
				}
			}
			a.count += int64(len(b.Puzzles))
			return a.store.Err()
		},
	}.run(ctx, in)
}

func (a *auditor) fileOf(number int64) fileStart {
	return a.files[sort.Search(len(a.files), func(i int) bool { return a.files[i].number > number })-1]
}

func (a *auditor) place(number, line int64) Place {
	start := a.fileOf(number)
	return Place{start.file.Name, line, number - start.number + 1}
}
