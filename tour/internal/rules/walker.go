package rules

import (
	"cmp"
	"context"
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

// A walker lays the points out by a layout, one block after another. Each block
// starts from where the one before it ended.
type walker struct {
	*Set
	model  *cost.Model
	points cost.Points
	stages []stage // free neighbours are merged, so that one path goes through all their axes
	effort float64 // 0 for snakes only

	order []int32
	paths map[pathKey][]int32
}

// A pathKey tells apart the paths that have been found. Most blocks of a sweep are alike.
type pathKey struct {
	depth          int
	settings, from string
}

func newWalker(s *Set, model *cost.Model, points cost.Points, layout []stage, effort float64) *walker {
	w := &walker{Set: s, model: model, points: points, effort: effort, paths: make(map[pathKey][]int32)}
	for _, next := range layout {
		if last := len(w.stages) - 1; last >= 0 && next.pass == nil && w.stages[last].pass == nil && s.isListed(next) == s.isListed(w.stages[last]) {
			w.stages[last].columns = slices.Concat(w.stages[last].columns, next.columns)
		} else {
			w.stages = append(w.stages, next)
		}
	}
	return w
}

// visit appends a block to the order, by the stages from some depth in.
func (w *walker) visit(ctx context.Context, block []int32, depth int) (err error) {
	if depth == len(w.stages) || len(block) == 1 {
		w.order = append(w.order, block...)
		return ctx.Err()
	}
	st := w.stages[depth]
	parts := st.split(w.points, block)
	path := coord.UpTo(len(parts))
	if st.pass == nil && len(parts) > 1 {
		if path, err = w.path(ctx, parts, depth, float64(len(block))/float64(w.points.Len())); err != nil {
			return err
		}
	}
	for _, i := range path {
		if err := w.visit(ctx, parts[i], depth+1); err != nil {
			return err
		}
	}
	return nil
}

// split returns the parts of a block that have one setting of the stage, sorted.
func (st stage) split(points cost.Points, block []int32) [][]int32 {
	parts := Partition(points, block, st.columns)
	slices.SortFunc(parts, func(a, b []int32) int { return st.compare(points.At(a[0]), points.At(b[0])) })
	return parts
}

// compare sorts settings by phase, or else as nested loops.
func (st stage) compare(a, b []coord.Notch) int {
	if st.pass != nil {
		return cmp.Compare(st.pass.Phase(a), st.pass.Phase(b))
	}
	for _, i := range st.columns {
		if a[i] != b[i] {
			return cmp.Compare(a[i], b[i])
		}
	}
	return 0
}

// path orders the parts of a block, which holds a share of all points.
func (w *walker) path(ctx context.Context, parts [][]int32, depth int, share float64) ([]int32, error) {
	columns := w.stages[depth].columns
	settings := project(w.points, parts, columns)
	var key []byte
	for _, part := range parts {
		key = AppendKey(key, w.points.At(part[0]), columns)
	}
	find := func(model *cost.Model, from string) (path []int32, err error) {
		known := pathKey{depth, string(key), from}
		if path = w.paths[known]; path == nil {
			path, err = w.clusteredPath(ctx, model, settings, columns, w.effort, share)
			w.paths[known] = path
		}
		return path, err
	}

	model := w.model.Unanchored()
	if w.order == nil {
		for _, i := range columns {
			model.Axes[i].Origin = w.model.Axes[i].Origin
		}
		if model.Closed = w.model.Closed && depth == 0; model.Closed || model.HasOrigin() {
			return find(model, "start")
		}
		return find(model, "")
	}
	// The path that may start anywhere is best, if the rig stands at an end of it.
	at := w.points.At(w.order[len(w.order)-1])
	if slices.ContainsFunc(parts, func(part []int32) bool { return Agree(at, w.points.At(part[0]), columns) }) {
		switch free, err := find(model, ""); {
		case err != nil || Agree(at, settings.At(free[0]), columns):
			return free, err
		case !model.Directed() && Agree(at, settings.At(free[len(free)-1]), columns):
			back := slices.Clone(free)
			slices.Reverse(back)
			return back, nil
		}
	}
	for _, i := range columns {
		model.Axes[i].StandAt(at[i])
	}
	return find(model, string(AppendKey([]byte("at"), at, columns)))
}

// project returns a point for each part, with its setting of some columns, and notch 0 of the rest.
func project(points cost.Points, parts [][]int32, columns []int) cost.Points {
	settings := cost.Points{Width: points.Width, Cells: make([]coord.Notch, len(parts)*points.Width)}
	for n, part := range parts {
		for _, i := range columns {
			settings.At(int32(n))[i] = points.At(part[0])[i]
		}
	}
	return settings
}
