package plot

import (
	"bytes"
	"encoding/xml"
	"io"
	"slices"
	"strings"
	"testing"

	"example.com/hapax/tour"
)

// A picture is the parts of an SVG that tests look at.
type picture struct {
	Texts []string `xml:"text"`
	Dots  []struct {
		X float64 `xml:"cx,attr"`
		Y float64 `xml:"cy,attr"`
	} `xml:"circle"`
	Others []struct{ XMLName xml.Name } `xml:",any"`
	size   int
}

func plan(t *testing.T, axes ...string) *tour.Plan {
	t.Helper()
	sweep, err := tour.Parse(axes...)
	if err != nil {
		t.Fatal(err)
	}
	plan, err := sweep.Plan(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func draw(t *testing.T, axes ...string) picture {
	t.Helper()
	var svg bytes.Buffer
	if err := SVG(t.Context(), &svg, plan(t, axes...)); err != nil {
		t.Fatal(err)
	}
	p := picture{size: svg.Len()}
	if err := xml.Unmarshal(svg.Bytes(), &p); err != nil || bytes.Contains(svg.Bytes(), []byte("NaN")) {
		t.Fatalf("%v in\n%s", err, &svg)
	}
	return p
}

func TestThePathPassesThroughThePoints(t *testing.T) {
	dots := draw(t, "x=0,1,4", "y=a,b").Dots
	slices.Reverse(dots)
	left, right, bottom, top := dots[0].X, dots[5].X, dots[0].Y, dots[1].Y
	for i, want := range [][2]float64{{0, 0}, {0, 1}, {0.25, 1}, {0.25, 0}, {1, 0}, {1, 1}} {
		if got := [2]float64{(dots[i].X - left) / (right - left), (dots[i].Y - bottom) / (top - bottom)}; got != want || top > bottom {
			t.Errorf("point %d is at %v, want %v", i, got, want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	values := []string{"</text><script>", "a&amp;b", "]]>"}
	for _, others := range [][]string{{"2"}, {"2", "2"}} {
		p := draw(t, append([]string{"v=" + strings.Join(values, ",")}, others...)...)
		for _, value := range values {
			if !slices.Contains(p.Texts, value) {
				t.Errorf("%q is not among %q", value, p.Texts)
			}
		}
		for _, other := range p.Others {
			if name := other.XMLName.Local; name != "rect" && name != "path" {
				t.Errorf("the picture has a %s", name)
			}
		}
	}
}

func TestALongTimelineStaysSmall(t *testing.T) {
	p := draw(t, "20", "100", "100")
	for _, want := range []string{"19 changes", "198,000 changes", "the beginning, enlarged"} {
		if !slices.Contains(p.Texts, want) {
			t.Errorf("%q is not among %q", want, p.Texts)
		}
	}
	if p.size > 200_000 {
		t.Errorf("%d bytes", p.size)
	}
}

func TestAwkwardAxesAreLabelled(t *testing.T) {
	for axis, label := range map[string]string{
		"x=only":                                 "only",
		"x=1,10,100,1000,10000":                  "10",
		"x=-1:1:0.01":                            "0",
		"x=1e30,1000000000000000000000000000001": "1e30",
	} {
		if p := draw(t, axis); !slices.Contains(p.Texts, label) {
			t.Errorf("%s: %q is not among %q", axis, label, p.Texts)
		}
	}
}

func TestTooManyPointsAreRefused(t *testing.T) {
	if err := SVG(t.Context(), io.Discard, plan(t, "100000", "100000")); err == nil || !strings.Contains(err.Error(), "the limit is 1,000,000") {
		t.Errorf("got %v", err)
	}
}
