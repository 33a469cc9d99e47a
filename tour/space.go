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

func (sp *space) addColumns(s *Sweep) error {
	choice, err := sp.marked("choice", s.Choice)
	if err != nil {
		return err
	}
	carried, err := sp.marked("carry", s.Carry)
	if err != nil {
		return err
	}
	falling, err := sp.fallingOneWay(s)
	if err != nil {
		return err
	}
	sp.columns = make([]Column, len(sp.names))
	for i := range sp.columns {
		if s.Points != nil {
			sp.columns[i], err = listedColumn(s.Points, i, choice[i], carried[i])
		} else {
			sp.columns[i], err = typedColumn(s.Axes[i], sp.names[i], choice[i], falling[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func listedColumn(points *Table, i int, choice, carried bool) (Column, error) {
	values, err := points.columnValues(i, choice || carried)
	c := newColumn(Axis{name: points.header[i], values: values}, choice)
	switch {
	case carried:
		c.carried, c.notches, c.ladder = true, make([]int32, len(values)), []int32{0}
	case c.Numeric():
		c.sortNotches()
	}
	return c, err
}

func typedColumn(axis Axis, name string, choice, reversed bool) (Column, error) {
	if axis.name = name; reversed {
		axis = axis.reversed()
	}
	c := newColumn(axis, choice)
	if c.Len() == 0 {
		return c, fmt.Errorf("axis %s has no values", name)
	}
	return c, c.checkDistinct()
}

// fallingOneWay marks the typed axes to turn around so that every one-way axis
// rises: those that fall, with all that are zipped to them.
func (sp *space) fallingOneWay(s *Sweep) ([]bool, error) {
	oneWay, err := sp.marked("one-way", s.OneWay)
	if err != nil {
		return nil, err
	}
	falling := make([]bool, len(oneWay))
	for _, group := range sp.groups {
		decided := 0
		for _, i := range group {
			if !oneWay[i] {
				continue
			}
			c := newColumn(s.Axes[i], false)
			direction := c.direction()
			if direction == 0 || direction == -decided {
				return nil, fmt.Errorf("--one-way %s: its values must be listed in rising or falling order, like those of any one-way axis zipped to it", sp.names[i])
			}
			decided = direction
		}
		for _, i := range group {
			falling[i] = decided < 0
		}
	}
	return falling, nil
}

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
