package tour

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/tour/internal/axis"
	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
	"example.com/hapax/tour/internal/exact"
	"example.com/hapax/tour/internal/pricing"
	"example.com/hapax/tour/internal/space"
	"example.com/hapax/tour/internal/where"
)

// This file resolves the names in a Sweep. The packages below it know an axis
// only by its number.

const (
	maxAxes = 250
	// maxEffort keeps a mistyped effort from searching for ever.
	maxEffort = 10_000
)

// A resolver gathers what a sweep says of each column. It keeps the first error.
type resolver struct {
	*Sweep
	names      []string
	listed     int           // the first columns are those of Points
	typed      []axis.Values // of the others
	firstLabel int
	// referenceOnly has the values that were added to columns for the reference.
	referenceOnly map[int]string
	declared      []axis.Declaration
	terms         []pricing.Terms
	err           error
}

// resolve returns the sweep's space, and which of its points belong to the sweep.
func (s *Sweep) resolve(ctx context.Context) (sp *space.Space, selection space.Selection, err error) {
	if s.Effort < 0 || !(s.Effort <= maxEffort) {
		return nil, selection, diag.Errorf("%v must be above 0 and at most %d", diag.Option{Field: "Effort"}, maxEffort)
	}
	s, matrixAxes := s.withMatrixAxes()
	r := &resolver{Sweep: s, referenceOnly: make(map[int]string)}
	if r.names, err = s.columnNames(); err != nil {
		return nil, selection, err
	}
	r.listed = len(r.names) - len(s.Axes)
	for _, a := range s.Axes {
		r.typed = append(r.typed, a.values)
	}
	r.addLabels()
	r.declare()
	r.price()
	r.matrices()
	distances := r.distances()
	groups := r.groups()
	sp = &space.Space{Effort: cmp.Or(s.Effort, 1), MaxDrift: r.maxDrift()}
	if r.err != nil {
		return nil, selection, r.err
	}
	if s.Points != nil {
		sp.Columns, err = s.Points.table.Columns(ctx, r.declared[:r.listed])
	} else {
		sp.Groups = groups
	}
	if err == nil {
		sp.Columns, err = r.appendTyped(sp.Columns, groups)
	}
	if err != nil {
		return nil, selection, err
	}
	if err := r.checkMatrixAxes(matrixAxes, sp.Columns); err != nil {
		return nil, selection, err
	}
	prices, err := pricing.New(sp.Columns, r.terms, s.Points != nil)
	if err != nil {
		return nil, selection, err
	}
	sp.Model = &cost.Model{Axes: prices.Axes, Distances: distances, Simultaneous: s.Simultaneous, Strict: s.Strict, Closed: s.Closed}
	sp.Unit, sp.Timed = prices.Unit, prices.Timed
	for _, group := range groups {
		for _, i := range group[1:] {
			sp.Model.Axes[i].Zipped = true
		}
	}
	for i := r.firstLabel; i < len(r.names); i++ {
		// A label changes freely, even in a strict step.
		sp.Model.Axes[i].Shape, sp.Model.Axes[i].Zipped = cost.Choice, true
	}
	sp.Rules = r.ruleSet(sp.Columns, slices.Concat(r.listedAxes(), groups), distances)
	if selection, err = r.selection(ctx, sp, groups); err != nil {
		return nil, selection, err
	}
	sp.Rules.Reference = r.reference(sp, selection)
	return sp, selection, r.err
}

func (s *Sweep) columnNames() (names []string, err error) {
	points := diag.Option{Field: "Points"}
	switch {
	case len(s.Axes) > maxAxes:
		return nil, diag.Errorf("the sweep has more than the limit of %d axes", maxAxes)
	case s.Points != nil:
		if names, err = slices.Clone(s.Points.table.Header), s.Points.table.CheckPoints(); err != nil {
			return nil, err
		}
	case len(s.Carry) > 0:
		return nil, diag.Errorf("%v names a column of %v, and there is none", diag.Option{Field: "Carry"}, points)
	case len(s.Axes) == 0:
		return nil, diag.Errorf("the sweep is empty; give axes such as temp=20:80:10, or a sweep file, or %v", points)
	}
	for i, a := range s.Axes {
		if a.err != nil {
			return nil, a.err
		}
		names = append(names, a.nameAt(i))
	}
	for i, name := range names {
		switch {
		case slices.Contains(names[:i], name):
			return nil, diag.Errorf("axis %s is given twice", name)
		case strings.ContainsFunc(name, unicode.IsControl):
			return nil, diag.Errorf("the name of axis %q holds a control character", name)
		}
	}
	return names, nil
}

func findColumn(names []string, name string) (int, error) {
	if i := axis.FindName(names, name); i >= 0 {
		return i, nil
	}
	return 0, diag.Errorf("there is no axis %s (the sweep has %s)", name, strings.Join(names, ", "))
}

func (r *resolver) fail(field, value string, cause error) {
	if r.err == nil {
		r.err = diag.Errorf("%v: %v", diag.Option{Field: field, Value: value}, cause)
	}
}

// find returns the axis that a field names. If there is none it fails, and returns 0.
func (r *resolver) find(field, name string) int {
	i, err := findColumn(r.names, name)
	switch {
	case err != nil:
	case r.declared[i].Carried && field != "Carry":
		err = fmt.Errorf("%s is carried, so it is not an axis", name)
	case r.declared[i].Label:
		err = fmt.Errorf("%s is a column that a rule adds, not an axis", name)
	case field == "Carry" && i >= r.listed:
		err = fmt.Errorf("%s is not a column of the points", name)
	}
	if err != nil {
		r.fail(field, "", err)
	}
	return i
}

// declare reads the fields that say what kind of column each is, and where it stands.
func (r *resolver) declare() {
	r.declared, r.terms = make([]axis.Declaration, len(r.names)), make([]pricing.Terms, len(r.names))
	for i, name := range r.names {
		r.declared[i].Name, r.declared[i].Label = name, i >= r.firstLabel
		if r.declared[i].Label {
			r.terms[i].Amounts[pricing.PerNotch] = &pricing.Amount{Value: exact.Int(0)}
		}
	}
	for _, name := range r.Choice {
		r.declared[r.find("Choice", name)].Choice = true
	}
	for _, name := range r.Carry {
		r.declared[r.find("Carry", name)].Carried = true
	}
	for _, name := range r.OneWay {
		r.terms[r.find("OneWay", name)].OneWay = true
	}
	for _, ring := range r.Ring {
		name, turn, _ := strings.Cut(ring, "=")
		terms := &r.terms[r.find("Ring", name)]
		terms.Ring, terms.Turn = true, cmp.Or(turn, terms.Turn)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Start)) {
		r.terms[r.find("Start", name)].Start = new(r.Start[name])
	}
}

// amountKinds has a row for each kind of cost: its field, as text and in a Price.
var amountKinds = []struct {
	kind  pricing.Kind
	field string
	texts func(*Sweep) map[string]string
	typed func(Price) Amount
}{
	{pricing.PerNotch, "Cost", func(s *Sweep) map[string]string { return s.Cost }, func(p Price) Amount { return p.Cost }},
	{pricing.Rate, "Rate", func(s *Sweep) map[string]string { return s.Rate }, func(p Price) Amount { return p.Rate }},
	{pricing.RateDown, "RateDown", func(s *Sweep) map[string]string { return s.RateDown }, func(p Price) Amount { return p.RateDown }},
	{pricing.Settle, "Settle", func(s *Sweep) map[string]string { return s.Settle }, func(p Price) Amount { return p.Settle }},
}

// price reads the amounts, in both of their forms.
func (r *resolver) price() {
	for _, row := range amountKinds {
		texts := row.texts(r.Sweep)
		for _, name := range slices.Sorted(maps.Keys(texts)) {
			r.setAmount(r.find(row.field, name), row.kind, row.field, texts[name])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Prices)) {
		i, price := r.find("Prices", name), r.Prices[name]
		for _, row := range amountKinds {
			if amount := row.typed(price); amount.isSet() && r.terms[i].Amounts[row.kind] != nil {
				r.fail(row.field, name, errors.New("it is given both as text and in a Price"))
			} else if amount.isSet() {
				r.setAmount(i, row.kind, row.field, amount.text())
			}
		}
		if price.Turn != 0 {
			r.terms[i].Ring, r.terms[i].Turn = true, decimal(price.Turn)
		}
	}
}

func (r *resolver) setAmount(column int, kind pricing.Kind, field, text string) {
	amount, err := pricing.ParseAmount(text)
	if err != nil {
		r.fail(field, r.names[column]+"="+text, err)
	}
	r.terms[column].Amounts[kind] = &amount
	r.declared[column].Rated = r.terms[column].Amounts[pricing.Rate] != nil
}

// selection compiles the conditions, and gathers the tables.
func (r *resolver) selection(ctx context.Context, sp *space.Space, groups [][]int) (s space.Selection, err error) {
	columns := sp.Columns
	if r.Points != nil {
		list, err := sp.Cross(r.Points.table.Points(), groups)
		if s.List = &list; err != nil {
			return s, err
		}
	}
	s.Conditions = r.withoutReferenceValues(columns)
	for _, source := range r.Where {
		condition, err := where.Compile(source, func(name string) (where.Column, error) {
			i, err := findColumn(r.names, name)
			return where.Column{Column: columns[i], Index: i}, err
		})
		if err != nil {
			return s, err
		}
		s.Conditions = append(s.Conditions, space.Condition{Field: "Where", Reads: condition.Columns, Holds: condition.Holds})
	}
	if r.Keep != nil {
		var fault error
		keep := space.Condition{Field: "Keep", Holds: func(point []coord.Value) (bool, error) {
			kept := r.Keep(Settings{columns, r.names, point, &fault})
			return kept, fault
		}}
		for i := range columns {
			keep.Reads = append(keep.Reads, i)
		}
		s.Conditions = append(s.Conditions, keep)
	}
	for _, skip := range r.Skip {
		exclusions, err := sp.Exclusions(ctx, skip.table)
		if err != nil {
			return s, err
		}
		s.Conditions, s.Skip = append(s.Conditions, exclusions...), append(s.Skip, skip.table)
	}
	return s, nil
}
