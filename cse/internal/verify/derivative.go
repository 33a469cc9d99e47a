package verify

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"example.com/hapax/cse/internal/derive"
	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/optimize/field"
)

// Derivatives checks a solution against dual numbers in the field. The inputs move
// along one random combination u of the directions. The first derivative of a root
// must then be its row of the Jacobian times u, and the second uᵀHu. So one pass
// over the formulas checks every entry, and also those that were left out as zero.
func Derivatives(g *graph.Graph, p derive.Problem, s derive.Solution) error {
	var claims []graph.ID
	for _, entry := range slices.Concat(s.First, s.Second) {
		claims = append(claims, entry.Value)
	}
	for _, direction := range p.Directions {
		for _, motion := range direction {
			claims = append(claims, motion.Rate)
		}
	}
	formulas, claimed, points := g.Needed(p.Roots), g.Needed(claims), 1
	if slices.ContainsFunc(formulas, func(id graph.ID) bool { return choosesBranch(g.Op(id)) }) {
		points = min(max(maxSeriesSteps/(len(formulas)+len(claimed)), 2), 32)
	}
	isChecked := make([]bool, len(p.Roots))
	for seed := range uint64(points) {
		point := newSeriesPoint(g, seed)
		point.evaluate(claimed, 1, nil)
		got, speeds := point.alongRandomLine(p, s)
		length := 2
		if p.Second {
			length++
		}
		point.evaluate(formulas, length, speeds)
		for row, root := range p.Roots {
			if point.undefined[root] {
				continue
			}
			isChecked[row] = true
			if want := point.values[root].terms; got[row] != [2]field.Residue{want[1], want[2].Add(want[2])} {
				return fmt.Errorf("a derivative of result %d is wrong", row+1)
			}
		}
	}
	if slices.Contains(isChecked, false) {
		return ErrDivisionByZero
	}
	return nil
}

// maxSeriesSteps bounds the nodes computed in all, when several points are needed to take each branch.
const maxSeriesSteps = 200_000

func choosesBranch(op graph.Op) bool { return op == graph.Select || op == graph.Min || op == graph.Max }

// alongRandomLine returns what a solution says of each root's first two
// derivatives along a line, and the speed of each input on that line.
func (p *seriesPoint) alongRandomLine(problem derive.Problem, s derive.Solution) ([][2]field.Residue, map[graph.ID]field.Residue) {
	random, u := rand.NewPCG(p.seed, 0), make([]field.Residue, len(problem.Directions))
	value := func(id graph.ID) field.Residue { return p.values[id].terms[0] }
	speeds := map[graph.ID]field.Residue{}
	for column, direction := range problem.Directions {
		u[column] = field.Of(random.Uint64())
		for _, motion := range direction {
			speeds[motion.Input] = speeds[motion.Input].Add(u[column].Mul(value(motion.Rate)))
		}
	}
	rows := make([][2]field.Residue, len(problem.Roots))
	for _, e := range s.First {
		rows[e.Row][0] = rows[e.Row][0].Add(value(e.Value).Mul(u[e.Columns[0]]))
	}
	for _, e := range s.Second {
		term := value(e.Value).Mul(u[e.Columns[0]]).Mul(u[e.Columns[1]])
		if e.Columns[0] != e.Columns[1] {
			term = term.Add(term)
		}
		rows[e.Row][1] = rows[e.Row][1].Add(term)
	}
	return rows, speeds
}

// Vanishing tells which roots are zero everywhere, in every branch.
func Vanishing(g *graph.Graph, roots []graph.ID) []bool {
	values, dividesByZero := residues(g, roots, nil)
	vanishes := make([]bool, len(roots))
	for i, value := range values {
		vanishes[i] = value == 0 && !dividesByZero
	}
	return vanishes
}
