package tour_test

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/hapax/tour"
)

type testingT interface {
	Fatalf(format string, args ...any)
	Context() context.Context
}

func written(t testingT, plan *tour.Plan, format tour.Format) string {
	var text strings.Builder
	if err := plan.Write(t.Context(), &text, format); err != nil {
		t.Fatalf("%v", err)
	}
	return text.String()
}

// plainly writes rows and moves one point at a time.
func plainly(plan *tour.Plan) (rows, moves string) {
	var rowText, moveText strings.Builder
	var first, last tour.Point
	step := func(to tour.Point) {
		var changes []string
		for i, column := range plan.Columns() {
			if notches := column.Offset(last[i], to[i]); notches != 0 {
				changes = append(changes, fmt.Sprintf("%s %+d", column.Name(), notches))
			}
		}
		moveText.WriteString(strings.Join(changes, " ") + "\n")
	}
	for point := range plan.All() {
		rowText.WriteString(strings.Join(plan.Values(point), ",") + "\n")
		if first == nil {
			first = slices.Clone(point)
		} else {
			step(point)
		}
		last = append(last[:0], point...)
	}
	if plan.Closed() && plan.Len().Int64() > 1 {
		step(first)
	}
	return rowText.String(), moveText.String()
}

func checkWriters(t testingT, plan *tour.Plan, shards int) {
	var rows, moves string
	for i := range shards {
		shard := must(plan.Shard(i+1, shards))
		_, body, _ := strings.Cut(written(t, shard, tour.CSV), "\n")
		rows, moves = rows+body, moves+written(t, shard, tour.Moves)
	}
	if wantRows, wantMoves := plainly(plan); rows != wantRows || moves != wantMoves {
		t.Fatalf("rows match: %t; moves:\n%.300s\nwant:\n%.300s", rows == wantRows, moves, wantMoves)
	}
}

func TestShardsOfSmallSweepsAddUpToThePlainText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sweep, _ := drawSweep(t)
		sweep.Start = nil
		if plan, err := sweep.Plan(t.Context()); err == nil {
			checkWriters(t, plan, rapid.IntRange(1, 4).Draw(t, "shards"))
		}
	})
}

func TestCopiedBlocksMatchThePlainText(t *testing.T) {
	long := strings.Repeat("n", 300)
	for _, line := range []string{
		"12 10 10 10 10",
		"w=a,bb,c,a-long-word,another-one,a-long-wore x=-0.5:0.5:0.25 70 70 --cost w=3,x=2",
		"2 70000 --ring a2 --closed",
		"70000 2",
		"w=a,b x=-350:350:0.01 z=7 --cost w=2",
		"x=2:-2:-0.000057",
		"x=-8:0:0.0001",
		"x=9223372036854740000:9223372036854810000:1",
		"x=0:7e8:9999",
		"9 9 9 9 9 --closed --strict --ring a1,a2,a3,a4,a5",
		"5 7 9 11 13 --closed --choice a2",
		"20 30 10 10 --one-way a3,a4 --cost a1=9,a2=9 --effort 0.01",
		"7 101 99 --one-way a1 --cost a2=9,a3=9",
		"40 30 40 40 --zip a3,a4 --simultaneous",
		"600 600 --where (a1 + a2) % 4 != 0",
		long + "=1:3:1 3000",
	} {
		t.Run(line[:min(len(line), 40)], func(t *testing.T) {
			t.Parallel()
			checkWriters(t, planOf(t, line), 2)
		})
	}
}

func TestFormats(t *testing.T) {
	for _, c := range []struct {
		line   string
		format tour.Format
		want   string
	}{
		{"x=0:0.8:0.1", tour.CSV, "x 0.0 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8"},
		{"x=1:-1:-0.5", tour.CSV, "x 1.0 0.5 0.0 -0.5 -1.0"},
		{"x=5:5:1 y=only z=0:0:2", tour.TSV, "x\ty\tz 5\tonly\t0"},
		{"opt=-O2,-O3 python=3.9,3.10", tour.CSV, "opt,python -O2,3.9 -O2,3.10 -O3,3.10 -O3,3.9"},
		{`x="a,b","""",""`, tour.CSV, `x "a,b" """" ""`},
		{`x="a",it's,b"c`, tour.TSV, `x """a""" it's "b""c"`},
		{`x="12:30:00"`, tour.CSV, `x 12:30:00`},
		{"x==1+1,-O2,-2,@a,b", tour.Sheet, "x '=1+1 '-O2 -2 '@a b"},
		{"θ=-1,2", tour.Sheet, "\ufeffθ -1 2"},
		{`a=1.0 b=3.10 c=007 d=<\> e=1e3`, tour.JSONL, `{"a":1.0,"b":"3.10","c":"007","d":"<\\>","e":1e3}`},
		{`x="[0","1]"`, tour.CSV, "x [0 1]"},
		{"x=0:100:45 y=f(1)", tour.CSV, "x,y 0,f(1) 45,f(1) 90,f(1)"},
		{"a=9007199254740993 b=9007199254740991 c=0.10000000000000001 d=0.1234567890123456789 e=1e400", tour.JSONL,
			`{"a":"9007199254740993","b":9007199254740991,"c":0.10000000000000001,"d":"0.1234567890123456789","e":"1e400"}`},
		{"seed=9007199254740991:9007199254740992:1", tour.JSONL, `{"seed":"9007199254740991"} {"seed":"9007199254740992"}`},
		{"cache=true,false b=True", tour.JSONL, `{"cache":true,"b":"True"} {"cache":false,"b":"True"}`},
		{"3 --ring a1 --closed", tour.Moves, "a1 +1 a1 +1 a1 +1"},
		{"x=0:9:1 --where x < 2 --start x=5", tour.Moves, "x -4 x -1"},
	} {
		if got := written(t, planOf(t, c.line), c.format); strings.ReplaceAll(got, "\n", " ") != c.want+" " {
			t.Errorf("%s as %s: got %q", c.line, c.format, got)
		}
	}
}

func TestASliceIsClampedToThePlan(t *testing.T) {
	plan := planOf(t, "3")
	for want, part := range map[string]*tour.Plan{
		"a1\n2\n": plan.Slice(big.NewInt(2), big.NewInt(5)),
		"a1\n":    plan.Slice(big.NewInt(7), nil),
	} {
		if got := written(t, part, tour.CSV); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
