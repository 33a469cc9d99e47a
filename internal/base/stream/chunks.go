package stream

import (
	"bytes"
	"io"
)

// ChunkSize is the length that [Chunks.Extend] first reads up to.
const ChunkSize = 128 << 10

// Chunks reads text for a parser that works on whole buffers. If the first lines
// end in a carriage return alone, as in Excel's "CSV (Macintosh)", every one
// becomes a line feed.
type Chunks struct {
	Source io.Reader
	Ended  bool // the source has no more

	sawLineEnd, bareCR bool
}

// Extend reads until text has the length ChunkSize, or twice its own.
func (c *Chunks) Extend(text []byte) ([]byte, error) {
	start, size := len(text), max(ChunkSize, 2*len(text))
	if cap(text) < size { // slices.Grow would touch every page, even for a short file
		text = append(make([]byte, 0, size), text...)
	}
	for !c.Ended && len(text) < size {
		// Unlike io.ReadFull, this tells a truncated archive from a short file.
		n, err := c.Source.Read(text[len(text):size])
		text = text[:len(text)+n]
		if c.Ended = err == io.EOF; err != nil && !c.Ended {
			return nil, err
		}
	}
	c.mendLineEnds(text[start:])
	return text, nil
}

// Read reads the rest of the text.
func (c *Chunks) Read(p []byte) (int, error) {
	if c.Ended {
		return 0, io.EOF
	}
	n, err := c.Source.Read(p)
	c.mendLineEnds(p[:n])
	return n, err
}

func (c *Chunks) mendLineEnds(added []byte) {
	if !c.sawLineEnd {
		hasLF := bytes.IndexByte(added, '\n') >= 0
		c.bareCR = !hasLF && bytes.IndexByte(added[:max(len(added)-1, 0)], '\r') >= 0
		c.sawLineEnd = hasLF || c.bareCR
	}
	if c.bareCR {
		copy(added, bytes.ReplaceAll(added, []byte("\r"), []byte("\n")))
	}
}

// WholeLines returns the length of text up to its last line end.
func WholeLines(text []byte) int { return bytes.LastIndexByte(text, '\n') + 1 }

// LineEnd returns the offset past the line that goes on at start.
func LineEnd(text []byte, start int) int {
	if i := bytes.IndexByte(text[start:], '\n'); i >= 0 {
		return start + i + 1
	}
	return len(text)
}
