package sudoku

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"strings"

	"example.com/hapax/sudoku/internal/small"
)

// The picture's measures, in pixels.
const (
	cellSize    = 30
	gridSize    = 9 * cellSize
	gridTop     = 104
	margin      = 40
	gridGap     = 64
	lineHeight  = 21
	lineLetters = 100
	pageWidth   = 2*margin + 3*gridSize + 2*gridGap
)

// Amber and blue stay apart for readers who are colour-blind.
const (
	onlyInAColour = "#fbd38d"
	onlyInBColour = "#a9d2f5"
	inkColour     = "#1a202c"
	faintColour   = "#667085"
)

// WriteSVG draws the comparison: A, then A as the transform leaves it, then B,
// with the clues that differ in colour and the steps underneath.
func (c Comparison) WriteSVG(w io.Writer) error {
	var p picture
	p.text(margin, 40, `font-size="20" font-weight="bold"`, fmt.Sprintf("%v: %s", c.Relation, c.Summary()))
	left := func(panel int) int { return margin + panel*(gridSize+gridGap) }
	height := max(c.A.Size(), c.B.Size()) * cellSize
	bottom := gridTop + height + lineHeight

	if c.Relation == Identical || c.Relation == Unrelated {
		p.grid(left(0), "A", c.A, Identity())
		p.grid(left(1), "B", c.B, Identity())
	} else {
		moved := c.Transform.Apply(c.A)
		onlyA, onlyB := differences(moved, c.B)
		var marked Grid
		for _, cell := range onlyA {
			marked[cell] = 1
		}
		p.shade(left(0), cluesOf(c.Transform.Inverse().Apply(marked)), onlyInAColour)
		p.shade(left(1), onlyA, onlyInAColour)
		p.shade(left(2), onlyB, onlyInBColour)
		p.grid(left(0), "A", c.A, Identity())
		p.grid(left(1), "A, transformed", moved, c.Transform)
		p.grid(left(2), "B", c.B, Identity())
		p.text(left(1)-gridGap*2/3, gridTop+height/2+8, `font-size="24" text-anchor="middle"`, "→")
		p.legend(left(1), bottom, onlyA, onlyInAColour, "only in A")
		p.legend(left(2), bottom, onlyB, onlyInBColour, "only in B")
		bottom = p.steps(bottom+lineHeight, c.Steps())
	}

	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="15" fill="%s">
<rect width="100%%" height="100%%" fill="white"/>
%s</svg>
`, pageWidth, bottom+lineHeight, inkColour, &p)
	return err
}

func cluesOf(g Grid) []int {
	clues, _ := differences(g, small.Blank(g.Size()))
	return clues
}

// A picture collects SVG elements.
type picture struct{ bytes.Buffer }

func (p *picture) text(x, y int, attributes, text string) {
	fmt.Fprintf(p, "<text x=\"%d\" y=\"%d\" %s>%s</text>\n", x, y, attributes, html.EscapeString(text))
}

func (p *picture) square(x, y, size int, colour string) {
	fmt.Fprintf(p, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%[3]d\" fill=\"%s\"/>\n", x, y, size, colour)
}

func (p *picture) shade(left int, cells []int, colour string) {
	for _, cell := range cells {
		p.square(left+cell%9*cellSize, gridTop+cell/9*cellSize, cellSize, colour)
	}
}

// grid draws g, and names each line by the one that origin took it from.
func (p *picture) grid(left int, title string, g Grid, origin Transform) {
	p.text(left, gridTop-28, `font-weight="bold"`, title)
	size := g.Size()
	for i := range size + 1 {
		const line = "<path d=\"M%d %d%c%d\" stroke=\"" + inkColour + "\" stroke-width=\"%g\" stroke-linecap=\"square\"/>\n"
		fmt.Fprintf(p, line, left, gridTop+i*cellSize, 'h', size*cellSize, lineWidth(i, small.BoxHeight(size)))
		fmt.Fprintf(p, line, left+i*cellSize, gridTop, 'v', size*cellSize, lineWidth(i, size/small.BoxHeight(size)))
	}
	rowKind, columnKind := "r", "c"
	if origin.Transpose {
		rowKind, columnKind = columnKind, rowKind
	}
	const label = `font-size="11" text-anchor="middle" fill="` + faintColour + `"`
	for i := range size {
		middle := i*cellSize + cellSize/2
		p.text(left-13, gridTop+middle+4, label, fmt.Sprint(rowKind, origin.Rows[i]))
		p.text(left+middle, gridTop-7, label, fmt.Sprint(columnKind, origin.Columns[i]))
	}
	for _, cell := range cluesOf(g) {
		p.text(left+cell%9*cellSize+cellSize/2, gridTop+cell/9*cellSize+cellSize/2+7, `font-size="19" text-anchor="middle"`, fmt.Sprint(g[cell]))
	}
}

// lineWidth is greater between boxes.
func lineWidth(line, perBox int) float64 {
	if line%perBox == 0 {
		return 2
	}
	return 0.5
}

func (p *picture) legend(left, baseline int, cells []int, colour, meaning string) {
	if len(cells) > 0 {
		p.square(left, baseline-11, 12, colour)
		p.text(left+18, baseline, `font-size="13"`, fmt.Sprintf("%s: %d", meaning, len(cells)))
	}
}

// steps writes a numbered list under a baseline, and returns its own last one.
func (p *picture) steps(baseline int, steps []string) int {
	for i, step := range steps {
		p.text(margin, baseline+lineHeight, `fill="`+faintColour+`"`, fmt.Sprint(i+1, "."))
		for step != "" {
			end := len(step)
			if end > lineLetters {
				end = strings.LastIndexByte(step[:lineLetters], ' ') + 1
			}
			baseline += lineHeight
			p.text(margin+22, baseline, "", step[:end])
			step = step[end:]
		}
	}
	return baseline
}
