package collection

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/hapax/internal/app/puzzlegen"
	"example.com/hapax/sudoku"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// symmetric has 648 automorphisms.
var symmetric = must(sudoku.Parse("123456789456789123789123456231564897564897231897231564312645978645978312978312645"))

// tangle returns puzzles with every relation among them, some of them improper.
func tangle(seed uint64, n int, solutions []sudoku.Grid) []sudoku.Grid {
	random := rand.New(rand.NewPCG(seed, 0))
	var plain []struct{ puzzle, solution sudoku.Grid }
	var puzzles []sudoku.Grid
	for len(puzzles) < n {
		solution := solutions[random.IntN(len(solutions))]
		puzzle, changes := solution, 55
		if len(plain) > 0 && random.IntN(2) == 0 {
			old := plain[random.IntN(len(plain))]
			puzzle, solution, changes = old.puzzle, old.solution, random.IntN(6)
		}
		for range changes {
			cell := random.IntN(81)
			puzzle[cell] = solution[cell] - puzzle[cell]
		}
		plain = append(plain, struct{ puzzle, solution sudoku.Grid }{puzzle, solution})
		switch random.IntN(12) {
		case 0:
			puzzles = append(puzzles, sudoku.Grid{1, 2, 3, 4, 5, 6, 7, 8, 0, 17: 9})
		case 1, 2, 3:
			puzzles = append(puzzles, puzzle)
		default:
			puzzles = append(puzzles, sudoku.RandomTransform(random).Apply(puzzle))
		}
	}
	return puzzles
}

func asCSV(puzzles []sudoku.Grid, keep func(int) bool) string {
	var text strings.Builder
	text.WriteString("id,puzzle\n")
	for i, puzzle := range puzzles {
		if keep == nil || keep(i) {
			fmt.Fprintf(&text, "%d,%s\n", i, puzzle)
		}
	}
	return text.String()
}

func input(name string, puzzles []sudoku.Grid) Input {
	if puzzles == nil {
		return Input{}
	}
	return Input{Files: []File{{name, strings.NewReader(asCSV(puzzles, nil))}}, Threads: 3}
}

// budgets run from one that spills nearly everything to the default.
func budgets(t *testing.T) []Budget {
	folder := t.TempDir()
	t.Cleanup(func() {
		if left := must(os.ReadDir(folder)); len(left) > 0 {
			t.Errorf("left %v behind", left)
		}
	})
	return []Budget{{4 << 10, folder}, {600 << 10, folder}, {0, folder}}
}

func class(puzzle sudoku.Grid, bySolution bool) sudoku.Grid {
	if solution, solvability := sudoku.Solve(puzzle); bySolution && solvability == sudoku.Unique {
		puzzle = solution
	}
	form, _, _ := sudoku.Canonical(puzzle, sudoku.MinlexForm)
	return form
}

func TestDedupeMatchesMaps(t *testing.T) {
	solutions := puzzlegen.Solutions(1, 1500)
	puzzles := tangle(1, 5000, solutions)
	for _, against := range [][]sudoku.Grid{nil, append(tangle(2, 400, solutions), puzzles[:50]...)} {
		bans := map[sudoku.Grid]bool{}
		for _, puzzle := range against {
			bans[class(puzzle, true)] = true
		}
		for _, bySolution := range []bool{false, true} {
			seen, leaks := map[sudoku.Grid]bool{}, 0
			var wantKept []int64
			want := asCSV(puzzles, func(i int) bool {
				if len(bans) > 0 && bans[class(puzzles[i], true)] {
					leaks++
					return false
				}
				before := len(seen)
				if seen[class(puzzles[i], bySolution)] = true; len(seen) > before {
					wantKept = append(wantKept, int64(i))
				}
				return len(seen) > before
			})
			for i, budget := range budgets(t) {
				var got strings.Builder
				var kept []int64
				r := must(Dedupe(t.Context(), &got, input("a", puzzles), DedupeOptions{
					BySolution: bySolution, Against: input("b", against), Budget: budget, Kept: func(record int64) { kept = append(kept, record) },
				}))
				if got.String() != want || !slices.Equal(kept, wantKept) || int(r.Kept) != len(seen) || int(r.Leaked) != leaks || r.Kept+r.Copies+r.Leaked != r.Records || i == 0 && r.SpilledBytes == 0 {
					t.Errorf("by solution %v, against %d, in %d bytes: got %+v, want %d kept and %d leaks", bySolution, len(against), budget.Memory, r, len(seen), leaks)
				}
			}
		}
	}
}

func audit(t *testing.T, against, puzzles []sudoku.Grid, budget Budget) (report AuditReport, pairs []Pair) {
	options := AuditOptions{Budget: budget, Pairs: func(p Pair) error {
		pairs = append(pairs, p)
		return nil
	}}
	if against != nil {
		options.Against = input("a", against)
	}
	report = must(Audit(t.Context(), input("b", puzzles), options))
	report.SpilledBytes = 0
	return report, pairs
}

// closest compares b with each of the others, as Audit must.
func closest(others []sudoku.Grid, b sudoku.Grid) (best sudoku.Relation, number int) {
	best = sudoku.Unrelated
	_, solvability := sudoku.Solve(b)
	solutionClass := class(b, true)
	for i, a := range others {
		if _, other := sudoku.Solve(a); other == solvability && class(a, true) == solutionClass {
			if relation := must(sudoku.Compare(a, b)).Relation; relation < best {
				best, number = relation, i
			}
		}
	}
	return best, number
}

func TestAuditMatchesCompare(t *testing.T) {
	all := tangle(3, 200, append(puzzlegen.Solutions(3, 5), symmetric))
	for _, split := range []int{0, 120} {
		against, puzzles := append([]sudoku.Grid(nil), all[:split]...), all[split:]
		report, pairs := audit(t, against, puzzles, Budget{})
		var want AuditReport
		for i, b := range puzzles {
			others := all[:i]
			if split > 0 {
				others = against
			}
			_, solvability := sudoku.Solve(b)
			want.Improper.count([]sudoku.Solvability{solvability})
			relation, number := closest(others, b)
			if relation == sudoku.Unrelated {
				continue
			}
			counts := want.Relations()
			counts.count(relation)
			want.setRelations(counts)
			p := pairs[0]
			if pairs = pairs[1:]; p.Relation != relation || p.B != (Place{"b", int64(i + 2), int64(i + 1)}) || p.A.Line != int64(number+2) {
				t.Fatalf("record %d: got %+v, want %v of %d", i+1, p, relation, number+1)
			}
			checkTransform(t, p, others[number], b)
		}
		want.Tally, want.Against, want.AgainstImproper = Tally{Records: int64(len(puzzles))}, Tally{Records: int64(split)}, report.AgainstImproper
		if report != want || min(want.Identical, want.Equivalent, want.Subset, want.NearCopy, want.SameSolution, want.Unsolvable, want.Ambiguous) == 0 {
			t.Errorf("got %+v\nwant %+v, with some of each", report, want)
		}
	}
}

func checkTransform(t *testing.T, p Pair, a, b sudoku.Grid) {
	t.Helper()
	a = p.Transform.Apply(a)
	var onlyA, onlyB int
	for cell := range a {
		if a[cell] != b[cell] {
			onlyA, onlyB = onlyA+min(int(a[cell]), 1), onlyB+min(int(b[cell]), 1)
		}
	}
	solutionA, _ := sudoku.Solve(a)
	solutionB, _ := sudoku.Solve(b)
	if solutionA != solutionB || sudoku.AlignedRelation(onlyA, onlyB) != max(p.Relation, sudoku.Equivalent) {
		t.Errorf("%+v takes A to\n%v, but B is\n%v", p, a, b)
	}
}

// A small budget cuts large solution classes into slabs short enough to scan, so this
// also tests the index against the scan, and the search by cosets against that of every automorphism.
func TestAuditIsTheSameInAnyMemory(t *testing.T) {
	all := tangle(4, 3000, append(slices.Repeat(puzzlegen.Solutions(4, 2), 8), symmetric))
	for _, against := range [][]sudoku.Grid{nil, all[:1500]} {
		wantReport, want := audit(t, against, all[len(against):], Budget{})
		for _, budget := range budgets(t)[:2] {
			if report, got := audit(t, against, all[len(against):], budget); report != wantReport || !slices.Equal(got, want) {
				t.Errorf("in %d bytes: got %+v, want %+v", budget.Memory, report, wantReport)
			}
		}
	}
}

func TestSplitKeepsClassesTogether(t *testing.T) {
	puzzles := tangle(6, 5000, puzzlegen.Solutions(6, 1500))
	split := func(seed uint64, budget Budget) (train, test string) {
		var trainOut, testOut strings.Builder
		r := must(Split(t.Context(), &trainOut, &testOut, input("a", puzzles), SplitOptions{TestShare: 0.2, Seed: seed, Budget: budget}))
		if r.Test != 1000 || r.Train != 4000 {
			t.Errorf("got %+v", r)
		}
		return trainOut.String(), testOut.String()
	}
	train, test := split(1, Budget{})
	inTest := map[sudoku.Grid]bool{}
	must(Read(t.Context(), Input{Files: []File{{"test", strings.NewReader(test)}}}, func(r Record) error {
		inTest[class(r.Puzzle, true)] = true
		return nil
	}))
	side := func(i int) bool { return inTest[class(puzzles[i], true)] }
	if test != asCSV(puzzles, side) || train != asCSV(puzzles, func(i int) bool { return !side(i) }) {
		t.Error("the sides are not the input's solution classes, in order")
	}
	for _, budget := range budgets(t) {
		if gotTrain, gotTest := split(1, budget); gotTrain != train || gotTest != test {
			t.Errorf("another split in %d bytes", budget.Memory)
		}
	}
	if _, other := split(2, Budget{}); other == test {
		t.Error("the same split with another seed")
	}
}

func TestQuotasComeWithinAPointIfAnyChoiceDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		groupsOfSize := rapid.MapOfN(rapid.Int64Range(1, 400), rapid.Int64Range(1, 30), 1, 6).Draw(t, "groups of each size")
		reachable := []bool{true}
		for size, groups := range groupsOfSize {
			for range groups {
				reachable = append(reachable, make([]bool, size)...)
				for sum := len(reachable) - 1; sum >= int(size); sum-- {
					reachable[sum] = reachable[sum] || reachable[sum-int(size)]
				}
			}
		}
		total := len(reachable) - 1
		target := rapid.IntRange(0, total).Draw(t, "target")
		least := math.Inf(1)
		for sum, ok := range reachable {
			if ok {
				least = min(least, math.Abs(float64(sum-target)))
			}
		}
		var sum int64
		for _, q := range setQuotas(groupsOfSize, int64(target), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))) {
			if sum += q.size * q.chosen; q.chosen < 0 || q.chosen > q.groups {
				t.Fatalf("quota %+v", q)
			}
		}
		if miss := math.Abs(float64(sum - int64(target))); miss > max(least, float64(total)/100) {
			t.Fatalf("chose %d of %d, though %v from the target is possible", sum, total, least)
		}
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestFailuresLeaveNoSpillFile(t *testing.T) {
	text := asCSV(tangle(7, 4000, puzzlegen.Solutions(7, 1000)), nil)
	budget := budgets(t)[0]
	for name, run := range map[string]func(context.Context, Input, Budget) error{
		"dedupe": func(ctx context.Context, in Input, budget Budget) error {
			_, err := Dedupe(ctx, io.Discard, in, DedupeOptions{Budget: budget})
			return err
		},
		"audit": func(ctx context.Context, in Input, budget Budget) error {
			_, err := Audit(ctx, in, AuditOptions{Budget: budget})
			return err
		},
		"split": func(ctx context.Context, in Input, budget Budget) error {
			_, err := Split(ctx, io.Discard, io.Discard, in, SplitOptions{Budget: budget})
			return err
		},
	} {
		followedBy := func(end io.Reader) Input {
			return Input{Files: []File{{"a", io.MultiReader(strings.NewReader(text), end)}}, Threads: 1}
		}
		if err := run(t.Context(), followedBy(strings.NewReader("1,2\n")), budget); !strings.HasPrefix(fmt.Sprint(err), "a:4002:") {
			t.Errorf("%s of a bad record: %v", name, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		interrupt := readerFunc(func([]byte) (int, error) {
			cancel()
			return 0, io.EOF
		})
		if err := run(ctx, followedBy(interrupt), budget); !errors.Is(err, context.Canceled) {
			t.Errorf("%s, interrupted: %v", name, err)
		}
		err := run(t.Context(), followedBy(strings.NewReader("")), Budget{budget.Memory, budget.TempDir + "/missing"})
		if !strings.Contains(fmt.Sprint(err), "cannot spill to") {
			t.Errorf("%s with nowhere to spill: %v", name, err)
		}
	}
}

func TestShuffleDependsOnlyOnSeedAndOrder(t *testing.T) {
	puzzles := slices.Repeat(puzzlegen.Puzzles(8, 1, 30), 4000)
	var lines, fromTable, fromLines strings.Builder
	must(Convert(t.Context(), &lines, input("a", puzzles), Lines))
	must(Shuffle(t.Context(), &fromTable, input("a", puzzles), 5))
	must(Shuffle(t.Context(), &fromLines, Input{Files: []File{{"a", strings.NewReader(lines.String())}}, Threads: 1}, 5))
	disguises := slices.Compact(slices.Sorted(strings.FieldsSeq(fromLines.String())))
	if fromTable.String() != fromLines.String() || len(disguises) != len(puzzles) {
		t.Fatalf("%d different disguises, or they depend on the format", len(disguises))
	}
	for _, disguise := range disguises {
		if class(must(sudoku.Parse(disguise)), false) != class(puzzles[0], false) {
			t.Fatalf("%s is another puzzle", disguise)
		}
	}
}
