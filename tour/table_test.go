package tour_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/hapax/tour"
)

func save(t testing.TB, folder, name, text string) string {
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func planPoints(t testing.TB, text, options string) (*tour.Plan, error) {
	return tryPlan(t, " --points "+save(t, t.TempDir(), "points.csv", text)+options)
}

func TestPointsAsPeopleSaveThem(t *testing.T) {
	const clean = "x,name\n0.5,a b\n1,c\n2.5,c\n"
	for _, text := range []string{
		clean,
		strings.ReplaceAll(clean, "\n", "\r"),
		"\ufeffx,name\r\n2.5,c\r\n1,c\r\n0.5,a b",
		"x;name\n0,5;a b\n1;c\n2,5;c\n",
		"x,name\n0.5,a b\nx,name\n1,c\n# a note\n2.5,c\n",
		"sep=;\nx;name\n0,5;a b\n1;c\n2,5;c\n",
		"x\tname\n0,5\ta b\n1\tc\n2,5\tc\n",
		" x , name \n\n 0.5 , \"a b\"\n,\n1,c\n  \n2.5,c\n",
		"Tuesday's run,,\n,,\nx,name,\n0.5,a b,\n1,c,\n2.5,c,\n",
		"# x in mm, y by hand\nx,name\n0.5,a b\n1,c\n2.5,c\n",
		"Rig 2, Tuesday, draft\n\nx,name\n0.5,a b\n1,c\n2.5,c\n",
		`{"x":0.5,"name":"a b"}` + "\n\n" + `{"name":"c","x":"1"}` + "\n" + `{"x":2.5,"name":"c"}`,
	} {
		plan, err := planPoints(t, text, " --rate X=1")
		if err != nil || written(t, plan, tour.CSV) != clean {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestMetaMorphStageList(t *testing.T) {
	const head = "\"Stage Memory List\", Version 6.0\r\n0, 0, 0, 0, 0, 0, 0, \"um\", \"um\"\r\n1\r\n\"group\"\r\n2\r\n"
	const first, second = "\"well, left\", 1.5, -2, 30, 0, 30, FALSE, -9999, TRUE, TRUE, 0, -1, \"\"\r\n", "\"B\", 4, -2, 31, 0, 31, FALSE\r\n"
	plan, err := planPoints(t, head+first+second, " --carry name")
	if err != nil || written(t, plan, tour.CSV) != "name,x,y,z\n\"well, left\",1.5,-2,30\nB,4,-2,31\n" {
		t.Errorf("the list is misread: %v", err)
	}
	if _, err := planPoints(t, head+first, ""); err == nil || !strings.Contains(err.Error(), `:5: this MetaMorph stage list says that it has "2"`) {
		t.Errorf("a list that is cut short gives %v", err)
	}
}

func TestMicroManagerPositionList(t *testing.T) {
	old := func(positions ...string) string {
		return "{\n\"VERSION\": 3, \"ID\": \"Micro-Manager XY-position list\", \"POSITIONS\": [" + strings.Join(positions, ",\n") + "]}"
	}
	const xy, focus = `{"DEVICE": "Table", "AXES": 2, "X": 1.50, "Y": -2, "Z": 0}`, `{"DEVICE": "Focus", "AXES": 1, "X": 30, "Y": 0, "Z": 0}`
	const flat, whole = `{"LABEL": "B", "DEVICES": [` + xy + `]}`, `{"LABEL": "A", "DEVICES": [` + focus + "," + xy + `]}`
	const typed = `{"format": "Micro-Manager Property Map", "map": {"StagePositions": {"array": [{
		"Label": {"scalar": "A"}, "DefaultZStage": {"scalar": "Focus"}, "DevicePositions": {"array": [
			{"Device": {"scalar": "Piezo"}, "Position_um": {"array": [7.0]}},
			{"Device": {"scalar": "Table"}, "Position_um": {"array": [1.50, -2]}},
			{"Device": {"scalar": "Focus"}, "Position_um": {"array": [30]}}]}}]}}}`
	for text, want := range map[string]string{
		old(whole): "name,x,y,z\nA,1.50,-2,30\n", old(flat): "name,x,y\nB,1.50,-2\n", typed: "name,x,y,z,Piezo\nA,1.50,-2,30,7.0\n",
	} {
		if got := written(t, must(planPoints(t, text, " --carry name")), tour.CSV); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for text, want := range map[string]string{
		old(whole, flat): `position "B" has name, x, y, but the first has name, x, y, z`,
		old():            "no stage positions",
		typed[:200]:      "is damaged",
		strings.Replace(old(whole), `"X": 30,`, "", 1): `position "A" needs stages`,
	} {
		if _, err := planPoints(t, text, ""); !isFault(err, want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPointsKeepTheirSpellingRepeatsAndCarriedColumns(t *testing.T) {
	plan := must(planPoints(t, "id,x\nc,3.10\na,1\nd,3.1\nb,1.0\nb,1.0\n", " --carry id --rate x=1"))
	if got := written(t, plan, tour.CSV); got != "id,x\na,1\nb,1.0\nb,1.0\nc,3.10\nd,3.1\n" || must(plan.Score(t.Context())).Cost.String() != "2.1" {
		t.Errorf("got %q", got)
	}
	for text, want := range map[string]string{
		"x\n1,5\n0,5\n": "x\n0.5\n1.5\n", "x  y\n1  2\n": "x,y\n1,2\n", "x,y\n": "x,y\n",
		"v\na|b\nc|d\n":           "v\n\"a|b\"\n\"c|d\"\n",
		"name\tx\n3\" wafer\t1\n": "name,x\n\"3\"\" wafer\",1\n",
	} {
		if got := written(t, must(planPoints(t, text, "")), tour.CSV); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestAValueHasOneIdentity(t *testing.T) {
	for _, c := range []struct{ sweep, text, left string }{
		{"py=3.9,3.10 --choice py", "3.1", "3.9 3.10"},
		{"py=3.9,3.10 --choice py", "3.10", "3.9"},
		{"py=3.1,3.10 --choice py", "3.1", "3.10"},
		{"py=3.9,3.10", "3.1", "3.9 3.10"},
		{"py=1.20,tip", "1.2", "1.20 tip"},
		{"py=1.20:1.21:0.01 --choice py", "1.2", "1.20 1.21"},
		{"py=0.25,0.50", "0.5", "0.25"},
		{"py=0:1:1", "1.0", "0"},
	} {
		left := func(plan *tour.Plan) string { return strings.Join(strings.Fields(written(t, plan, tour.CSV))[1:], " ") }
		whole := planOf(t, c.sweep)
		if got := left(planOf(t, c.sweep+" --skip "+save(t, t.TempDir(), "skip.csv", "py\n"+c.text))); got != c.left {
			t.Errorf("%s, skipping %s, leaves %s", c.sweep, c.text, got)
		}
		if _, found := whole.Columns()[0].Find(c.text); found != (c.left != left(whole)) {
			t.Errorf("%s: finding %s gives %t", c.sweep, c.text, found)
		}
		// A condition may refuse a name that the axis lacks, but never takes it for another.
		if plan, err := tryPlan(t, c.sweep+" --where py != "+c.text); err != nil && c.left != left(whole) || err == nil && left(plan) != c.left {
			t.Errorf("%s, where py != %s: %v", c.sweep, c.text, err)
		}
	}
}

func TestAListIsScoredAgainstItsOwnOrder(t *testing.T) {
	score := must(must(planPoints(t, "x\n1\n3\n2\n4\n", "")).Score(t.Context()))
	if score.Cost.Float() != 3 || score.ListedCost.Float() != 5 || *score.ListedSaving != 0.4 {
		t.Errorf("%v", score)
	}
}

func TestWhatIsWrittenReadsBackAsPoints(t *testing.T) {
	words := rapid.SampledFrom([]string{"a|b", "c;d", "a,b", "#x", "# note", "v", "w", `3" wafer`, `"`, "", "a b", "-O2", "=1", "x\ny", "é", "{\"k\":1}", "true"})
	rapid.Check(t, func(t *rapid.T) {
		var sweep tour.Sweep
		for _, name := range []string{"v", "w"}[:rapid.IntRange(1, 2).Draw(t, "axes")] {
			sweep.Axes = append(sweep.Axes, tour.List(name, rapid.SliceOfNDistinct(words, 1, 3, rapid.ID).Draw(t, name)...))
		}
		plan := must(sweep.Plan(t.Context()))
		for _, format := range []tour.Format{tour.CSV, tour.TSV, tour.Sheet, tour.JSONL} {
			text := written(t, plan, format)
			table, err := tour.ReadTable("", strings.NewReader(text))
			if err != nil {
				t.Fatalf("%q: %v", text, err)
			}
			back, _, err := (&tour.Sweep{Points: table}).Follow(t.Context(), table)
			if err != nil || written(t, back, tour.CSV) != written(t, plan, tour.CSV) {
				t.Fatalf("%q reads back as another: %v", text, err)
			}
		}
	})
}

func TestAccentsMatchWhetherComposedOrApart(t *testing.T) {
	const composed, apart = "caf\u00e9", "cafe\u0301"
	for _, pair := range [][2]string{{composed, apart}, {apart, composed}} {
		typed, saved := pair[0], pair[1]
		axis := typed + "s=" + typed + ",tea"
		for _, option := range []string{"skip " + save(t, t.TempDir(), "done.csv", saved+"s\n"+saved+"\n"), "where $env['" + saved + "s'] != '" + saved + "'"} {
			if got := written(t, planOf(t, axis+" --"+option), tour.CSV); got != typed+"s\ntea\n" {
				t.Errorf("--%s: got %q", option, got)
			}
		}
		plan := must(planPoints(t, "x\n"+typed+"\ntea\n"+saved+"\n", ""))
		if got := written(t, plan, tour.CSV); got != "x\n"+typed+"\n"+saved+"\ntea\n" {
			t.Errorf("got %q", got)
		}
		if _, err := tryPlan(t, "x="+typed+","+saved); err == nil {
			t.Errorf("%q and %q pass for two values", typed, saved)
		}
	}
}

func TestANoteTellsOfRowsThatSkipNothingAndOfAnEmptySweep(t *testing.T) {
	for text, want := range map[string]string{
		"":                "done.csv is empty, so it skips nothing",
		"f\nred\n":        "",
		"f\nred\nGreen\n": `done.csv:3: column f: the sweep has no value "Green", so rows with it skip nothing`,
		"f\nred\ngreen\n": "the sweep has no points left",
	} {
		note := planOf(t, "f=red,green --skip "+save(t, t.TempDir(), "done.csv", text)).Note()
		if !strings.HasSuffix(note, want) || want == "" && note != "" {
			t.Errorf("%q: got %q", text, note)
		}
	}
}

func TestResultsMayChangeTheOrderOfTheirAxes(t *testing.T) {
	done := save(t, t.TempDir(), "done.jsonl", `{"command":["true"],"hapax":1,"point":{"y":"a","x":"1"},"status":0}
{"hapax":1,"point":{"x":"2","y":"a"},"status":0,"command":["true"]}
`)
	if got := written(t, planOf(t, "x=1,2 y=a,b --skip "+done), tour.CSV); got != "x,y\n1,b\n2,b\n" {
		t.Errorf("got %q", got)
	}
}

func TestDoubtfulPointsAreRefusedWithTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "the file holds no points",
		"1,2\n3,4\n":                 "points.csv:1: the first row must name the columns",
		"x,y\n1,2\n3\n":              "points.csv:3: the row has 1 values",
		"x,y\n1,2,3\n4,5,6\n":        "points.csv:2: the row has 3 values",
		"x,y\n1,2\n3,\n":             `points.csv:3: column y: "" is not a number`,
		"x\n1\nNaN\n":                `points.csv:3: column x: "NaN" is not a number`,
		"x;y\n0,5;1.500\n":           "in a file with decimal commas",
		"id,x\na,1\nb,2\nTotal,3\n":  "points.csv:4: this row is the total",
		"[\n{\"x\":1},2]":            "points.csv:2: expected one array",
		"k8s,os\n1.3,a\n1.30,a\n":    "points.csv:3: column k8s: 1.3 and 1.30 are one number",
		"cpus\n\"0,1\"\n\"2,3\"\n":   "may or may not be a decimal mark",
		"x,y\n0.5,1\n\"1,200\",1\n":  "points.csv:3: column x: \"1,200\" has marks between",
		"// saved\n{\"x\":1}\n":      "points.csv:1: expected one JSON object",
		"id\n7\n007\n":               "7 and 007 are one number",
		"x\ty\n1,000\t1\n2,000\t1\n": "may or may not be a decimal mark",
		"x;y\n1.000;1\n0,5;1\n":      "in a file with decimal commas",
		"x;y\n1 000,5;1\n2;1\n":      "marks between its thousands",
		"x,y\nmm,mm\n1,2\n3,4\n":     "points.csv:2: this row has words",
		",x\n0,1\n":                  "column 1 has no name",
		"x,x\n1,2\n":                 "axis x is given twice",
		"x\ncaf\xe9\n":               "points.csv:2: this is not UTF-8",
		"{\"x\":1}\n{\"y\":1}\n":     "points.csv:2: expected the same keys",
		"{\"x\":1}\n{\"x\":\n1}\n":   "points.csv:2: expected one JSON object",
	} {
		if _, err := planPoints(t, text, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestEveryFormatReadsBackAsItsOwnOrder(t *testing.T) {
	sweep := must(tour.Parse("x=-1:1:0.5", `opt=-O2,"a,b;c",é`, "v=3.9,3.10"))
	plan := must(sweep.Plan(t.Context()))
	for _, format := range []tour.Format{tour.CSV, tour.TSV, tour.Sheet, tour.JSONL} {
		table := must(tour.OpenTable(t.Context(), save(t, t.TempDir(), "order", written(t, plan, format))))
		followed, mismatch, err := sweep.Follow(t.Context(), table)
		if err != nil || !mismatch.None() || written(t, followed, tour.CSV) != written(t, plan, tour.CSV) {
			t.Errorf("%s: %v, %+v", format, err, mismatch)
		}
	}
}

// FuzzPoints checks that whatever is read as points can be planned, and is an order of itself.
func FuzzPoints(f *testing.F) {
	f.Add("x,y\n1,a\n2.0,b\n")
	f.Add("title\nx;y\n0,5;1\n\n")
	f.Add(`{"x":1,"y":"a"}`)
	f.Fuzz(func(t *testing.T, text string) {
		table, err := tour.OpenTable(t.Context(), save(t, t.TempDir(), "points", text))
		if err != nil {
			return
		}
		sweep := tour.Sweep{Points: table, Effort: 0.01}
		if plan, err := sweep.Plan(t.Context()); err == nil {
			written(t, plan, tour.JSONL)
			if _, mismatch, err := sweep.Follow(t.Context(), table); err != nil || !mismatch.None() {
				t.Errorf("%v, %+v", err, mismatch)
			}
		}
	})
}
