package tour

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// Sweep describes the points to visit, and what it costs to get from one to the
// next. Each field is the option of "hapax tour" with that name. Axes are named
// in any letter case.
type Sweep struct {
	Axes   []Axis   // every combination of their values is a point
	Points *Table   // or else these are the points, and each column is an axis
	Carry  []string // columns of Points that are not axes

	Ring   []string   // axes whose last value is next to their first; "angle=360" also gives a full turn
	Choice []string   // axes on which any two values are one notch apart
	OneWay []string   // axes that only stay, rise, or return to their lowest value
	Zip    [][]string // axes that advance together

	// A change costs Cost a notch, Rate a unit of value, and Settle once. Each is a
	// decimal, or a duration such as "10m". An axis with none of them has cost 1.
	Cost, Rate, Settle map[string]string

	Start map[string]string // where axes stand now; the way to the first point counts

	Simultaneous bool // a step costs its dearest change, not their sum
	Closed       bool // the step back to the first point counts
	Strict       bool // every step moves one axis by one notch

	Where []string // conditions that a point must meet, such as "x + y <= 0.3"
	Skip  []*Table // points to leave out

	Effort float64 // scales the search; 0 means 1
}

// Parse returns the sweep over some axes, each in a form that ParseAxis reads.
func Parse(axes ...string) (*Sweep, error) {
	s := new(Sweep)
	for _, text := range axes {
		axis, err := ParseAxis(text)
		if err != nil {
			return nil, err
		}
		s.Axes = append(s.Axes, axis)
	}
	return s, nil
}

// Set applies an option as it is typed on the command line, without the dashes:
// Set(ctx, "cost", "temp=10m"). It reads the files that points and skip name.
func (s *Sweep) Set(ctx context.Context, option, value string) (err error) {
	if names := s.nameList(option); names != nil {
		*names = append(*names, splitList(value)...)
		return nil
	}
	if settings := s.settings(option); settings != nil {
		return parseSettings(settings, value)
	}
	if flag := s.flag(option); flag != nil {
		if *flag, err = strconv.ParseBool(value); err != nil {
			return fmt.Errorf("%s must be true or false, not %q", option, value)
		}
		return nil
	}
	switch option {
	case "zip":
		s.Zip = append(s.Zip, splitList(value))
	case "where":
		s.Where = append(s.Where, value)
	case "points":
		s.Points, err = ReadTable(ctx, value)
	case "skip":
		table, err := ReadTable(ctx, value)
		if err != nil {
			return err
		}
		s.Skip = append(s.Skip, table)
	case "effort":
		if s.Effort, err = strconv.ParseFloat(value, 64); err != nil || !(s.Effort > 0) {
			return fmt.Errorf("effort must be a number above 0, not %q", value)
		}
	default:
		return fmt.Errorf("there is no option %q", option)
	}
	return err
}

func (s *Sweep) nameList(option string) *[]string {
	return map[string]*[]string{"carry": &s.Carry, "ring": &s.Ring, "choice": &s.Choice, "one-way": &s.OneWay}[option]
}

func (s *Sweep) settings(option string) *map[string]string {
	return map[string]*map[string]string{"cost": &s.Cost, "rate": &s.Rate, "settle": &s.Settle, "start": &s.Start}[option]
}

func (s *Sweep) flag(option string) *bool {
	return map[string]*bool{"simultaneous": &s.Simultaneous, "closed": &s.Closed, "strict": &s.Strict}[option]
}

// parseSettings adds "a=1,b=2" to a map. A comma with no = after it is part of the value.
func parseSettings(settings *map[string]string, text string) error {
	if *settings == nil {
		*settings = make(map[string]string)
	}
	last := ""
	for _, item := range splitList(text) {
		switch name, value, found := strings.Cut(item, "="); {
		case found:
			last = strings.TrimSpace(name)
			(*settings)[last] = strings.TrimSpace(value)
		case last != "":
			(*settings)[last] += "," + item
		default:
			return fmt.Errorf("%q is not AXIS=VALUE", item)
		}
	}
	return nil
}
