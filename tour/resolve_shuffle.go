package tour

import (
	"slices"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/tour/internal/axis"
	"example.com/hapax/tour/internal/rules"
)

// shuffle lists the axes whose order is random. Those that are also nested are whole
// plots: each setting of them is finished before the next is drawn.
func (r *resolver) shuffle(set *rules.Set, columns []*axis.Column, groupOf func(int) []int) {
	var random []int
	for _, name := range r.Shuffle {
		group := groupOf(r.find("Shuffle", name))
		r.checkShuffled(set, name, group)
		random = append(random, group...)
	}
	slices.Sort(random)
	random = slices.Compact(random)
	first := slices.IndexFunc(set.Nest, func(i int) bool { return slices.Contains(random, i) })
	if first < 0 {
		set.Shuffled = random
		return
	}
	for _, group := range set.Groups {
		outside := slices.ContainsFunc(set.Nest[:first], func(i int) bool { return slices.Contains(group, i) })
		if c := columns[group[0]]; !outside && c.Notches() > 1 && !slices.Contains(random, group[0]) {
			name := r.names[set.Nest[first]]
			r.fail("Shuffle", name, diag.Errorf("%v puts %s inside it, and shuffled axes are innermost; shuffle %s too, or nest it first",
				diag.Option{Field: "Nest", Value: name}, c.Name, c.Name))
			return
		}
	}
	for _, i := range set.Nest[first:] {
		if last := len(set.WholePlots) - 1; last >= 0 && slices.Contains(set.Joined, i) {
			set.WholePlots[last] = slices.Concat(set.WholePlots[last], groupOf(i))
		} else if slices.Contains(random, i) {
			set.WholePlots = append(set.WholePlots, groupOf(i))
		}
	}
	plots := slices.Concat(set.WholePlots...)
	if set.Shuffled = slices.DeleteFunc(random, func(i int) bool { return slices.Contains(plots, i) }); len(set.Shuffled) == 0 {
		set.ShuffleWholePlots()
	}
}

// checkShuffled refuses to shuffle a group of axes whose order another rule fixes.
func (r *resolver) checkShuffled(set *rules.Set, name string, group []int) {
	for _, i := range group {
		contradiction := func(reason, field string) {
			r.fail("Shuffle", name, diag.Errorf("%s, so it contradicts %v", reason, diag.Option{Field: field, Value: r.names[i]}))
		}
		switch {
		case slices.ContainsFunc(set.Passes, func(p rules.Pass) bool { return p.Axis == i }):
			contradiction("a shuffled axis goes up and down at random", "Direction")
		case r.terms[i].OneWay:
			contradiction("a shuffled axis goes up and down at random", "OneWay")
		case r.Strict:
			r.fail("Shuffle", name, diag.Errorf("a shuffled axis jumps, so it contradicts %v", diag.Option{Field: "Strict"}))
		}
	}
}
