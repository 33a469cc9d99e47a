package collection

import (
	"context"
	"io"

	"example.com/hapax/sudoku/collection/internal/keyset"
	"example.com/hapax/sudoku/collection/internal/records"
	"example.com/hapax/sudoku/collection/internal/spill"
)

// DedupeOptions say what [Dedupe] drops.
type DedupeOptions struct {
	// BySolution keeps one puzzle for each solution, up to equivalence. Puzzles
	// without exactly one solution go by the one that they state, or else by puzzle.
	BySolution bool
	// Against holds puzzles that must not leak into the result: a puzzle is
	// dropped if it, or its solution, is equivalent to one of theirs.
	Against Input
	To      Format // of the result; see [Format]
	// Kept, if not nil, is called in order for each puzzle that is kept, with its number from 0.
	Kept func(record int64)
	Budget
}

// A DedupeReport says what became of the records.
type DedupeReport struct {
	Tally
	Against              Tally
	Kept, Copies, Leaked int64
	SpilledBytes         int64
}

// Dedupe writes the first record of each class of equivalent puzzles, untouched
// and in input order, with the input's header and comments.
func Dedupe(ctx context.Context, w io.Writer, in Input, options DedupeOptions) (DedupeReport, error) {
	memory := options.usable(in)
	store := spill.NewStore(ctx, options.TempDir, memory/4)
	defer store.Close()
	d := deduper{
		DedupeOptions: options, out: &recordWriter{w: w, to: options.To, store: store},
		seen: keyset.New(memory - memory/4), store: store, undecided: spill.NewGroups[int64](store),
	}
	err := d.run(ctx, in)
	d.report.SpilledBytes = store.Spilled()
	return d.report, err
}

// A deduper decides and writes each record at once, until its set of keys is
// full. From then on it spools the batches, and notes the keys that the set does
// not hold. At the end it groups those, and writes from the spool.
type deduper struct {
	DedupeOptions
	out    *recordWriter
	seen   *keyset.Set
	report DedupeReport

	store          *spill.Store
	spool          *records.Spool // nil until the set is full
	spooled        int64
	undecided      *spill.Groups[int64] // the numbers of spooled records, or banned
	bansOverflowed bool
	copies, leaks  bitset // of spooled records

	verdicts []verdict
	keep     []bool
}

// banned stands for the puzzles of Against among the numbers of records.
const banned = -1

type verdict uint8

const (
	kept verdict = iota
	copied
	leaked
	undecided
)

func (d *deduper) run(ctx context.Context, in Input) (err error) {
	banning := stages[keyScratch]{drain: d.ban, work: func(b *records.Batch, s *keyScratch) error {
		s.solveUnstated(b)
		s.keySolutions(b)
		s.keyAmbiguous(b)
		return nil
	}}
	if d.report.Against, err = banning.run(ctx, d.Against); err != nil {
		return err
	}
	if d.report.Tally, err = (stages[keyScratch]{work: d.findKeys, drain: d.classify, output: destination{d.To, true}}).run(ctx, in); err != nil {
		return err
	}
	if d.spool != nil {
		if err := d.writeSpool(); err != nil {
			return err
		}
	}
	return d.out.Close()
}

func (d *deduper) hasBans() bool { return d.report.Against.Records > 0 }

func (d *deduper) findKeys(b *records.Batch, s *keyScratch) error {
	if d.BySolution || d.hasBans() {
		s.solveUnstated(b)
		s.keySolutions(b)
	}
	if d.hasBans() {
		s.keyAmbiguous(b)
	}
	if !d.BySolution {
		s.keyPuzzles(b)
		return nil
	}
	// The solution is also the record's own class, which must not pass for a banned one.
	own := &s.byPuzzle
	own.keys = append(own.keys[:0], s.bySolution.keys...)
	for i := range own.keys {
		own.keys[i][markedByte] &^= solutionMark
	}
	own.hash()
	return nil
}

func (d *deduper) ban(_ *records.Batch, s *keyScratch) error {
	for _, k := range []*keys{&s.bySolution, &s.byAmbiguous} {
		for i, hash := range k.hashes {
			if key := &k.keys[i]; d.seen.Add(key, hash) == keyset.NoRoom {
				d.undecided.Add(key, banned)
				d.bansOverflowed = true
			}
		}
	}
	return d.store.Err()
}

func (d *deduper) classify(b *records.Batch, s *keyScratch) error {
	const lookAhead = 64
	d.verdicts = resize(d.verdicts, len(b.Puzzles))
	own, solutions := &s.byPuzzle, &s.bySolution
	clear(d.verdicts)
	for j, i := range s.ambiguous {
		if d.seen.Has(&s.byAmbiguous.keys[j], s.byAmbiguous.hashes[j]) {
			d.verdicts[i] = leaked
		}
	}
	for i := range d.verdicts {
		if i%lookAhead == 0 {
			d.seen.Prefetch(own.hashes[i:min(i+lookAhead, len(d.verdicts))])
		}
		if d.hasBans() && (d.verdicts[i] == leaked || d.seen.Has(&solutions.keys[i], solutions.hashes[i])) {
			d.verdicts[i] = leaked
			continue
		}
		switch d.seen.Add(&own.keys[i], own.hashes[i]) {
		case keyset.Added:
			d.verdicts[i] = kept
		case keyset.Present:
			d.verdicts[i] = copied
		case keyset.NoRoom:
			if d.verdicts[i] = undecided; d.spool == nil {
				d.spool = records.NewSpool(d.store)
			}
		}
	}
	if d.spool == nil {
		return d.write(b)
	}
	return d.postpone(b, s)
}

func (d *deduper) postpone(b *records.Batch, s *keyScratch) error {
	for j, i := range s.ambiguous {
		if d.bansOverflowed && d.verdicts[i] == undecided {
			d.undecided.Add(&s.byAmbiguous.keys[j], d.spooled+int64(i))
		}
	}
	for i, verdict := range d.verdicts {
		switch verdict {
		case copied:
			d.copies.add(d.spooled)
		case leaked:
			d.leaks.add(d.spooled)
		case undecided:
			d.undecided.Add(&s.byPuzzle.keys[i], d.spooled)
			if d.bansOverflowed {
				d.undecided.Add(&s.bySolution.keys[i], d.spooled)
			}
		}
		d.spooled++
	}
	if err := d.out.Admit(b); err != nil {
		return err
	}
	return d.spool.Add(b, d.out.needsPuzzles())
}

func (d *deduper) writeSpool() error {
	if err := d.undecided.Drain(d.decide); err != nil {
		return err
	}
	var record int64
	return d.spool.Replay(func(b *records.Batch, count int) error {
		d.verdicts = resize(d.verdicts, count)
		for i := range d.verdicts {
			switch {
			case d.leaks.has(record):
				d.verdicts[i] = leaked
			case d.copies.has(record):
				d.verdicts[i] = copied
			default:
				d.verdicts[i] = kept
			}
			record++
		}
		return d.write(b)
	})
}

// decide drops all but the first of a class, or all that share a banned solution.
func (d *deduper) decide(group *spill.Group[int64]) {
	if group.Len == 1 {
		return
	}
	started, isBanned := false, false
	for record := range group.Values {
		switch {
		case *record == banned:
			isBanned = true
		case isBanned:
			d.leaks.add(*record)
		case started && !isBySolution(group.Key):
			d.copies.add(*record)
		}
		started = true
	}
}

// write writes a batch whose verdicts are all decided.
func (d *deduper) write(b *records.Batch) error {
	var counts [undecided]int64
	d.keep = resize(d.keep, len(d.verdicts))
	for i, verdict := range d.verdicts {
		d.keep[i] = verdict == kept
		counts[verdict]++
	}
	for i := 0; d.Kept != nil && i < len(d.keep); i++ {
		if d.keep[i] {
			d.Kept(d.report.Kept + d.report.Copies + d.report.Leaked + int64(i))
		}
	}
	d.report.Kept += counts[kept]
	d.report.Copies += counts[copied]
	d.report.Leaked += counts[leaked]
	return d.out.Write(b, d.keep)
}
