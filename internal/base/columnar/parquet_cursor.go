package columnar

import (
	"fmt"
	"io"
	"runtime"

	"github.com/parquet-go/parquet-go"
)

// A columnCursor packs a column's values a row at a time. Unpacking pages is most of the work
// of reading, so if there is another core, a goroutine unpacks the next one meanwhile.
type columnCursor struct {
	page
	entry, value int // the next of each in the page
	defined      byte
	reader       pageReader
	ahead        chan page // nil unless a goroutine is reading
}

// turnPage reports whether there are more entries.
func (c *columnCursor) turnPage() bool {
	for c.entry == c.entries && c.err == nil {
		parquet.Release(c.stored)
		if c.entry, c.value = 0, 0; c.ahead != nil {
			c.page, c.ahead = <-c.ahead, nil
		} else {
			c.page = c.reader.read()
		}
		if c.err == nil && runtime.GOMAXPROCS(0) > 1 {
			ahead := make(chan page, 1)
			go func() { ahead <- c.reader.read() }()
			c.ahead = ahead
		}
	}
	return c.err == nil
}

func (c *columnCursor) appendRow(text []byte) ([]byte, error) {
	for isFirst := true; isFirst || c.repetitions != nil; isFirst = false {
		if c.entry == c.entries && !c.turnPage() {
			if c.err == io.EOF && !isFirst {
				break
			}
			return nil, fmt.Errorf("cannot read as Parquet: %v", c.err)
		}
		var repetition, definition byte
		if c.repetitions != nil {
			if repetition = c.repetitions[c.entry]; repetition == 0 && !isFirst {
				break
			}
		}
		if c.definitions != nil {
			definition = c.definitions[c.entry]
		}
		var value []byte
		if c.entry++; definition == c.defined {
			i := c.value
			if c.value++; c.indexes != nil {
				i = int(c.indexes[i])
			}
			value = c.values.data[c.values.offsets[i]:c.values.offsets[i+1]]
		}
		if len(value)+len(text) > maxValue {
			return nil, fmt.Errorf("a row is over the limit of %d MiB", (maxValue+1)>>20)
		}
		text = appendValue(text, repetition, definition, value)
	}
	return text, nil
}
