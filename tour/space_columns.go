package tour

import "fmt"

// addColumns makes a column of each typed axis, or of each column of the points.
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
	default:
		c.mergeWords()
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
