package stream

import (
	"bufio"
	"cmp"
	"io"

	"github.com/ulikunitz/xz"
)

// xzWriter buffers the packer's output, which comes a few bytes at a time.
type xzWriter struct {
	*xz.Writer
	packed *bufio.Writer
}

func newXZWriter(file io.Writer) xzWriter {
	packed := bufio.NewWriter(file)
	packer, _ := xz.NewWriter(packed) // it only puts its header in the buffer
	return xzWriter{packer, packed}
}

func (w xzWriter) Close() error { return cmp.Or(w.Writer.Close(), w.packed.Flush()) }
