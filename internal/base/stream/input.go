// Package stream is the plumbing that all three tools share: opening and
// unpacking input, replacing files safely, and parallel work in input order.
package stream

import (
	"bufio"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/hapax/internal/base/diag"
)

// Standard is the file name that stands for standard input or output.
const Standard = "-"

const (
	bufferSize = 128 << 10
	maxWindow  = 1 << 31 // as zstd --long=31 asks for
)

// Input is the text of a file as UTF-8, unpacked and without a byte order mark.
type Input struct {
	Name string // for messages
	Size int64  // of the file as stored; 0 if unknown, as for a pipe

	ctx      context.Context
	unpacked io.Reader
	expected uint64 // bytes once unpacked; 0 if unknown
	text     io.Reader
	stored   counter
	closers  []io.Closer
}

// Open opens a file, or standard input, and unpacks it if its name ends in
// .gz, .zst, .xz or .bz2. Reading fails once ctx is done.
func Open(ctx context.Context, name string) (*Input, error) {
	in := &Input{Name: "standard input", ctx: ctx}
	file := os.Stdin
	if name != Standard {
		var err error
		if file, err = os.Open(name); err != nil {
			return nil, err
		}
		in.Name, in.closers = name, []io.Closer{file}
	}
	if err := guardOf(ctx).addInput(in.Name, file); err != nil {
		in.Close()
		return nil, err
	}
	if err := in.attach(file, packing(name)); err != nil {
		in.Close()
		return nil, fmt.Errorf("%s: %w", in.Name, err)
	}
	return in, nil
}

func (in *Input) attach(file *os.File, packing string) error {
	info, err := file.Stat()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("this is a folder, not a file")
	case info.Mode().IsRegular():
		in.Size, in.stored.source, in.stored.seekable = info.Size(), file, file
	default:
		pipe := interruptible(in.ctx, file)
		in.stored.source, in.closers = pipe, append(in.closers, pipe)
	}
	return in.unpack(packing)
}

func (in *Input) unpack(packing string) (err error) {
	unpacked := io.Reader(&in.stored)
	switch packing {
	case "":
		in.expected = uint64(in.Size)
	case ".gz":
		members := gzipMembers{packed: bufio.NewReaderSize(unpacked, bufferSize)}
		if err := members.begin(); err != nil {
			return fmt.Errorf("cannot unpack as gzip: %w", err)
		}
		unpacked = &members
	case ".xz":
		if unpacked, err = xz.NewReader(bufio.NewReaderSize(unpacked, bufferSize)); err != nil {
			return fmt.Errorf("cannot unpack as xz: %w", err)
		}
	case ".bz2":
		unpacked = bzip2.NewReader(unpacked)
	case ".zst":
		packed, header := bufio.NewReader(unpacked), zstd.Header{}
		if start, err := packed.Peek(zstd.HeaderMaxSize); len(start) == 0 && err == io.EOF {
			return errors.New("cannot unpack as zstd: the file is empty")
		} else if header.Decode(start) == nil {
			in.expected = header.FrameContentSize
		}
		decoder, err := zstd.NewReader(packed, zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return err
		}
		unpacked, in.closers = decoder, append(in.closers, decoder.IOReadCloser())
	}
	in.unpacked, in.text = unpacked, Text(unpacked)
	return nil
}

// Text returns r as UTF-8 without a byte order mark.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(r, bufferSize), unicode.BOMOverride(transform.Nop))
}

// interruptible lets a read from a silent pipe or terminal end with ctx.
func interruptible(ctx context.Context, source io.Reader) io.ReadCloser {
	r, w := io.Pipe()
	stop := context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		_, err := io.CopyBuffer(w, struct{ io.Reader }{source}, make([]byte, bufferSize))
		w.CloseWithError(err)
	}()
	return r
}

func (in *Input) Read(p []byte) (int, error) {
	if err := in.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := in.text.Read(p)
	if err != nil && err != io.EOF {
		err = fmt.Errorf("%s: cannot read: %w", in.Name, err)
	}
	return n, err
}

// InFile places an error in a file, and names that once, though [Input.Read] may have done so.
func InFile(name string, err error) error {
	return diag.At(name, 0, 0, "%s", strings.TrimPrefix(err.Error(), name+": "))
}

// Position is how much of Size has been read. Any goroutine may ask.
func (in *Input) Position() int64 { return in.stored.count.Load() }

// Close releases the file. Standard input stays open.
func (in *Input) Close() {
	for _, c := range in.closers {
		c.Close()
	}
}

// ReadAll returns the rest of the text, or refuses it if it is over limit bytes.
func (in *Input) ReadAll(limit int64) ([]byte, error) {
	tooLarge := fmt.Errorf("%s: larger than the limit of %s", in.Name, humanize.IBytes(uint64(limit)))
	if in.expected > uint64(limit) {
		return nil, tooLarge
	}
	// What is expected is read in place; growing a buffer would take several times the memory.
	text := make([]byte, in.expected)
	n, err := io.ReadFull(in, text)
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		return text[:n], nil
	} else if err != nil {
		return nil, err
	}
	rest, err := io.ReadAll(io.LimitReader(in, limit-int64(n)+1))
	switch {
	case int64(n+len(rest)) > limit:
		return nil, tooLarge
	case n == 0:
		return rest, err
	}
	return append(text, rest...), err
}

// packing returns the name's extension if that is a packer's, and otherwise "".
func packing(name string) string {
	if ext := strings.ToLower(filepath.Ext(name)); ext == ".gz" || ext == ".zst" || ext == ".xz" || ext == ".bz2" {
		return ext
	}
	return ""
}

// Extension returns the lower-case extension that tells what a file holds:
// ".csv" for "a.CSV.gz".
func Extension(name string) string {
	return strings.ToLower(filepath.Ext(name[:len(name)-len(packing(name))]))
}

// counter counts the bytes that pass through it.
type counter struct {
	source   io.Reader
	seekable io.ReaderAt // the source, if it is a regular file
	count    atomic.Int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.source.Read(p)
	c.count.Add(int64(n))
	return n, err
}
