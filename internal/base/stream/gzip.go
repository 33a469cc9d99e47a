package stream

import (
	"bufio"
	"io"

	"github.com/klauspost/compress/gzip"
)

// gzipMembers reads one member after another. As gzip itself does, it allows the
// zeros with which tape and block devices pad a file.
type gzipMembers struct {
	packed *bufio.Reader
	member gzip.Reader
}

func (g *gzipMembers) begin() error {
	err := g.member.Reset(g.packed)
	g.member.Multistream(false)
	return err
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	n, err := g.member.Read(p)
	if err != io.EOF {
		return n, err
	}
	for {
		if char, err := g.packed.ReadByte(); err != nil {
			return n, err
		} else if char != 0 {
			g.packed.UnreadByte()
			return n, g.begin()
		}
	}
}
