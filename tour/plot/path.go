package plot

import (
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/dustin/go-humanize"
)

const (
	// Points are numbered, and then only dotted, while there is room.
	maxNumbered, maxDotted = 60, 1500
	shades                 = 48
	pathMargin             = 26.0
)

// A path is the picture of an order over two axes.
type path struct {
	canvas
	frame
	across, up *track
	count      int
}

func drawPath(w io.Writer, title string, across, up *track, closed bool) error {
	count := len(across.values)
	side := math.Round(min(max(8*math.Sqrt(float64(count)), 460), 1100))
	width, height := side+100, side
	if across.scale.extent > 0 {
		width, height = width*across.scale.extent, width*up.scale.extent
	}
	leftTicks := up.scale.ticks(1.5 * lineHeight / height)
	bottomWidth := labelWidth(across.scale.ticks(0.01))
	f := frame{left: max(labelWidth(leftTicks)+pathMargin, bottomWidth/2) + 20, top: titleHeight + 44, width: width, height: height}
	p := path{newCanvas(w, f.left+side+100+max(pathMargin, bottomWidth/2)+20, f.top+f.height+110, title), f, across, up, count}

	p.labelLeft(f, leftTicks, pathMargin)
	p.labelBelow(f, across.scale.ticks((bottomWidth+2*letterWidth)/f.width), pathMargin+6)
	p.text(spot{16, f.top - 34}, "start", ink, `font-weight="bold"`, shorten(up.column.Name()))
	p.text(spot{f.left + f.width/2, f.top + f.height + 54}, "middle", ink, `font-weight="bold"`, shorten(across.column.Name()))
	p.drawSteps(closed)
	p.drawPoints()
	p.drawLegend(frame{f.left + 70, f.top + f.height + 86, 200, 0})
	return p.finish()
}

func (p path) spotOf(step int) spot { return p.at(p.across.at(step), p.up.at(step)) }

// spacing returns about how far apart the points are drawn.
func (p path) spacing() float64 { return p.height / math.Sqrt(float64(p.count)) }

func (p path) drawSteps(closed bool) {
	width := min(max(p.spacing()/3.5, 0.4), 2.5)
	if closed {
		var back outline
		p.addStep(&back, p.count-1, 0)
		p.stroke(&back, faintInk, width, `stroke-dasharray="2 6"`)
	}
	steps := p.count - 1
	for i := range shades {
		var o outline
		for step := steps * i / shades; step < steps*(i+1)/shades; step++ {
			p.addStep(&o, step, step+1)
		}
		if len(o.data) > 0 {
			p.stroke(&o, shade(i), width, "")
		}
	}
}

// addStep draws a step around the back of a ring as leaving by one side of the
// picture and coming in by the other.
func (p path) addStep(o *outline, from, to int) {
	start, end := p.spotOf(from), p.spotOf(to)
	wrapX, wrapY := p.across.wraps(from, to), p.up.wraps(from, to)
	if wrapX == 0 && wrapY == 0 {
		o.line(start, end)
		return
	}
	stub := min(p.spacing(), pathMargin-6)
	o.line(start, spot{start.x + wrapX*stub, start.y - wrapY*stub})
	o.line(spot{end.x - wrapX*stub, end.y + wrapY*stub}, end)
}

func (p path) drawPoints() {
	shadeOf := func(step int) string { return shade(step * shades / p.count) }
	if p.count <= maxNumbered {
		// Backward, so that a repeated point shows its first rank.
		for step := p.count - 1; step >= 0; step-- {
			p.dot(p.spotOf(step), 10, "#fff", shadeOf(step))
			p.text(p.spotOf(step), "middle", ink, `font-size="11"`, strconv.Itoa(step))
		}
		return
	}
	for step := 0; step < p.count && p.count <= maxDotted; step++ {
		p.dot(p.spotOf(step), min(p.spacing()/5, 4), shadeOf(step), "none")
	}
	p.markEnds(p.spotOf(0), p.spotOf(p.count-1))
}

func (p path) markEnds(first, last spot) {
	p.dot(last, 6, ink, "#fff")
	p.dot(first, 6, "#fff", ink)
}

func (p path) drawLegend(bar frame) {
	for i := range shades {
		var o outline
		o.line(bar.at(float64(i)/shades, 0), bar.at(float64(i+1)/shades, 0))
		p.stroke(&o, shade(i), 6, "")
	}
	first, last := bar.at(0, 0), bar.at(1, 0)
	if p.count > maxNumbered {
		p.markEnds(first, last)
	}
	p.text(spot{first.x - 14, first.y}, "end", faintInk, "", "step 0")
	p.text(spot{last.x + 14, last.y}, "start", faintInk, "", humanize.Comma(int64(p.count-1)))
}

// shade returns a colour from dark blue through red to amber. It grows lighter
// all the way, so the order shows in grey, and to the colour-blind, too.
func shade(i int) string {
	stops := [...][3]int{{20, 30, 130}, {130, 30, 160}, {215, 70, 90}, {245, 165, 20}}
	along := i * (len(stops) - 1)
	from, to, share := stops[along/shades], stops[along/shades+1], along%shades
	mix := func(channel int) int { return from[channel] + (to[channel]-from[channel])*share/shades }
	return fmt.Sprintf("#%02x%02x%02x", mix(0), mix(1), mix(2))
}
