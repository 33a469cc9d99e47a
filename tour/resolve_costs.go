package tour

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/tour/internal/axis"
)

// This file resolves the costs that are more than an amount: matrices, distances and drift.

// withMatrixAxes returns the sweep with an axis for each matrix that names none of
// its own, and the names of those axes.
func (s *Sweep) withMatrixAxes() (whole *Sweep, added []string) {
	var names []string
	if s.Points != nil {
		names = slices.Clone(s.Points.table.Header)
	}
	for i, a := range s.Axes {
		names = append(names, a.nameAt(i))
	}
	whole = new(*s)
	for _, name := range slices.Sorted(maps.Keys(s.Changeover)) {
		if matrix := s.Changeover[name]; matrix != nil && axis.FindName(names, name) < 0 {
			whole.Axes, added = append(slices.Clip(whole.Axes), List(name, matrix.matrix.To...)), append(added, name)
		}
	}
	return whole, added
}

// checkMatrixAxes refuses a matrix that gave an axis of its own, but seems meant for
// another: a misspelt name would multiply the sweep. It also refuses a row that is neither
// a value nor of use as a start, since a lost column would drop that value.
func (r *resolver) checkMatrixAxes(added []string, columns []*axis.Column) error {
	for _, name := range added {
		own := r.find("Changeover", name)
		for _, label := range r.Changeover[name].matrix.From {
			if _, found := columns[own].Find(label); !found && r.terms[own].Start == nil {
				return diag.Errorf("%v: the matrix has a row for %q, but no column; add that, or give %v, or list the values of %s",
					diag.Option{Field: "Changeover", Value: name}, label, diag.Option{Field: "Start", Value: name + "=" + label}, name)
			}
		}
		for i, c := range columns {
			if r.terms[i].Matrix == nil && !c.Carried && !c.Label && c.Len() > 1 && r.Changeover[name].matrix.Covers(c) {
				return diag.Errorf("%v: there is no such axis, and the matrix has the values of %s; use that name, or give %s its values too",
					diag.Option{Field: "Changeover", Value: name}, c.Name, name)
			}
		}
	}
	return nil
}

func (r *resolver) matrices() {
	for _, name := range slices.Sorted(maps.Keys(r.Changeover)) {
		if matrix := r.Changeover[name]; matrix != nil {
			r.terms[r.find("Changeover", name)].Matrix = matrix.matrix
		}
	}
}

// distances returns the groups of axes that move in a straight line.
func (r *resolver) distances() (groups [][]int) {
	for _, names := range r.Distance {
		if len(names) < 2 {
			r.fail("Distance", "", errors.New("a group needs two axes or more, as in A,B"))
		}
		var group []int
		for _, name := range names {
			i := r.find("Distance", name)
			if r.terms[i].Joined {
				r.fail("Distance", "", fmt.Errorf("%s is named twice, but can be part of only one length", name))
			}
			r.terms[i].Joined, group = true, append(group, i)
		}
		groups = append(groups, group)
	}
	return groups
}

func (r *resolver) maxDrift() *big.Rat {
	if r.MaxDrift == nil {
		return nil
	}
	if !(*r.MaxDrift >= 0 && *r.MaxDrift <= 1) {
		r.fail("MaxDrift", decimal(*r.MaxDrift), errors.New("a correlation is from 0 to 1"))
	}
	if len(r.Shuffle) > 0 {
		r.fail("MaxDrift", "", diag.Errorf("it chooses the order, and %v leaves that to chance; use one of them", diag.Option{Field: "Shuffle"}))
	}
	return Number(*r.MaxDrift).Rat()
}
