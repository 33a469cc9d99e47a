package tour_test

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/hapax/tour"
)

func sorted(points [][]int) string {
	return fmt.Sprint(slices.SortedFunc(slices.Values(points), slices.Compare))
}

func TestPlansAgreeWithThePlainModel(t *testing.T) {
	const maxToTry = 6
	rapid.Check(t, func(t *rapid.T) {
		sweep, r := drawSweep(t)
		best := math.NaN()
		if len(r.points) <= maxToTry {
			best = r.optimum(slices.Clone(r.points), 0)
		}
		plan, err := sweep.Plan(t.Context())
		if err != nil {
			if !strings.HasPrefix(err.Error(), "found no order") || best < math.Inf(1) {
				t.Fatalf("%v, but the optimum is %v", err, best)
			}
			return
		}
		order := r.order(plan)
		if sorted(order) != sorted(r.points) {
			t.Fatalf("visits %v, want %v", order, r.points)
		}
		total, allowed := r.total(order)
		raster, _ := r.total(slices.SortedFunc(slices.Values(order), slices.Compare))
		score := must(plan.Score(t.Context()))
		if !allowed || score.Cost.Float() != total || score.RasterCost.Float() != raster || score.LowerBound.Float() > total || score.LowerBound.Float() > best {
			t.Fatalf("%v: %v; want cost %v, allowed %t, raster %v, optimum %v", order, score, total, allowed, raster, best)
		}
		followed, mismatch, err := sweep.Follow(t.Context(), r.table(order))
		if err != nil || !mismatch.None() || must(followed.Estimate(t.Context())).Cost.Float() != total {
			t.Fatalf("following the plan: %v, %+v", err, mismatch)
		}
	})
}

func drawPlan(t *rapid.T) (*tour.Plan, rig) {
	sweep, r := drawSweep(t)
	plan, err := sweep.Plan(t.Context())
	if err != nil {
		t.Skip()
	}
	return plan, r
}

func TestResumeKeepsExactlyTheRest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		plan, r := drawPlan(t)
		shard := must(plan.Shard(1, rapid.IntRange(1, 2).Draw(t, "shards")))
		var done []tour.Point
		var want [][]int
		order := r.order(shard)
		for point := range shard.All() {
			if rapid.Bool().Draw(t, "done") {
				done = append(done, slices.Clone(point))
			} else {
				want = append(want, order[len(done)+len(want)])
			}
		}
		rest := must(shard.Resume(t.Context(), slices.Values(done), nil))
		if got := r.order(rest); sorted(got) != sorted(want) || must(rest.Score(t.Context())).Points.Int64() != int64(len(want)) {
			t.Fatalf("left %v, want %v", got, want)
		}
	})
}

// planOf plans a sweep that is typed as on the command line.
func planOf(t testing.TB, line string) *tour.Plan {
	t.Helper()
	plan, err := tryPlan(t, line)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return plan
}

func tryPlan(t testing.TB, line string) (*tour.Plan, error) {
	parts := strings.Split(line, " --")
	sweep, err := tour.Parse(strings.Fields(parts[0])...)
	for _, part := range parts[1:] {
		option, value, found := strings.Cut(part, " ")
		if !found {
			value = "true"
		}
		if err == nil {
			err = sweep.Set(t.Context(), option, value)
		}
	}
	if err != nil {
		return nil, err
	}
	return sweep.Plan(t.Context())
}

func TestRanksBeyond64Bits(t *testing.T) {
	for _, line := range []string{
		strings.Repeat("10 ", 30),
		strings.Repeat("9 ", 30) + "--closed",
		strings.Repeat("7 ", 30) + "--closed --strict --ring a1,a2,a3 --start a4=3",
	} {
		plan := planOf(t, line)
		for i := 1; i <= 7; i++ {
			shard := must(plan.Shard(i, 7))
			rank := new(big.Int).Div(new(big.Int).Mul(plan.Len(), big.NewInt(int64(i-1))), big.NewInt(7))
			for point := range shard.Slice(new(big.Int), big.NewInt(20)).All() {
				if got, found := plan.Rank(point); !found || got.Cmp(rank) != 0 || !slices.Equal(must(plan.At(rank)), point) {
					t.Fatalf("%s: %v has rank %v, want %v", line, point, got, rank)
				}
				rank.Add(rank, big.NewInt(1))
			}
		}
		if score := must(plan.Score(t.Context())); score.Gap > 1e-6 {
			t.Errorf("%s: %v", line, score)
		}
	}
}

func TestResumingAHugeGridGoesOnWhereItStopped(t *testing.T) {
	plan := planOf(t, strings.Repeat("10 ", 30))
	rest := must(plan.Resume(t.Context(), plan.Slice(new(big.Int), big.NewInt(1234)).All(), nil))
	if !slices.Equal(must(rest.At(new(big.Int))), must(plan.At(big.NewInt(1234)))) || new(big.Int).Sub(plan.Len(), rest.Len()).Int64() != 1234 {
		t.Errorf("%v points are left, from %v", rest.Len(), must(rest.At(new(big.Int))))
	}
}

func TestManyPointsStreamAsASnakeAndSaySo(t *testing.T) {
	sweep := must(tour.Parse("x=1:700:1", "y=1:700:1"))
	sweep.Where, sweep.OneWay = []string{"(x + y) % 3 != 0"}, []string{"y"}
	sweep.Skip = []*tour.Table{must(tour.NewTable([]string{"y", "x"}, []string{"1", "1.0"}))}
	plan := must(sweep.Plan(t.Context()))
	score := must(plan.Score(t.Context()))
	if plan.Len().Int64() != 326_666 || !strings.Contains(plan.Note(), "snake") || score.Violations.Sign() != 0 || score.LowerBound.Float() != 326_665 {
		t.Errorf("%v; note %q", score, plan.Note())
	}
	rank := big.NewInt(200_000)
	if got, _ := plan.Rank(must(plan.At(rank))); got.Cmp(rank) != 0 {
		t.Errorf("rank %v comes back as %v", rank, got)
	}
}

func TestCosts(t *testing.T) {
	for line, want := range map[string]string{
		"firmware=a,b,c,d 5 6 --cost firmware=100":                   "416",
		"t=20:40:10 v=1,2 --rate t=1m --settle t=30 --cost v=1.5":    "21m5s",
		"t=20:40:10 --rate t=0.1 --start t=22":                       "2.2",
		"t=20:40:10 --start t=0":                                     "4",
		"t=40:20:-10 --one-way t --start t=40":                       "3",
		"a=0:270:90 --ring a --rate a=1 --start a=-10":               "280",
		"a=0,10,350 --ring a=360 --rate a=1":                         "20",
		"x=1,3,2 --rate x=1":                                         "2",
		"x=0.1,0.30000000000000004,7 y=0,1,3 --rate x=1,y=1000":      "3020.7",
		"x=0:999999999:1 2 --cost x=0.000001 --cost a2=1000000":      "1001999.999998",
		"x=1:3:1 y=a,b,c z=1,2 --zip x,y --cost x=10 --simultaneous": "23",
		"x=1:4:1 --closed --cost x=1 --settle x=5":                   "26",
		"python=3.1,3.10 --choice python --where python == '3.10'":   "0",
		"3 3 --start a1=1,a2=1":                                      "8",
		"x=0:3:1 y=0:3:1 --one-way x,y --cost x=2":                   "23",
		"x=0:3:1 y=0:3:1 --one-way y --strict --cost x=5":            "51",
		"x=0:1e30:5e29 --rate x=1":                                   "1000000000000000000000000000000",
		"x=0:2e-30:1e-30 --rate x=1e30":                              "2",
		"x=1:9:1 --where x > 9":                                      "0",
	} {
		if got := must(planOf(t, line).Score(t.Context())).Cost.String(); got != want {
			t.Errorf("%s: costs %s, want %s", line, got, want)
		}
	}
}

func TestAnUnevenOutermostAxisNeedsNoSearch(t *testing.T) {
	plan := planOf(t, "x=1,2,5,10,20 300 300 --rate x=10")
	if score := must(plan.Score(t.Context())); score.Gap != 0 || plan.Note() != "" {
		t.Errorf("%v; %s", score, plan.Note())
	}
}

// isFault reports whether an error is public, gives a cause, and names no flag.
func isFault(err error, cause string) bool {
	_, public := errors.AsType[*tour.Error](err)
	return public && strings.Contains(err.Error(), cause) && !strings.Contains(err.Error(), " --")
}

func TestOneWayAxesShareTheirReturns(t *testing.T) {
	score := must(planOf(t, "x=1:11:1 y=1:11:1 z=1:9:1 --one-way x,y --cost z=3").Estimate(t.Context()))
	if score.Cost.Float() > 1853 || score.Violations.Sign() != 0 {
		t.Errorf("%v", score)
	}
}

func TestGoValuesGiveTheSweepThatTextDoes(t *testing.T) {
	sweep := tour.Sweep{
		Axes: []tour.Axis{tour.Range("x", 0, 0.3, 0.1), tour.List("angle", 0, 10, 350), tour.List("on", true, false)},
		Prices: map[string]tour.Price{
			"x":     {Rate: tour.Duration(time.Minute), Settle: tour.Number(0.1)},
			"angle": {Rate: tour.Number(1), Turn: 360},
			"on":    {Cost: tour.Number(0)},
		},
		Keep: func(s tour.Settings) bool { return s.Float("x") < 0.2 || s.Text("on") == "true" },
	}
	got := must(sweep.Plan(t.Context()))
	want := planOf(t, "x=0:0.3:0.1 angle=0,10,350 on=true,false --rate x=1m,angle=1 --settle x=0.1 --cost on=0 --ring angle=360 --where x < 0.2 or on")
	if a, b := must(got.Score(t.Context())), must(want.Score(t.Context())); written(t, got, tour.CSV) != written(t, want, tour.CSV) || a.String() != b.String() {
		t.Errorf("got %v, want %v", a, b)
	}
	x := []tour.Axis{tour.List("x", 1, 2)}
	for cause, sweep := range map[string]tour.Sweep{
		"the step is zero":   {Axes: []tour.Axis{tour.Range("x", 0, 1, 0)}},
		"expected a number":  {Axes: x, Prices: map[string]tour.Price{"x": {Cost: tour.Number(math.NaN())}}},
		"cannot be negative": {Axes: x, Prices: map[string]tour.Price{"x": {Cost: tour.Duration(-1)}}},
		"both as text":       {Axes: x, Prices: map[string]tour.Price{"x": {Cost: tour.Number(1)}}, Cost: map[string]string{"x": "2"}},
		"there is no axis y": {Axes: x, Keep: func(s tour.Settings) bool { return s.Float("y") > 0 }},
	} {
		if _, err := sweep.Plan(t.Context()); !isFault(err, cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestRefusals(t *testing.T) {
	for line, want := range map[string]string{
		"V=-1:1:101":                     "for 101 values write lin:-1:1:101",
		"V=0:0.1:1":                      "for steps of 0.1 write 0:1:0.1",
		"V=-10:1:10":                     "for steps of 1 write -10:10:1",
		"V=[0,1,2]":                      "write 0,1,2",
		"V=(a,b)":                        "write a,b",
		"V=[0:1:0.5]":                    "write 0:1:0.5",
		"V=np.linspace(0,1,11)":          "for 11 values write lin:0:1:11",
		"V=range(5)":                     "START:STOP:STEP for a range",
		"V=0,1,...,9":                    "cannot leave values out",
		"V=0;1;2":                        "write 0,1,2",
		"V=\u22121,1":                    "write -1,1",
		"a=0,90,180 --ring a --rate a=1": `give a full turn, as in Ring "a=360"`,
		"x=1:9:1 --where x <= 8 // 2":    "floor(a / b)",
		"x=1:9:1 --where x <= 8 /* 2 */": "no comment",
		"py=3.9,3.10,3.11 --choice py --where py >= 3.9":   "as versions",
		"py=3.9,3.10,3.11 --where py >= 3.9":               "as versions",
		"py=3.9,3.11,tip --where py == 'tip' or py >= 3.9": "as versions",
		"x=0:1:0.25 --choice x --where x == 0.5":           "has 0.50 but no 0.5",
		"x=0:1:0":                                          "axis x: the step is zero",
		"x=0:1:-1":                                         "axis x: steps of -1 lead away",
		"x=1,2,1":                                          "axis x has the value 1 twice",
		"x=3.1,3.10":                                       `add Choice "x"`,
		"x=1 x=2":                                          "axis x is given twice",
		"x=0:10":                                           "not START:STOP:STEP",
		"x=1..5":                                           "not START:STOP:STEP",
		"x=0:1O:1":                                         "not START:STOP:STEP",
		"x=0:1:0,5":                                        "a list cannot hold a range",
		"x=a,,b":                                           "a value is empty",
		"x=0:1:1e-10":                                      "more values than the limit",
		"0":                                                "from 1 to",
		"temp":                                             "is not an axis",
		"3 --cost b=1":                                     "Cost: there is no axis b",
		"3 --cost a1=-1":                                   "cannot be negative",
		"3 --cost a1=2fortnights":                          "or a duration",
		"3 4 --cost a1=10m":                                "axis a2 has none",
		"x=1,two --rate x=1":                               `has the value "two"`,
		"x=0,1,5 --ring x --rate x=1":                      "give a full turn",
		"3 --ring a1 --choice a1":                          "both a ring and a choice",
		"x=a,b --start x=c":                                "no such value",
		"x=2,1,3 --one-way x":                              "rising or falling order",
		"3 4 --zip a1,a2":                                  "a1 has 3 values, but a2 has 4",
		"3 --carry a1":                                     "Carry names a column of Points",
		"3 5 --closed --strict":                            "give one axis an even size",
		"4 --closed --strict":                              "a single line",
		"5 --strict --where a1 != 2":                       "drop Strict",
		"3 3 --strict --one-way a1,a2":                     "a return is a jump",
		"3 --where 1/a1 > 0":                               "at a1=0: division by zero",
		"100000 100000 --where a1 < a2":                    "the limit for picking",
		strings.Repeat("2 ", 251) + "--strict":             "limit of 250 axes",
	} {
		if _, err := tryPlan(t, line); !isFault(err, want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}
