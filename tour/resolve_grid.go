package tour

import (
	"errors"
	"fmt"
	"slices"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/tour/internal/axis"
)

// groups sorts the axes of a grid into the groups that move as one. A list of points has none.
func (r *resolver) groups() [][]int {
	if r.Points != nil {
		if len(r.Zip) > 0 {
			r.fail("Zip", "", errors.New("the rows of a list of points already say which values go together"))
		}
		return nil
	}
	leaders := make([]int, len(r.Axes)) // the first column of each one's group
	for i := range leaders {
		leaders[i] = i
	}
	for _, names := range r.Zip {
		r.zip(leaders, names)
	}
	groups := make([][]int, len(leaders))
	for i, leader := range leaders {
		groups[leader] = append(groups[leader], i)
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return group == nil })
}

// zip merges the groups of the named axes.
func (r *resolver) zip(leaders []int, names []string) {
	var merged []int
	for _, name := range names {
		i := r.find("Zip", name)
		merged = append(merged, leaders[i])
		if size, firstSize := r.Axes[i].values.Len(), r.Axes[merged[0]].values.Len(); size != firstSize {
			r.fail("Zip", "", fmt.Errorf("%s has %d values, but %s has %d", r.names[merged[0]], firstSize, name, size))
		}
	}
	if len(merged) < 2 {
		r.fail("Zip", "", errors.New("a group needs two axes or more, as in A,B"))
	}
	for i, leader := range leaders {
		if slices.Contains(merged, leader) {
			leaders[i] = slices.Min(merged)
		}
	}
}

// typedColumns returns the columns of a grid. Every one-way axis must rise, so
// one that falls is turned around, with all that are zipped to it.
func (r *resolver) typedColumns(groups [][]int) (columns []*axis.Column, err error) {
	columns = make([]*axis.Column, len(r.Axes))
	for i, a := range r.Axes {
		if columns[i], err = axis.Typed(r.declared[i], a.values); err != nil {
			return nil, err
		}
	}
	for _, group := range groups {
		decided := 0
		for _, i := range group {
			if !r.terms[i].OneWay {
				continue
			}
			direction := columns[i].Direction()
			if direction == 0 || direction == -decided {
				return nil, diag.Errorf("%v: its values must be listed in rising or falling order, like those of any one-way axis zipped to it",
					diag.Option{Field: "OneWay", Value: r.names[i]})
			}
			decided = direction
		}
		for _, i := range group {
			if decided < 0 {
				columns[i] = columns[i].Reversed()
			}
		}
	}
	return columns, nil
}
