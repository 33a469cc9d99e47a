package tour

import (
	"errors"
	"fmt"
	"slices"
)

// addGroups sorts the axes of a grid into the groups that move as one.
func (sp *space) addGroups(s *Sweep) error {
	if s.Points != nil {
		if len(s.Zip) > 0 {
			return errors.New("--zip cannot apply to --points, whose rows already say which values go together")
		}
		return nil
	}
	leaders := make([]int, len(s.Axes)) // the first column of each one's group
	for i := range leaders {
		leaders[i] = i
	}
	for _, names := range s.Zip {
		if err := sp.zip(s.Axes, leaders, names); err != nil {
			return err
		}
	}
	groups := make([][]int, len(leaders))
	for i, leader := range leaders {
		groups[leader] = append(groups[leader], i)
	}
	sp.groups = slices.DeleteFunc(groups, func(group []int) bool { return group == nil })
	return nil
}

// zip merges the groups of the named axes.
func (sp *space) zip(axes []Axis, leaders []int, names []string) error {
	var merged []int
	for _, name := range names {
		i, err := sp.findAxis("zip", name)
		if err != nil {
			return err
		}
		merged = append(merged, leaders[i])
		if first := merged[0]; axes[i].len() != axes[first].len() {
			return fmt.Errorf("--zip: %s has %d values, but %s has %d", sp.names[first], axes[first].len(), name, axes[i].len())
		}
	}
	if len(merged) < 2 {
		return errors.New("--zip needs two axes or more, as in --zip A,B")
	}
	for i, leader := range leaders {
		if slices.Contains(merged, leader) {
			leaders[i] = slices.Min(merged)
		}
	}
	return nil
}

// zipped reports whether a point keeps the zipped axes of a grid in step.
func (sp *space) zipped(point []int32) bool {
	for _, group := range sp.groups {
		for _, i := range group[1:] {
			if point[i] != point[group[0]] {
				return false
			}
		}
	}
	return true
}
