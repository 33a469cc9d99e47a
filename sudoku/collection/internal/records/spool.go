package records

import (
	"slices"

	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/collection/internal/spill"
)

// A Spool keeps batches until it is known which of their records to write, since
// a pipe cannot be read twice.
type Spool struct {
	store   *spill.Store
	batches []spooled
	text    *spill.Log[byte]
	records *spill.Log[record]
	loose   *spill.Log[span]
	puzzles *spill.Log[sudoku.Grid] // only where they are needed
}

// A spooled batch is its file, and how much it has in each log.
type spooled struct {
	file                          *File
	start                         position
	text, records, loose, puzzles int32
}

// NewSpool returns an empty spool.
func NewSpool(store *spill.Store) *Spool {
	return &Spool{
		store: store, text: spill.NewLog[byte](store), records: spill.NewLog[record](store),
		loose: spill.NewLog[span](store), puzzles: spill.NewLog[sudoku.Grid](store),
	}
}

// Add keeps a copy of b. Its puzzles are kept if asked for, or if a [Writer] may have to draw them.
func (s *Spool) Add(b *Batch, withPuzzles bool) error {
	var puzzles []sudoku.Grid
	if withPuzzles || slices.ContainsFunc(b.records, func(r record) bool { return r.sharers > 1 }) {
		puzzles = b.Puzzles
	}
	s.batches = append(s.batches, spooled{b.File, b.start, int32(len(b.text)), int32(len(b.records)), int32(len(b.loose)), int32(len(puzzles))})
	s.text.Append(b.text)
	s.records.Append(b.records)
	s.loose.Append(b.loose)
	s.puzzles.Append(puzzles)
	return s.store.Err()
}

// Replay visits the batches in order. They are good only for writing, and
// count is the number of their records.
func (s *Spool) Replay(visit func(b *Batch, count int) error) error {
	text, records, loose, puzzles := s.text.Cursor(), s.records.Cursor(), s.loose.Cursor(), s.puzzles.Cursor()
	var b Batch
	for _, kept := range s.batches {
		b.File, b.start = kept.file, kept.start
		b.text = text.Take(b.text[:0], int(kept.text))
		b.records = records.Take(b.records[:0], int(kept.records))
		b.loose = loose.Take(b.loose[:0], int(kept.loose))
		b.Puzzles = puzzles.Take(b.Puzzles[:0], int(kept.puzzles))
		if err := s.store.Err(); err != nil {
			return err
		}
		if err := visit(&b, len(b.records)); err != nil {
			return err
		}
	}
	return nil
}
