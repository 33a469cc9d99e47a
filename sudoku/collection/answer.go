package collection

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/sudoku"
	"example.com/hapax/sudoku/collection/internal/records"
	"example.com/hapax/sudoku/internal/cells"
	"example.com/hapax/sudoku/internal/minlex"
)

// A Question is something that [Answer] can ask of each puzzle.
type Question struct {
	column   string // the name of its answers
	isNumber bool
	err      error
	// answer adds a line to s.text for each puzzle, and clears s.keep for any that it refuses.
	answer func(ctx context.Context, b *records.Batch, s *textScratch) error
}

// Output says what is written for each record.
type Output struct {
	// Keep writes whole records, in the kind of file that they came in, and not only lines of results.
	Keep bool
	// To is the format of those records; see [Format].
	To Format
}

// Answer writes the answer for each puzzle on a line or, with Keep, as one more column of its record.
// The report counts improper puzzles only if the question solves them.
func Answer(ctx context.Context, w io.Writer, in Input, q Question, output Output) (report SolveReport, err error) {
	if q.err != nil {
		return report, q.err
	}
	out, err := output.open(ctx, w, in)
	if err != nil {
		return report, err
	}
	defer out.release()
	report.Tally, err = stages[textScratch]{
		output: destination{to: output.To},
		work: func(b *records.Batch, s *textScratch) error {
			s.begin(b)
			s.isKeeping = output.Keep
			if err := q.answer(ctx, b, s); err != nil || !output.Keep {
				return err
			}
			b.AddColumn(q.column, s.text, q.isNumber)
			return nil
		},
		drain: func(b *records.Batch, s *textScratch) error {
			if report.Improper.count(s.solvability); output.Keep {
				return out.Write(b, s.keep)
			}
			_, err := w.Write(s.text)
			return err
		},
	}.run(ctx, in)
	if err == nil {
		err = out.Close()
	}
	return report, err
}

// Canon writes each puzzle's canonical form on a line. For the solution form, a
// puzzle without exactly one solution is a bad record.
func Canon(ctx context.Context, w io.Writer, in Input, form sudoku.Form) (Tally, error) {
	report, err := Answer(ctx, w, in, CanonicalForm(form), Output{})
	return report.Tally, err
}

// Solve writes a line for each puzzle: its solution, "unsolvable" if it has
// none, or "ambiguous" if it has several.
func Solve(ctx context.Context, w io.Writer, in Input) (SolveReport, error) {
	return Answer(ctx, w, in, Solution(), Output{})
}

// Symmetries writes each puzzle's number of automorphisms on a line.
func Symmetries(ctx context.Context, w io.Writer, in Input) (Tally, error) {
	report, err := Answer(ctx, w, in, SymmetryCount(), Output{})
	return report.Tally, err
}

// CanonicalForm is the question of [Canon].
func CanonicalForm(form sudoku.Form) Question {
	q := Question{column: "canonical"}
	inPlace, ofAnySize := (*minlex.Search).Minlex, (*sudoku.Canonicalizer).Minlex
	switch form {
	case sudoku.MinlexForm:
	case sudoku.PatternForm:
		inPlace, ofAnySize = (*minlex.Search).Pattern, (*sudoku.Canonicalizer).Pattern
	case sudoku.SolutionForm:
		q.answer = answerSolutionForms
		return q
	default:
		q.err = fmt.Errorf("there is no form %d", form)
	}
	q.answer = func(_ context.Context, b *records.Batch, s *textScratch) error {
		grids := s.disposable(b)
		for i := range grids {
			if g := &grids[i]; isSmall(g) {
				*g, _ = ofAnySize(&s.canon, g)
			} else {
				inPlace(&s.search, (*[81]uint8)(g), (*[81]uint8)(g))
			}
		}
		for i := range grids {
			s.addLine(&grids[i])
		}
		return nil
	}
	return q
}

func answerSolutionForms(_ context.Context, b *records.Batch, s *textScratch) error {
	s.solve(b.Puzzles)
	for i, solvability := range s.solvability {
		if solvability == sudoku.Unique {
			canonical, _ := s.canon.Solution(&b.Puzzles[i], &s.solutions[i])
			s.addLine(&canonical)
		} else if err := b.Refuse(i, "this puzzle is "+solvability.String()+", and the solution form needs exactly one solution"); err != nil {
			return err
		} else if s.keep[i] = false; s.isKeeping {
			s.text = append(s.text, '\n')
		}
	}
	return nil
}

// Solution is the question of [Solve].
func Solution() Question {
	return Question{column: solutionField, answer: func(_ context.Context, b *records.Batch, s *textScratch) error {
		s.solutions = s.disposable(b)
		s.solve(s.solutions)
		for i, solvability := range s.solvability {
			if solvability == sudoku.Unique {
				s.addLine(&s.solutions[i])
			} else {
				s.text = fmt.Appendln(s.text, solvability)
			}
		}
		return nil
	}}
}

// MaxSolutionCount is the highest limit of [SolutionCount]. Counting so far takes about a second.
const MaxSolutionCount = 10_000_000

// SolutionCount asks for the number of each puzzle's solutions, up to a limit.
func SolutionCount(limit int) Question {
	q := Question{column: "solution_count", isNumber: true}
	if limit < 1 || limit > MaxSolutionCount {
		q.err = diag.Errorf("solutions can be counted up to a limit from 1 to %d, not %d", MaxSolutionCount, limit)
	}
	q.answer = func(ctx context.Context, b *records.Batch, s *textScratch) error {
		s.solve(b.Puzzles)
		for i, solvability := range s.solvability {
			count := min(int(solvability), limit)
			if solvability == sudoku.Ambiguous && limit > count {
				if count = sudoku.CountSolutions(b.Puzzles[i], limit); ctx.Err() != nil {
					return ctx.Err()
				}
			}
			s.addNumber(count)
		}
		return nil
	}
	return q
}

// SymmetryCount is the question of [Symmetries].
func SymmetryCount() Question {
	return Question{column: "symmetries", isNumber: true, answer: func(_ context.Context, b *records.Batch, s *textScratch) error {
		for i := range b.Puzzles {
			s.addNumber(s.canon.Symmetries(&b.Puzzles[i]))
		}
		return nil
	}}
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

// A SolveReport is what [Solve] or [Answer] found.
type SolveReport struct {
	Tally
	Improper
}

// A textScratch is what one core needs to make a line of text for each puzzle of a batch.
type textScratch struct {
	solveScratch
	search    minlex.Search // for forms without their transforms
	text      []byte
	keep      []bool
	isKeeping bool
}

const lineBytes = len(sudoku.Grid{}) + 1

func (s *textScratch) begin(b *records.Batch) {
	s.text, s.keep = slices.Grow(s.text[:0], len(b.Puzzles)*lineBytes), keepAll(s.keep, len(b.Puzzles))
}

func keepAll(keep []bool, n int) []bool {
	keep = resize(keep, n)
	for i := range keep {
		keep[i] = true
	}
	return keep
}

// disposable returns the puzzles in a slice that may be overwritten. Working in place touches less memory.
func (s *textScratch) disposable(b *records.Batch) []sudoku.Grid {
	if !s.isKeeping {
		return b.Puzzles
	}
	s.solutions = append(s.solutions[:0], b.Puzzles...)
	return s.solutions
}

func isSmall(g *sudoku.Grid) bool { return g[len(g)-1] == sudoku.Outside }

// addLine spares a 9×9 grid the copy that its AppendText would make.
func (s *textScratch) addLine(g *sudoku.Grid) {
	if isSmall(g) {
		s.text, _ = g.AppendText(s.text)
		s.text = append(s.text, '\n')
		return
	}
	start := len(s.text)
	s.text = slices.Grow(s.text, lineBytes)[:start+lineBytes]
	cells.Encode((*[81]byte)(s.text[start:]), (*[81]uint8)(g))
	s.text[start+lineBytes-1] = '\n'
}

func (s *textScratch) addNumber(n int) {
	s.text = append(strconv.AppendInt(s.text, int64(n), 10), '\n')
}
