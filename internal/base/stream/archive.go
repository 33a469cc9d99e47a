package stream

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
)

// ZipSignature starts a zip archive, as .xlsx and .npz files are too.
const ZipSignature = "PK\x03\x04"

const (
	// MaxLoadedBytes limits a file that must be held in memory.
	MaxLoadedBytes = 1 << 30
	// MaxArchiveBytes limits what the files of an archive may unpack to.
	MaxArchiveBytes = 64 << 30
)

// Peek returns enough of r's first bytes to tell its format, and a reader that still has them.
func Peek(r io.Reader) (start string, whole io.Reader, err error) {
	const signatureBytes = 16
	buffered := bufio.NewReaderSize(r, signatureBytes)
	first, err := buffered.Peek(signatureBytes)
	if err == io.EOF {
		err = nil
	}
	return string(first), buffered, err
}

// Section returns the file for a format that is not read from start to end. It
// returns nil for a pipe or a packed file, which has to be read by [Load].
func (in *Input) Section() *io.SectionReader {
	if in.stored.seekable == nil || in.unpacked != io.Reader(&in.stored) {
		return nil
	}
	in.stored.count.Store(0)
	return io.NewSectionReader(section{in}, 0, in.Size)
}

// A section counts progress, and ends with the context, as reading in order does.
type section struct{ *Input }

func (s section) ReadAt(p []byte, offset int64) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := s.stored.seekable.ReadAt(p, offset)
	s.stored.count.Add(int64(n))
	return n, err
}

// Load reads all of r into memory.
func Load(r io.Reader) (*io.SectionReader, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxLoadedBytes+1))
	if len(data) > MaxLoadedBytes {
		return nil, fmt.Errorf("this has to be held in memory, and is over the limit of %s for that", humanize.IBytes(MaxLoadedBytes))
	}
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), err
}

// OpenZip reads an archive's list of files.
func OpenZip(stored *io.SectionReader) (*zip.Reader, error) {
	archive, err := zip.NewReader(stored, stored.Size())
	if err != nil {
		return nil, fmt.Errorf("cannot unpack as zip: %w", err)
	}
	return archive, CheckUnpackedSize(archive, MaxArchiveBytes)
}

// CheckUnpackedSize goes by the sizes that an archive states. Unpacking fails past those.
func CheckUnpackedSize(archive *zip.Reader, limit uint64) error {
	left := limit
	for _, file := range archive.File {
		if file.UncompressedSize64 > left {
			return fmt.Errorf("this unpacks to more than the limit of %s", humanize.IBytes(limit))
		}
		left -= file.UncompressedSize64
	}
	return nil
}

// OpenMember is [Open] for a file in an archive. The name is for messages, and tells its packing.
func OpenMember(ctx context.Context, name string, member *zip.File) (*Input, error) {
	const encrypted = 1
	if member.Flags&encrypted != 0 {
		return nil, fmt.Errorf("%s: this needs a password; unpack it first", name)
	}
	stored, err := member.Open()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	in := &Input{Name: name, ctx: ctx, closers: []io.Closer{stored}}
	in.stored.source = stored
	if err := in.unpack(packing(name)); err != nil {
		in.Close()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return in, nil
}
