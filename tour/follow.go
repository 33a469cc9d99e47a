package tour

import (
	"context"
	"math/big"

	"example.com/hapax/tour/internal/cost"
)

// mostNamed is how many points of each kind a Mismatch names.
const mostNamed = 1000

// Mismatch says how the rows of an order differ from a sweep's points. It counts
// them all, and names the first 1,000 of each kind, as "temp=30,filter=red".
type Mismatch struct {
	Missing  *big.Int `json:"missing"`  // points without a row
	Repeated int      `json:"repeated"` // rows for a point that has had its turn
	Foreign  int      `json:"foreign"`  // rows that are no point of the sweep

	MissingPoints  []string `json:"missing_points,omitempty"`
	RepeatedPoints []string `json:"repeated_points,omitempty"`
	ForeignPoints  []string `json:"foreign_points,omitempty"`
}

// None reports whether the order has every point of the sweep once, and no other.
func (m *Mismatch) None() bool { return m.Missing.Sign() == 0 && m.Repeated == 0 && m.Foreign == 0 }

func note(count *int, named *[]string, name func() string) {
	if *count++; len(*named) < mostNamed {
		*named = append(*named, name())
	}
}

// Follow returns the user's own order as a Plan, to score or draw. Foreign rows
// are left out of it, and repeated ones stay.
func (s *Sweep) Follow(ctx context.Context, rows *Table) (*Plan, *Mismatch, error) {
	sp, err := s.space()
	if err != nil {
		return nil, nil, err
	}
	reading, err := rows.reading(sp.columns)
	if err != nil {
		return nil, nil, err
	}
	members, err := sp.points(ctx, s)
	if err != nil {
		return nil, nil, err
	}
	register := sp.newRegister(members, sp.identity(reading.has))
	followed, point := listed{cost.Points{Width: len(sp.columns)}}, make([]int32, len(sp.columns))
	mismatch, visited := new(Mismatch), 0
	for row := range rows.lines {
		describe := func() string { return reading.describe(row) }
		var member, again bool
		if reading.point(row, point) {
			member, again = register.visit(point)
		}
		switch {
		case !member:
			note(&mismatch.Foreign, &mismatch.ForeignPoints, describe)
			continue
		case again:
			note(&mismatch.Repeated, &mismatch.RepeatedPoints, describe)
		default:
			visited++
		}
		followed.points.Notches = append(followed.points.Notches, point...)
	}

	mismatch.Missing = new(big.Int).Sub(members.len(), big.NewInt(int64(visited)))
	if mismatch.Missing.Sign() > 0 {
		mismatch.MissingPoints = sp.nameMissing(ctx, members, register)
	}
	plan := sp.among(ctx, members).newPlan(followed, "")
	plan.members = members
	return plan, mismatch, ctx.Err()
}

func (sp *space) nameMissing(ctx context.Context, members order, r *register) (named []string) {
	for point := range walk(ctx, members) {
		if key := r.key(point); r.visits[string(key)] > 0 {
			r.visits[string(key)]--
		} else if named = append(named, sp.describe(point)); len(named) == mostNamed {
			break
		}
	}
	return named
}

// A register ticks off a sweep's points as they are visited.
type register struct {
	key    identity
	visits map[string]int
	// copy finds the n-th copy of a point, from 0, or else the last. It completes
	// the point's carried columns, and returns how many copies there are.
	copy func(point []int32, n int) (copies int)
}

func (sp *space) newRegister(members order, key identity) *register {
	r := &register{key: key, visits: make(map[string]int)}
	once := func(has func([]int32) bool) func([]int32, int) int {
		return func(point []int32, _ int) int {
			if has(point) {
				return 1
			}
			return 0
		}
	}
	switch members := members.(type) {
	case routed:
		rankOf := members.route.Ranker()
		r.copy = once(func(point []int32) bool { return rankOf(point) != nil })
	case sifted:
		r.copy = once(func(point []int32) bool { return sp.zipped(point) && members.subset.Has(point) })
	case listed:
		r.copy = listCopies(members.points, key)
	}
	return r
}

func listCopies(points cost.Points, key identity) func([]int32, int) int {
	rows := make(map[string][]int32, points.Len())
	for row := range int32(points.Len()) {
		k := string(key(points.At(row)))
		rows[k] = append(rows[k], row)
	}
	return func(point []int32, n int) int {
		copies := rows[string(key(point))]
		if len(copies) > 0 {
			copy(point, points.At(copies[min(n, len(copies)-1)]))
		}
		return len(copies)
	}
}

// visit reports whether a point is one of the sweep's, and whether all its copies are used up.
func (r *register) visit(point []int32) (member, again bool) {
	key := string(r.key(point))
	visits := r.visits[key]
	copies := r.copy(point, visits)
	if visits < copies {
		r.visits[key]++
	}
	return copies > 0, visits >= copies
}
