package records

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/hapax/internal/base/diag"
)

var columnOption, allGridsOption, sizeOption = diag.Option{Field: "Column"}, diag.Option{Field: "AllGrids"}, diag.Option{Field: "Size"}

const (
	noPuzzleCause      = "this record has no puzzle"
	severalFieldsCause = "several fields could hold the puzzle (%s); choose one with %v"
)

// addRecord makes text[start:end] a record with the given values, and returns those that it chose,
// or else makes it a bad record.
func (b *Batch) addRecord(start, end, at int, vs values) (chosen, solution *value) {
	chosen, solution, problem := vs.choose(at)
	if problem == nil && chosen.role != wanted && b.File.options.Column != "" && chosen.name != nil {
		problem = faultAt(at, "this record has no %q", b.File.options.Column)
	}
	if problem != nil {
		if problem.format != unreadableCause || !b.addPlaces(start, end, at, vs) {
			b.reject(start, end, problem)
		}
		return nil, nil
	} else if !b.admit(start, end, at, chosen.grid.Size()) {
		return nil, nil
	}
	if b.addPuzzle(start, end, at, chosen.field, &chosen.grid, nil); solution != nil {
		b.state(&solution.grid)
	}
	return chosen, solution
}

// roles is the number of claims of one rank. There is room for one between two roles.
const roles = 2 * int(wanted+1)

// claim ranks the values of a record: by their size, then what they hold, then their names.
func (v *value) claim() int {
	if v.role == wanted {
		return roles * int(2*puzzle+1)
	}
	rank, byName := v.content, 2*int(v.role)
	if v.role == namedSolution {
		rank = min(rank, solved)
	} else if rank == inProse && v.role == namedPuzzle && v.fault == nil {
		rank, byName = puzzle, byName-1 // a "question" outranks a model's attempts, but not a plain "puzzle"
	}
	if rank >= solved && !v.isSmall {
		rank += puzzle
	}
	return roles*int(rank) + byName
}

// choose returns the value that is a record's puzzle, and the one that states its
// solution, if any. It refuses where another value could be the puzzle just as well.
func (vs values) choose(at int) (chosen, solution *value, problem *fault) {
	if len(vs) == 0 {
		return nil, nil, faultAt(at, noPuzzleCause)
	}
	chosen = &vs[0]
	for i := 1; i < len(vs); i++ {
		if vs[i].claim() > chosen.claim() {
			chosen = &vs[i]
		}
	}
	if chosen.fault != nil {
		return nil, nil, chosen.fault
	}
	var wrong *fault
	for i := range vs {
		switch v := &vs[i]; {
		case v == chosen:
		case v.content == solved && solves(&v.grid, &chosen.grid):
			solution = v
		case chosen.role == wanted:
		case v.isSmall && !chosen.isSmall:
			if chosen.content == solved && v.content != solved && chosen.role != namedPuzzle {
				return nil, nil, faultAt(v.at, "this small grid may be the stump of the record's puzzle")
			}
		case v.claim() == chosen.claim() && (v.fault != nil || v.grid != chosen.grid):
			return nil, nil, cmp.Or(v.fault, faultAt(v.at, severalFieldsCause, vs.names(v.claim()), columnOption))
		case chosen.content == solved && v.content < solved && chosen.role != namedPuzzle:
			return nil, nil, v.fault
		case v.content == solved && chosen.content != solved,
			v.role == namedSolution && v.content == puzzle && v.fault == nil && !extends(&v.grid, &chosen.grid):
			wrong = faultAt(v.at, "this grid does not solve the record's puzzle; to read the puzzles alone, name their field with %v", columnOption)
		case v.role == namedSolution && v.content == puzzle && v.fault != nil:
			wrong = v.fault
		}
	}
	if solution == nil {
		problem = wrong
	}
	return chosen, solution, problem
}

// names lists the values that have one claim.
func (vs values) names(claim int) string {
	var names []string
	for i := range vs {
		if v := &vs[i]; v.claim() == claim && len(v.name) > 0 {
			names = append(names, strconv.Quote(string(v.name)))
		} else if v.claim() == claim {
			names = append(names, strconv.Itoa(v.field+1))
		}
	}
	return strings.Join(slices.Compact(names), ", ")
}

// checkSolvedGrids refuses a solved grid that its neighbours show to be no
// puzzle, though the start of the file did not.
func (b *Batch) checkSolvedGrids() {
	if options := b.File.options; options.AllGrids || options.Column != "" {
		return
	}
	if len(b.stated) > b.Solutions && len(b.stated) < len(b.records) {
		for i, r := range b.records {
			if r.solution == 0 && isFull(&b.Puzzles[i]) {
				b.fail(faultAt(int(r.at), "this record has a solution but no puzzle, where others have both; %v reads it as a puzzle", allGridsOption))
			}
		}
	}
	// One pair may be chance. An odd stride meets any longer run, whichever comes first in it.
	for i := 1; i+3 < len(b.Puzzles); i += 5 {
		if p := b.Puzzles[i-1:]; isFull(&p[1]) && (isPair(&p[0], &p[1]) && isPair(&p[2], &p[3]) || isPair(&p[2], &p[1]) && isPair(&p[4], &p[3])) {
			b.fail(faultAt(int(b.records[i].at), "here puzzles and their solutions take turns, but not as they do from the file's start; %v reads each as a puzzle", allGridsOption))
		}
	}
}
