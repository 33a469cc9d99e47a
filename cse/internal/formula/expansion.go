package formula

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"example.com/hapax/cse/internal/derive"
	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/syntax"
	"example.com/hapax/internal/base/diag"
)

// Marked derivatives are worked out when the whole text has been read. Only then is it
// known which calls such as q(t) are inputs, and derivatives that nest equally deep
// can be taken together: all the forces of a Lagrangian cost one reverse sweep.

// A Solver works out and verifies first derivatives.
type Solver func(context.Context, *graph.Graph, derive.Problem) ([]derive.Entry, error)

type expansion struct {
	*builder
	resolved substitution
	solve    Solver

	taken     map[string]bool // the names of inputs and results
	states    map[graph.ID]state
	isTime    map[graph.ID]bool
	variables map[graph.ID]bool // the inputs that something is differentiated by

	replacements   map[graph.ID]substitution // by the list of their variables and values
	replacedInputs map[graph.ID]bool

	hasDerivatives, usesChainRule bool
}

// expand works out the derivatives and replacements in some formulas. Time, unless it is empty, is an
// input whose functions are inputs even if they are not differentiated.
func (b *builder) expand(f *Formulas, time string, solve Solver) error {
	if len(b.marks) == 0 && time == "" {
		return nil
	}
	x := &expansion{
		builder: b, resolved: substitution{b.g, map[graph.ID]graph.ID{}}, solve: solve,
		taken: map[string]bool{}, states: map[graph.ID]state{}, isTime: map[graph.ID]bool{}, variables: map[graph.ID]bool{},
		replacements: map[graph.ID]substitution{}, replacedInputs: map[graph.ID]bool{},
	}
	for _, name := range slices.Concat(f.Inputs, f.Names) {
		x.taken[name] = true
	}
	if time != "" && !slices.Contains(f.Inputs, time) {
		return diag.Errorf("%v matches no input", diag.Option{Field: "Time", Value: time})
	}
	levels, err := x.marksByDepth(f.Roots)
	if err == nil {
		err = x.nameFunctionsOfTime(f.Roots, slices.Concat(levels...), time)
	}
	for i := 0; i < len(levels) && err == nil; i++ {
		err = x.workOut(levels[i])
	}
	if err != nil {
		return err
	}
	for i, root := range f.Roots {
		f.Roots[i] = x.resolved.apply(root)
	}
	x.listInputs(f)
	f.Given, f.Renames, f.HasDerivatives = b.g.Count(f.Roots), true, x.hasDerivatives
	f.UsesChainRule = x.usesChainRule
	return nil
}

func (x *expansion) errorIn(mark graph.ID, format string, args ...any) error {
	return x.errorAt(syntax.Value{Span: x.marks[mark]}, format, args...)
}

// marksByDepth returns the marks that hold no others, then those that hold only these, and so on.
func (x *expansion) marksByDepth(roots []graph.ID) (levels [][]graph.ID, err error) {
	g := x.g
	depths := make([]uint8, g.Len())
	for _, id := range g.Needed(roots) {
		for _, operand := range g.Node(id).Operands() {
			depths[id] = max(depths[id], depths[operand])
		}
		switch depth := int(depths[id]); {
		case isMark(g, id, sequenceMark):
			return nil, x.errorIn(id, "$ can only give the order of a derivative")
		case !isMark(g, id, derivativeMark) && !isMark(g, id, replacementMark):
		case depth == maxOrder:
			return nil, x.errorIn(id, "derivatives and replacements nest deeper than the limit of %d", maxOrder)
		case depth == len(levels):
			levels, depths[id] = append(levels, []graph.ID{id}), depths[id]+1
		default:
			levels[depth], depths[id] = append(levels[depth], id), depths[id]+1
		}
	}
	return levels, nil
}

// workOut resolves marks of one depth. It takes together the derivatives by one time, and together all the rest.
func (x *expansion) workOut(marks []graph.ID) error {
	g, batches := x.g, map[graph.ID][]graph.ID{}
	for _, mark := range marks {
		if isMark(g, mark, replacementMark) {
			if err := x.replace(mark); err != nil {
				return err
			}
			continue
		}
		x.hasDerivatives = true
		variable := x.resolved.apply(g.Arguments(mark)[1])
		if g.Op(variable) != graph.Input {
			return x.errorIn(mark, "a derivative can be taken only by an input, or by a function of time such as q(t)")
		}
		if x.variables[variable] = true; !x.isTime[variable] {
			variable = 0
		}
		batches[variable] = append(batches[variable], mark)
	}
	for _, time := range slices.Sorted(maps.Keys(batches)) {
		if x.differentiateTogether(batches[time]) == nil {
			continue
		}
		// The fault may lie in a pair of an expression and a variable that no one asked for.
		for _, mark := range batches[time] {
			err := x.differentiateTogether([]graph.ID{mark})
			if _, isUsers := errors.AsType[*diag.Error](err); isUsers {
				return x.errorIn(mark, "%v", err)
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

func (x *expansion) differentiateTogether(marks []graph.ID) error {
	g := x.g
	var problem derive.Problem
	var variables []graph.ID
	rows, columns, wanted := map[graph.ID]int{}, map[graph.ID]int{}, make([][2]int, len(marks))
	indexIn := func(list *[]graph.ID, indexes map[graph.ID]int, id graph.ID) int {
		id = x.resolved.apply(id)
		if _, known := indexes[id]; !known {
			indexes[id], *list = len(*list), append(*list, id)
		}
		return indexes[id]
	}
	for i, mark := range marks {
		arguments := g.Arguments(mark)
		wanted[i] = [2]int{indexIn(&problem.Roots, rows, arguments[0]), indexIn(&variables, columns, arguments[1])}
	}
	for _, variable := range variables {
		direction, err := x.direction(variable, problem.Roots)
		if err != nil {
			return err
		}
		problem.Directions = append(problem.Directions, direction)
	}
	entries, err := x.solve(x.ctx, g, problem)
	if err = cmp.Or(err, x.mustStop()); err != nil {
		return err
	}
	values := map[[2]int]graph.ID{}
	for _, e := range entries {
		values[[2]int{e.Row, e.Columns[0]}] = e.Value
	}
	for i, mark := range marks {
		x.resolved.replaced[mark] = cmp.Or(values[wanted[i]], g.Integer(0))
		x.usesChainRule = x.usesChainRule || g.Op(x.resolved.replaced[mark]).Arity() > 0
	}
	return nil
}
