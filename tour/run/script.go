package run

import (
	"cmp"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"unicode"

	"example.com/hapax/internal/base/diag"

	"example.com/hapax/tour"
)

// A script is a job's commands, checked against the columns of a plan.
type script struct {
	columns   []tour.Column
	variables []string // the name of each column in the environment
	main      template
	setters   []setter // in the order of the columns
	finally   template // may be nil
}

type setter struct {
	column  int
	command template
}

func newScript(j Job, plan *tour.Plan) (*script, error) {
	if j.Timeout < 0 || j.Retries < 0 {
		return nil, diag.Errorf("%v and %v cannot be negative", diag.Option{Field: "Timeout"}, diag.Option{Field: "Retries"})
	}
	s := &script{columns: plan.Columns()}
	names := columnNames(plan)
	for _, name := range names {
		variable := variableName(name)
		if other := slices.Index(s.variables, variable); other >= 0 {
			return nil, fmt.Errorf("%s and %s would both be %s in the environment; rename one", names[other], name, variable)
		}
		s.variables = append(s.variables, variable)
	}

	var err error
	if s.main, err = newTemplate(j.Command, names); err != nil {
		return nil, fmt.Errorf("the command: %w", err)
	}
	for _, given := range j.Setters {
		column := slices.Index(names, given.Axis)
		if column < 0 {
			return nil, fmt.Errorf("the setter of %s: no such axis; the sweep has %s", given.Axis, strings.Join(names, ", "))
		}
		command, err := splitTemplate(given.Command, names)
		if err != nil {
			return nil, fmt.Errorf("the setter of %s: %w", given.Axis, err)
		}
		s.setters = append(s.setters, setter{column, command})
	}
	slices.SortStableFunc(s.setters, func(a, b setter) int { return cmp.Compare(a.column, b.column) })
	if j.Finally != "" {
		if s.finally, err = splitTemplate(j.Finally, nil); err != nil {
			return nil, diag.Errorf("%v: %v", diag.Option{Field: "Finally"}, err)
		}
	}
	return s, nil
}

func columnNames(plan *tour.Plan) []string {
	var names []string
	for _, column := range plan.Columns() {
		names = append(names, column.Name())
	}
	return names
}

// variableName returns HAPAX_GATE_V for "gate-v".
func variableName(column string) string {
	return "HAPAX_" + strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return '_'
	}, column)
}

// environment returns this process's, with the value of each column.
func (s *script) environment(values []string) []string {
	variables := os.Environ()
	for i, value := range values {
		variables = append(variables, s.variables[i]+"="+value)
	}
	return variables
}

// A step is what it takes to reach a point.
type step struct {
	from    tour.Point // nil at first, when nothing is known of the rig
	point   tour.Point
	setters []setter
	passing bool // the point is only on the way to another, and is not measured
}

// steps yields a step for each point of the plan, and each on the approach to one.
// Its slices are reused.
func (s *script) steps(plan *tour.Plan) iter.Seq[step] {
	return func(yield func(step) bool) {
		var next step
		moveTo := func(point tour.Point, passing bool) bool {
			next.point, next.passing, next.setters = point, passing, next.setters[:0]
			for _, set := range s.setters {
				if next.from == nil || s.notches(next, set.column) > 0 {
					next.setters = append(next.setters, set)
				}
			}
			more := yield(next)
			next.from = append(next.from[:0], point...)
			return more
		}
		for point := range plan.All() {
			for via := range plan.Approach(next.from, point) {
				if !moveTo(via, true) {
					return
				}
			}
			if !moveTo(point, false) {
				return
			}
		}
	}
}

// checkApproaches refuses a resumed plan whose rules need an axis to pass through a
// value, if no setter could take it there. Before the first point that is up to
// the user, as it is in a first run, so it gives a note instead.
func (s *script) checkApproaches(plan *tour.Plan) (note string, err error) {
	var from tour.Point
	foreseen := 0
	for point := range plan.All() {
		for via := range plan.Approach(from, point) {
			for i, c := range s.columns {
				switch hasSetter := slices.ContainsFunc(s.setters, func(set setter) bool { return set.column == i }); {
				case hasSetter || c.Carried() || c.Same(via[i], point[i]):
				case from == nil:
					note = fmt.Sprintf("%s has no setter, so it was not returned to %s before the first point", c.Name(), c.Value(via[i]))
				default:
					return "", diag.Errorf("to keep the rules among the points that are left, %s must pass through %s without a measurement; give it a setter, or drop %v or %v",
						c.Name(), c.Value(via[i]), diag.Option{Field: "Strict"}, diag.Option{Field: "OneWay"})
				}
			}
		}
		if from, foreseen = append(from[:0], point...), foreseen+1; foreseen == maxForeseen {
			break
		}
	}
	return note, nil
}

// notches returns how far a column moves in a step other than the first.
func (s *script) notches(st step, column int) int {
	from, to := st.from[column], st.point[column]
	switch c := &s.columns[column]; {
	case s.columns[column].Same(from, to):
		return 0
	case c.Carried() || c.IsChoice():
		return 1
	default:
		offset := c.Offset(from, to)
		return max(offset, -offset)
	}
}
