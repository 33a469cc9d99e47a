package sudoku_test

import (
	"bytes"
	"encoding/xml"
	"testing"
)

func TestPictureShowsEveryClueAndDifference(t *testing.T) {
	solution := parse(t, largestGrid)
	puzzle := keep(seeded(), solution, 20)
	for _, test := range []struct {
		b                  string
		digits, highlights int
	}{
		{largestGrid, 20 + 20 + 81, 61 + 1}, // one is the legend's
		{puzzle.String(), 20 + 20, 0},
	} {
		var text bytes.Buffer
		if err := compare(t, puzzle, parse(t, test.b)).WriteSVG(&text); err != nil {
			t.Fatal(err)
		}
		var picture struct {
			Height int        `xml:"height,attr"`
			Rects  []struct{} `xml:"rect"`
			Texts  []struct {
				Y    int    `xml:"y,attr"`
				Text string `xml:",chardata"`
			} `xml:"text"`
		}
		if err := xml.Unmarshal(text.Bytes(), &picture); err != nil {
			t.Fatal(err)
		}
		digits := 0
		for _, text := range picture.Texts {
			if len(text.Text) == 1 && text.Text <= "9" {
				digits++
			}
			if text.Y >= picture.Height || len(text.Text) > 100 {
				t.Errorf("%q runs off the page", text.Text)
			}
		}
		if highlights := len(picture.Rects) - 1; digits != test.digits || highlights != test.highlights {
			t.Errorf("%d digits and %d highlights, want %d and %d", digits, highlights, test.digits, test.highlights)
		}
	}
}
