package plot

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"
)

const (
	ink, faintInk, gridInk = "#222", "#666", "#e4e4e4"
	lineInk, bandInk       = "#31688e", "#9dbbd1"

	letterWidth  = 7.0 // about, in pixels
	lineHeight   = 16.0
	longestLabel = 20 // characters
	titleHeight  = 44.0
)

// A canvas writes SVG. All text goes through its text method, which escapes it.
type canvas struct{ *bufio.Writer }

type spot struct{ x, y float64 }

func newCanvas(w io.Writer, width, height float64, title string) canvas {
	c := canvas{bufio.NewWriter(w)}
	fmt.Fprintf(c, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f"`+
		` font-family="sans-serif" font-size="12" stroke-linejoin="round" stroke-linecap="round">`+"\n", width, height)
	c.WriteString(`<rect width="100%" height="100%" fill="#fff"/>` + "\n")
	c.text(spot{16, 22}, "start", ink, `font-size="15"`, title)
	return c
}

func (c canvas) finish() error {
	c.WriteString("</svg>\n")
	return c.Flush()
}

// text writes words whose middle is level with at.
func (c canvas) text(at spot, anchor, colour, attributes, words string) {
	fmt.Fprintf(c, `<text x="%.1f" y="%.1f" text-anchor="%s" fill="%s" %s>`, at.x, at.y+4, anchor, colour, attributes)
	xml.EscapeText(c, []byte(words))
	c.WriteString("</text>\n")
}

func (c canvas) dot(at spot, radius float64, fill, outline string) {
	fmt.Fprintf(c, `<circle cx="%.1f" cy="%.1f" r="%.1f" fill="%s" stroke="%s" stroke-width="2"/>`+"\n", at.x, at.y, radius, fill, outline)
}

func (c canvas) stroke(o *outline, colour string, width float64, attributes string) {
	fmt.Fprintf(c, `<path fill="none" stroke="%s" stroke-width="%.1f" %s d="%s"/>`+"\n", colour, width, attributes, o.data)
}

func (c canvas) rule(from, to spot, colour string) {
	var o outline
	o.line(from, to)
	c.stroke(&o, colour, 1, "")
}

// An outline is the data of an SVG path.
type outline struct {
	data []byte
	pen  spot
}

func (o *outline) line(from, to spot) {
	if len(o.data) == 0 || from != o.pen {
		o.add('M', from)
	}
	o.add('L', to)
}

func (o *outline) add(command byte, to spot) {
	o.data = strconv.AppendFloat(append(o.data, command), to.x, 'f', 1, 64)
	o.data = strconv.AppendFloat(append(o.data, ' '), to.y, 'f', 1, 64)
	o.pen = to
}

// A frame is the area that positions from 0 to 1 are drawn in, with y upward.
type frame struct{ left, top, width, height float64 }

// The conversions keep a CPU from fusing the product and the sum, which would
// change the last digit.
func (f frame) at(x, y float64) spot {
	return spot{f.left + float64(x*f.width), f.top + float64((1-y)*f.height)}
}

// labelLeft draws grid lines across a frame, and their labels margin to its left.
func (c canvas) labelLeft(f frame, ticks []tick, margin float64) {
	for _, t := range ticks {
		left := f.at(0, t.position)
		c.rule(left, f.at(1, t.position), gridInk)
		c.text(spot{left.x - margin, left.y}, "end", faintInk, "", t.label)
	}
}

// labelBelow draws grid lines down a frame, and their labels margin below it.
func (c canvas) labelBelow(f frame, ticks []tick, margin float64) {
	for _, t := range ticks {
		foot := f.at(t.position, 0)
		c.rule(foot, f.at(t.position, 1), gridInk)
		c.text(spot{foot.x, foot.y + margin}, "middle", faintInk, "", t.label)
	}
}

// shorten cuts the middle out of a long label, since values often differ only at the end.
func shorten(label string) string {
	letters := []rune(label)
	if len(letters) <= longestLabel {
		return label
	}
	return string(letters[:longestLabel/2-1]) + "…" + string(letters[len(letters)-longestLabel/2:])
}

// labelWidth returns about how wide the widest label is.
func labelWidth(ticks []tick) float64 {
	longest := 0
	for _, t := range ticks {
		longest = max(longest, utf8.RuneCountInString(t.label))
	}
	return float64(longest * letterWidth)
}
