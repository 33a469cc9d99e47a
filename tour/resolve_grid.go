package tour

import (
	"errors"
	"fmt"
	"slices"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/tour/internal/axis"
)

// groups sorts the columns that are typed, and not listed, into the groups that move as one.
// The column of references is in none, since the points are not crossed with it.
func (r *resolver) groups() [][]int {
	leaders := make([]int, len(r.names)) // the first column of each one's group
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
	if len(r.Reference) > 0 {
		groups = groups[:len(groups)-1]
	}
	return slices.DeleteFunc(groups[r.listed:], func(group []int) bool { return group == nil })
}

// listedAxes returns a group for each axis of the list of points.
func (r *resolver) listedAxes() (groups [][]int) {
	for i := range r.listed {
		if !r.declared[i].Carried {
			groups = append(groups, []int{i})
		}
	}
	return groups
}

// zip merges the groups of the named axes.
func (r *resolver) zip(leaders []int, names []string) {
	var merged []int
	for _, name := range names {
		i := r.find("Zip", name)
		if i < r.listed {
			r.fail("Zip", "", errors.New("the rows of a list of points already say which values go together"))
			return
		}
		merged = append(merged, leaders[i])
		if size, firstSize := r.typed[i-r.listed].Len(), r.typed[merged[0]-r.listed].Len(); size != firstSize {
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

// appendTyped appends the typed columns to the listed ones. Every one-way axis must rise, so
// one that falls is turned around, with all that are zipped to it.
func (r *resolver) appendTyped(columns []*axis.Column, groups [][]int) ([]*axis.Column, error) {
	for _, values := range r.typed {
		c, err := axis.Typed(r.declared[len(columns)], values)
		if err == nil {
			c, err = r.withReferenceValue(c, len(columns), groups)
		}
		if columns = append(columns, c); err != nil {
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
