package tour

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"example.com/hapax/tour/internal/cost"
	"example.com/hapax/tour/internal/exact"
)

// A tariff is what the options say about one axis, in the user's own units.
type tariff struct {
	column                 *Column
	perNotch, rate, settle exact.Number
	priced                 bool // one of those three was given
	ring, oneWay           bool
	turn                   *exact.Number // the change of value in a full turn of a ring
	origin                 *cost.Origin  // without its Place
	start                  exact.Number  // the value at the origin, if the axis has a rate
}

// addModel reads the options about costs, and turns them into whole numbers.
func (sp *space) addModel(s *Sweep) error {
	tariffs := make([]tariff, len(sp.columns))
	oneWay, err := sp.marked("one-way", s.OneWay)
	if err != nil {
		return err
	}
	zero := exact.Int(0)
	for i := range tariffs {
		tariffs[i] = tariff{column: &sp.columns[i], perNotch: zero, rate: zero, settle: zero, start: zero, oneWay: oneWay[i]}
	}
	if err := sp.readAmounts(s, tariffs); err != nil {
		return err
	}
	rings := make(map[string]string)
	for _, ring := range s.Ring {
		name, turn, _ := strings.Cut(ring, "=")
		rings[name] = turn
	}
	if err := sp.eachSetting("ring", rings, func(i int, turn string) error { return tariffs[i].makeRing(turn) }); err != nil {
		return err
	}
	if err := sp.eachSetting("start", s.Start, func(i int, value string) error { return tariffs[i].startAt(value, s.Points != nil) }); err != nil {
		return err
	}

	sp.model = &cost.Model{Simultaneous: s.Simultaneous, Strict: s.Strict, Closed: s.Closed}
	sp.model.Axes, sp.unit = quantize(tariffs)
	for i := range sp.columns {
		sp.columns[i].prices = &sp.model.Axes[i]
	}
	for _, group := range sp.groups {
		for _, i := range group[1:] {
			sp.model.Axes[i].Zipped = true
		}
	}
	return nil
}

func (sp *space) readAmounts(s *Sweep, tariffs []tariff) error {
	for _, option := range []string{"cost", "rate", "settle"} {
		err := sp.eachSetting(option, *s.settings(option), func(i int, text string) error {
			amount, timed, err := parseAmount(text)
			t := &tariffs[i]
			if option == "rate" && !t.column.Numeric() && t.column.Len() > 0 {
				word := slices.IndexFunc(t.column.axis.values, func(v string) bool { return !exact.IsNumber(v) })
				return fmt.Errorf("a rate needs numbers, and the axis has the value %q; use --cost", t.column.Value(word))
			}
			*map[string]*exact.Number{"cost": &t.perNotch, "rate": &t.rate, "settle": &t.settle}[option] = amount
			t.priced, sp.timed = true, sp.timed || timed
			return err
		})
		if err != nil {
			return err
		}
	}
	for i := range tariffs {
		switch t := &tariffs[i]; {
		case t.priced || t.column.carried:
		case !sp.timed:
			t.perNotch = exact.Int(1)
		case t.column.Notches() > 1:
			return fmt.Errorf("other costs are durations, but axis %s has none; add --cost %[1]s=0 if it takes no time", sp.names[i])
		}
	}
	return nil
}

// parseAmount reads a decimal, or a duration as seconds.
func parseAmount(text string) (amount exact.Number, timed bool, err error) {
	amount, _, plain := exact.Parse(text)
	if !plain {
		duration, err := time.ParseDuration(text)
		if err != nil {
			return amount, false, errors.New("expected a number such as 2.5, or a duration in h, m, s, ms, us or ns, such as 1m30s")
		}
		amount = exact.Int(int64(duration)).Quo(exact.Int(int64(time.Second)))
	}
	if amount.Sign() < 0 {
		return amount, false, errors.New("a cost cannot be negative")
	}
	return amount, !plain, nil
}

// travels reports whether a change costs more the further the value goes.
func (t *tariff) travels() bool { return t.rate.Sign() > 0 && t.column.Len() > 0 }

// makeRing joins the axis's ends. With a rate, it must know how far apart they are.
func (t *tariff) makeRing(turnText string) error {
	c := t.column
	t.ring = true
	turn, _, given := exact.Parse(turnText)
	switch {
	case c.choice:
		return errors.New("an axis cannot be both a ring and a choice")
	case turnText != "" && (!given || turn.Sign() <= 0):
		return errors.New("a full turn must be a number above 0, such as 360")
	case !t.travels():
		return nil
	case c.direction() == 0:
		return errors.New("a ring with a rate needs its values in rising or falling order")
	}
	step, even := c.spacing()
	switch {
	case !given && !even:
		return fmt.Errorf("its values are unevenly spaced, so the way from last to first is unknown; give a full turn, as in --ring %s=360", c.Name())
	case !given:
		turn = step.Abs().Mul(exact.Int(int64(c.Notches())))
	case turn.Cmp(c.numberAt(c.Notches()-1).Sub(c.numberAt(0)).Abs()) < 0:
		return errors.New("the values span more than a full turn")
	}
	t.turn = &turn
	return nil
}

// startAt places the origin. It need not be one of the axis's values.
func (t *tariff) startAt(text string, listed bool) error {
	c := t.column
	start, _, numeric := exact.Parse(text)
	if numeric && t.turn != nil {
		// Whole turns change nothing.
		direction := exact.Int(int64(c.direction()))
		turns := start.Sub(c.numberAt(0)).Mul(direction).Quo(*t.turn).Floor()
		if _, found := c.Find(text); !found {
			start = start.Sub(turns.Mul(*t.turn).Mul(direction))
			text = start.String()
		}
	}
	t.start = start
	value, found := c.Find(text)
	switch outside := (&cost.Origin{Below: -1, Above: 0}); {
	case c.Len() == 0:
	case found:
		t.origin = &cost.Origin{Below: int32(c.Notch(value)), Above: int32(c.Notch(value))}
	case !c.Numeric() && listed && !t.ring:
		t.origin = outside // its points may all be done
	case !c.Numeric() || !numeric:
		return errors.New("the axis has no such value")
	case c.direction() == 0 && c.choice:
		t.origin = outside
	case c.direction() == 0:
		return errors.New("the axis has no such value, and is in no order that would say where that lies")
	default:
		t.origin = t.originBetween(start)
	}
	return nil
}

// originBetween returns the notches around a number that the axis does not have.
// Beyond the ends of an evenly spaced line, notches are counted as if it went on.
func (t *tariff) originBetween(start exact.Number) *cost.Origin {
	c := t.column
	if step, even := c.spacing(); even && !t.ring && c.Notches() > 1 {
		steps := start.Sub(c.numberAt(0)).Quo(step)
		if steps.Abs().Cmp(exact.Int(mostValues)) <= 0 {
			below, _ := steps.Floor().Int64()
			above, _ := steps.Ceil().Int64()
			return &cost.Origin{Below: int32(below), Above: int32(above)}
		}
	}
	direction := c.direction()
	above := sort.Search(c.Notches(), func(notch int) bool { return c.numberAt(notch).Cmp(start) == direction })
	return &cost.Origin{Below: int32(above - 1), Above: int32(above)}
}
