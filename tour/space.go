package tour

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"example.com/hapax/tour/internal/cost"
	"example.com/hapax/tour/internal/exact"
	"example.com/hapax/tour/internal/grid"
)

// mostEffort keeps a mistyped effort from searching for ever.
const mostEffort = 10_000

// A space is a sweep with its names resolved: what the points are made of, and
// how they are priced. It is not changed once built.
type space struct {
	columns []Column
	names   []string
	groups  [][]int // the columns that move as one; nil if the points are listed
	model   *cost.Model
	unit    exact.Number // what a cost of 1 in the model stands for
	timed   bool         // costs are seconds
	effort  float64
}

func (s *Sweep) space() (*space, error) {
	if s.Effort < 0 || !(s.Effort <= mostEffort) {
		return nil, fmt.Errorf("--effort must be above 0 and at most %d", mostEffort)
	}
	sp := &space{effort: cmp.Or(s.Effort, 1)}
	for _, step := range []func(*Sweep) error{sp.addNames, sp.addGroups, sp.addColumns, sp.addModel} {
		if err := step(s); err != nil {
			return nil, err
		}
	}
	return sp, nil
}

func (sp *space) addNames(s *Sweep) error {
	switch {
	case s.Points != nil && len(s.Axes) > 0:
		return errors.New("give axes or --points, not both")
	case s.Points != nil:
		if err := s.Points.checkPoints(); err != nil {
			return err
		}
		sp.names = s.Points.header
	case len(s.Carry) > 0:
		return errors.New("--carry names a column of --points, and there is none")
	case len(s.Axes) == 0:
		return errors.New("the sweep is empty; give axes such as temp=20:80:10, or -f FILE, or --points FILE")
	case len(s.Axes) > mostAxes:
		return fmt.Errorf("the sweep has more than the limit of %d axes", mostAxes)
	}
	for i, axis := range s.Axes {
		sp.names = append(sp.names, cmp.Or(axis.name, fmt.Sprint("a", i+1)))
	}
	for i, name := range sp.names {
		if slices.Contains(sp.names[:i], name) {
			return fmt.Errorf("axis %s is given twice", name)
		}
		if strings.ContainsFunc(name, unicode.IsControl) {
			return fmt.Errorf("the name of axis %q holds a control character", name)
		}
	}
	return nil
}

// find returns the column that has a name.
func (sp *space) find(name string) (int, error) {
	if i := findName(sp.names, name); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("there is no axis %s (the sweep has %s)", name, strings.Join(sp.names, ", "))
}

// marked returns, for each column, whether an option names it.
func (sp *space) marked(option string, names []string) ([]bool, error) {
	marks := make([]bool, len(sp.names))
	for _, name := range names {
		i, err := sp.findAxis(option, name)
		if err != nil {
			return nil, err
		}
		marks[i] = true
	}
	return marks, nil
}

// findAxis returns the column that an option names, which must not be carried.
func (sp *space) findAxis(option, name string) (int, error) {
	i, err := sp.find(name)
	if err == nil && sp.columns != nil && sp.columns[i].carried {
		err = fmt.Errorf("%s is carried, so it is not an axis", name)
	}
	if err != nil {
		return 0, fmt.Errorf("--%s: %w", option, err)
	}
	return i, nil
}

// eachSetting visits the settings of an option, in a fixed order.
func (sp *space) eachSetting(option string, settings map[string]string, visit func(column int, value string) error) error {
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		i, err := sp.findAxis(option, name)
		if err != nil {
			return err
		}
		if err := visit(i, settings[name]); err != nil {
			return fmt.Errorf("--%s %s=%s: %w", option, name, settings[name], err)
		}
	}
	return nil
}

func (sp *space) grid() *grid.Grid { return grid.New(sp.model, sp.groups) }

// with returns the same space under another model.
func (sp *space) with(model *cost.Model) *space {
	other := *sp
	other.model = model
	return &other
}

// notches appends the notches of a point's values.
func (sp *space) notches(notches, point []int32) []int32 {
	for i, value := range point {
		notches = append(notches, int32(sp.columns[i].Notch(int(value))))
	}
	return notches
}

// describe returns a point as "temp=30,filter=red".
func (sp *space) describe(point []int32) string {
	settings := make([]string, len(point))
	for i, value := range point {
		settings[i] = sp.names[i] + "=" + sp.columns[i].Value(int(value))
	}
	return strings.Join(settings, ",")
}
