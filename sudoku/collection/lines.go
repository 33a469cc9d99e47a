package collection

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"

	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/collection/internal/records"
	"example.com/hapax/sudoku/internal/cells"
	"example.com/hapax/sudoku/internal/minlex"
)

// Canon writes each puzzle's canonical form on a line. For the solution form, a
// puzzle without exactly one solution is a bad record.
func Canon(ctx context.Context, w io.Writer, in Input, form sudoku.Form) (Tally, error) {
	formOf := (*minlex.Search).Minlex
	switch form {
	case sudoku.MinlexForm:
	case sudoku.PatternForm:
		formOf = (*minlex.Search).Pattern
	case sudoku.SolutionForm:
		return toText(w, appendSolutionForms).run(ctx, in)
	default:
		return Tally{}, fmt.Errorf("there is no form %d", form)
	}
	return toText(w, func(b *records.Batch, s *textScratch) error {
		for i := range b.Puzzles {
			grid := (*[81]uint8)(&b.Puzzles[i])
			formOf(&s.search, grid, grid)
		}
		for i := range b.Puzzles {
			s.addLine(&b.Puzzles[i])
		}
		return nil
	}).run(ctx, in)
}

func appendSolutionForms(b *records.Batch, s *textScratch) error {
	s.solve(b.Puzzles)
	for i, solvability := range s.solvability {
		if solvability == sudoku.Unique {
			canonical, _ := s.canon.Solution(&b.Puzzles[i], &s.solutions[i])
			s.addLine(&canonical)
		} else if err := b.Refuse(i, "this puzzle is "+solvability.String()+", and the solution form needs exactly one solution"); err != nil {
			return err
		}
	}
	return nil
}

// Improper counts the puzzles that have not exactly one solution.
type Improper struct {
	Unsolvable int64 `json:"unsolvable"`
	Ambiguous  int64 `json:"ambiguous"`
}

func (c *Improper) count(all []sudoku.Solvability) {
	for _, solvability := range all {
		switch solvability {
		case sudoku.Unsolvable:
			c.Unsolvable++
		case sudoku.Ambiguous:
			c.Ambiguous++
		}
	}
}

// A SolveReport is what [Solve] found.
type SolveReport struct {
	Tally
	Improper
}

// Solve writes a line for each puzzle: its solution, "unsolvable" if it has
// none, or "ambiguous" if it has several.
func Solve(ctx context.Context, w io.Writer, in Input) (report SolveReport, err error) {
	solving := toText(w, func(b *records.Batch, s *textScratch) error {
		s.solutions = b.Puzzles // in place, to touch less memory
		s.solve(b.Puzzles)
		for i, solvability := range s.solvability {
			if solvability == sudoku.Unique {
				s.addLine(&s.solutions[i])
			} else {
				s.text = fmt.Appendln(s.text, solvability)
			}
		}
		return nil
	})
	write := solving.drain
	solving.drain = func(b *records.Batch, s *textScratch) error {
		report.Improper.count(s.solvability)
		return write(b, s)
	}
	report.Tally, err = solving.run(ctx, in)
	return report, err
}

// Symmetries writes each puzzle's number of automorphisms on a line.
func Symmetries(ctx context.Context, w io.Writer, in Input) (Tally, error) {
	return toText(w, func(b *records.Batch, s *textScratch) error {
		for i := range b.Puzzles {
			s.text = append(strconv.AppendInt(s.text, int64(s.canon.Symmetries(&b.Puzzles[i])), 10), '\n')
		}
		return nil
	}).run(ctx, in)
}

// Shuffle writes each puzzle on a line in a random disguise, which depends only
// on the seed and the number of puzzles before it.
func Shuffle(ctx context.Context, w io.Writer, in Input, seed uint64) (Tally, error) {
	streams := rand.New(rand.NewPCG(seed, 0))
	shuffling := toText(w, func(b *records.Batch, s *textScratch) error {
		var source rand.PCG
		random := rand.New(&source)
		for i := range b.Puzzles {
			source.Seed(s.seeds[i], seed)
			disguised := sudoku.RandomTransform(random).Apply(b.Puzzles[i])
			s.addLine(&disguised)
		}
		return nil
	})
	shuffling.prepare = func(b *records.Batch, s *textScratch) {
		s.seeds = resize(s.seeds, len(b.Puzzles))
		for i := range s.seeds {
			s.seeds[i] = streams.Uint64()
		}
	}
	return shuffling.run(ctx, in)
}

// A solveScratch is what one core needs to solve and canonicalize batches.
type solveScratch struct {
	canon       sudoku.Canonicalizer
	solutions   []sudoku.Grid
	solvability []sudoku.Solvability
}

func (w *solveScratch) solve(puzzles []sudoku.Grid) {
	w.solutions, w.solvability = resize(w.solutions, len(puzzles)), resize(w.solvability, len(puzzles))
	sudoku.SolveAll(puzzles, w.solutions, w.solvability)
}

type textScratch struct {
	solveScratch
	search minlex.Search // for forms without their transforms
	seeds  []uint64
	text   []byte
}

const lineBytes = len(sudoku.Grid{}) + 1

// addLine spares the copy of the grid that its AppendText would make.
func (s *textScratch) addLine(g *sudoku.Grid) {
	start := len(s.text)
	s.text = slices.Grow(s.text, lineBytes)[:start+lineBytes]
	cells.Encode((*[81]byte)(s.text[start:]), (*[81]uint8)(g))
	s.text[start+lineBytes-1] = '\n'
}

// toText returns the stages that write the text that work makes of each batch.
func toText(w io.Writer, work func(*records.Batch, *textScratch) error) stages[textScratch] {
	return stages[textScratch]{
		work: func(b *records.Batch, s *textScratch) error {
			s.text = slices.Grow(s.text[:0], len(b.Puzzles)*lineBytes)
			return work(b, s)
		},
		drain: func(_ *records.Batch, s *textScratch) error {
			_, err := w.Write(s.text)
			return err
		},
	}
}
