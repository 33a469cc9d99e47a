package plot

import (
	"io"
	"math"
	"slices"

	"example.com/hapax/internal/base/phrase"
)

const (
	panelWidth, panelHeight = 720.0, 90.0
	panelPitch              = panelHeight + 66

	// An axis with more than maxLegible changes is a blur at full length, so
	// its first detailChanges are drawn again, enlarged.
	maxLegible    = 240
	detailChanges = 80
	detailWidth   = 300.0
	detailMargin  = 36.0
)

// drawTimeline draws a panel for each axis, with its value against the step.
func drawTimeline(w io.Writer, title string, tracks []*track) error {
	valueTicks := func(t *track) []tick { return t.scale.ticks(0.85 * lineHeight / panelHeight) }
	blurred := func(t *track) bool { return len(t.changes) > maxLegible }
	left := 0.0
	for _, t := range tracks {
		left = max(left, labelWidth(valueTicks(t))+26)
	}
	width := left + panelWidth + detailMargin
	if slices.ContainsFunc(tracks, blurred) {
		width += detailWidth + detailMargin
	}
	c := newCanvas(w, width, titleHeight+float64(len(tracks)*panelPitch)+lineHeight, title)

	panel := frame{left, titleHeight + 30, panelWidth, panelHeight}
	for _, t := range tracks {
		heading := panel.top - lineHeight
		c.text(spot{left, heading}, "start", ink, `font-weight="bold"`, shorten(t.column.Name()))
		c.text(spot{left + panelWidth, heading}, "end", faintInk, "", phrase.Counted(len(t.changes), "change"))
		c.labelLeft(panel, valueTicks(t), 10)
		drawTrack(c, panel, t, len(t.values))
		if blurred(t) {
			detail := frame{left + panelWidth + detailMargin, panel.top, detailWidth, panelHeight}
			c.text(spot{detail.left, heading}, "start", faintInk, "", "the beginning, enlarged")
			drawTrack(c, detail, t, int(t.changes[detailChanges]))
		}
		panel.top += panelPitch
	}
	c.text(spot{left + panelWidth/2, panel.top - 28}, "middle", ink, `font-weight="bold"`, "step")
	return c.finish()
}

// drawTrack draws the first steps of a track as a staircase. All the changes
// that fall in one grain of the picture are one stroke, from their lowest value
// to their highest.
func drawTrack(c canvas, f frame, t *track, steps int) {
	c.labelBelow(f, roundTicks(0, float64(steps), 1, 60/f.width), lineHeight)
	along := func(step int32) float64 { return float64(step) / float64(steps) }
	count, _ := slices.BinarySearch(t.changes, int32(steps))
	grain, colour, width := 1.0, lineInk, 1.2
	switch {
	case t.travel(count) > f.width/3:
		// It swings too often to follow. A band shows its range, without moiré.
		grain, colour, width = 4, bandInk, 7
	case 8*count < int(f.width):
		width = 2
	}
	grainOf := func(step int32) int { return int(along(step) * f.width / grain) }

	var o outline
	x, y := 0.0, t.at(0)
	for changes := t.changes[:count]; len(changes) > 0; {
		first, low, high := changes[0], y, y
		o.line(f.at(x, y), f.at(along(first), y))
		for ; len(changes) > 0 && grainOf(changes[0]) == grainOf(first); changes = changes[1:] {
			y = t.at(int(changes[0]))
			low, high = min(low, y), max(high, y)
		}
		x = along(first)
		o.line(f.at(x, low), f.at(x, high))
	}
	o.line(f.at(x, y), f.at(1, y))
	c.stroke(&o, colour, width, "")
}

// travel returns how many times a track's first changes cross its range.
func (t *track) travel(changes int) float64 {
	var sum float64
	for _, step := range t.changes[:changes] {
		sum += math.Abs(t.at(int(step)) - t.at(int(step)-1))
	}
	return sum
}
