package stream

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// standardOutput is what messages call the output named Standard.
const standardOutput = "standard output"

// Output is a buffered destination that is packed if its name ends in .gz, .zst
// or .xz. A regular file is written under a temporary name beside it, and takes
// its place on Commit. Standard output, a device or a pipe is written directly.
type Output struct {
	*bufio.Writer

	name   string
	file   *os.File
	packer io.WriteCloser // nil if not packed
	target string         // the path to replace; empty if written directly

	existing fs.FileInfo // of the file that is there now; nil if there is none
}

// Create opens an Output. The caller must defer Discard, and call Commit once
// the result is complete.
func Create(ctx context.Context, name string) (*Output, error) {
	out := &Output{name: name}
	if packing(name) == ".bz2" {
		return nil, fmt.Errorf("cannot write %s: bzip2 is only read; pack it as .gz, .zst or .xz", name)
	}
	if err := out.open(); err != nil {
		return nil, out.explain(err)
	}
	switch packing(name) {
	case ".gz":
		out.packer = gzip.NewWriter(out.file)
	case ".xz":
		out.packer = newXZWriter(out.file)
	case ".zst":
		out.packer, _ = zstd.NewWriter(out.file) // only options can make it fail
	}
	destination := io.Writer(out.file)
	if out.packer != nil {
		destination = out.packer
	}
	out.Writer = bufio.NewWriterSize(writerFunc(func(p []byte) (int, error) {
		n, err := destination.Write(p)
		return n, out.explain(err)
	}), bufferSize/2)
	if err := guardOf(ctx).addOutput(out); err != nil {
		out.Discard()
		return nil, err
	}
	WidenPipe(out.file)
	return out, nil
}

func (out *Output) open() error {
	if out.name == Standard {
		out.name, out.file = standardOutput, os.Stdout
		out.existing, _ = os.Stdout.Stat() // if it is closed, writing will say so
		return nil
	}
	old, err := os.Stat(out.name)
	out.existing = old
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return out.openTemporary()
	case err != nil:
		return err
	}
	// Replacing the file behind /dev/stdout would lose what the shell appends to.
	for _, standard := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := standard.Stat(); err == nil && os.SameFile(old, info) {
			out.file = standard
			return nil
		}
	}
	if !old.Mode().IsRegular() {
		out.file, err = os.OpenFile(out.name, os.O_WRONLY, 0)
		return err
	}
	if err := out.openTemporary(); err != nil {
		return err
	}
	if err = out.file.Chmod(old.Mode().Perm()); err != nil {
		out.Discard()
	}
	return err
}

// openTemporary does not use os.CreateTemp, whose files ignore the umask.
func (out *Output) openTemporary() (err error) {
	if out.target, err = resolve(out.name); err != nil {
		return err
	}
	name := filepath.Join(filepath.Dir(out.target), ".hapax-"+rand.Text())
	out.file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return err
}

// resolve returns the absolute path that writing to name would create or
// replace. Unlike filepath.EvalSymlinks, it follows a link to a missing file.
func resolve(name string) (string, error) {
	const maxLinks = 40
	for range maxLinks {
		folder, base := filepath.Split(name)
		folder, err := filepath.EvalSymlinks(folder + ".")
		if err != nil {
			return "", err
		}
		name = filepath.Join(folder, base)
		link, err := os.Readlink(name)
		if err != nil {
			return filepath.Abs(name)
		}
		if name = link; !filepath.IsAbs(link) {
			name = folder + string(filepath.Separator) + link
		}
	}
	return "", errors.New("too many levels of symbolic links")
}

// Commit completes all the outputs, and only then puts each in its place, so
// that a full disk leaves every old file as it was.
func Commit(outputs ...*Output) error {
	for _, out := range outputs {
		if err := out.Flush(); err != nil {
			return err
		}
		if err := out.finish(); err != nil {
			return out.explain(err)
		}
	}
	for _, out := range outputs {
		if out.target != "" {
			if err := os.Rename(out.file.Name(), out.target); err != nil {
				return out.explain(err)
			}
		}
	}
	return nil
}

func (out *Output) finish() error {
	if out.packer != nil {
		if err := out.packer.Close(); err != nil {
			return err
		}
	}
	if out.target != "" {
		if err := out.file.Sync(); err != nil {
			return err
		}
	}
	return out.close()
}

func (out *Output) close() error {
	if out.file == os.Stdout || out.file == os.Stderr {
		return nil
	}
	return out.file.Close()
}

// Discard drops a file that was not committed. What went to a stream cannot be
// taken back, so that is flushed, and does not end in the middle of a line.
func (out *Output) Discard() {
	if out.target == "" {
		out.Flush()
	}
	out.close()
	if out.target != "" {
		os.Remove(out.file.Name())
	}
}

// explain puts the user's name for the file in place of the temporary one.
func (out *Output) explain(err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", out.name, err)
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }
