package contest

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"

	"example.com/hapax/cse"
	"example.com/hapax/internal/diag"
	"example.com/hapax/internal/stream"
)

const (
	longestTree = 64 << 20 // bytes; the judge's longest is 275 kB
	treeBatch   = 128 << 10
)

// CSE solves NWERC 2009's problem: it writes each tree with its repeated
// subtrees replaced by their numbers.
func CSE(ctx context.Context, name string, r io.Reader, w io.Writer) error {
	in := treeInput{name: name, lines: bufio.NewScanner(r)}
	in.lines.Buffer(make([]byte, 1<<20), longestTree)
	count, err := in.line("the number of trees")
	if err != nil {
		return err
	}
	if in.left, err = strconv.ParseUint(string(bytes.TrimSpace(count)), 10, 63); err != nil {
		return diag.At(name, in.number, 1, "expected the number of trees, found %.20q", count)
	}
	trees := in.left
	err = stream.Ordered(ctx, 0, in.fill, in.share, func(job *treeJob) error {
		_, err := w.Write(job.shared)
		return err
	})
	if err != nil {
		return err
	}
	if _, err := in.line(""); err == nil {
		return diag.At(name, in.number, 1, "text after the last tree: the first line says there are %d", trees)
	}
	return in.lines.Err()
}

type treeInput struct {
	name   string
	lines  *bufio.Scanner
	number int    // of the line read last
	left   uint64 // trees
}

type treeJob struct {
	text, shared []byte
	ends, lines  []int // of each tree, in the text and in the file
	sharer       cse.TreeSharer
}

// line returns the next line that is not blank.
func (in *treeInput) line(expected string) ([]byte, error) {
	for in.lines.Scan() {
		in.number++
		if text := bytes.TrimRight(in.lines.Bytes(), " \t\r"); len(text) > 0 {
			return text, nil
		}
	}
	switch err := in.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, diag.At(in.name, in.number+1, 1, "this line is longer than the limit of 64 MiB")
	case err != nil:
		return nil, err
	}
	return nil, diag.At(in.name, in.number+1, 1, "expected %s, found the end of the input", expected)
}

func (in *treeInput) fill(job *treeJob) (bool, error) {
	job.text, job.ends, job.lines = job.text[:0], job.ends[:0], job.lines[:0]
	for ; in.left > 0 && len(job.text) < treeBatch; in.left-- {
		tree, err := in.line("another tree")
		if err != nil {
			return false, err
		}
		job.text = append(job.text, tree...)
		job.ends, job.lines = append(job.ends, len(job.text)), append(job.lines, in.number)
	}
	return len(job.ends) > 0, nil
}

func (in *treeInput) share(job *treeJob) error {
	job.shared = job.shared[:0]
	start := 0
	for i, end := range job.ends {
		tree := bytes.TrimLeft(job.text[start:end], " \t")
		shared, err := job.sharer.Append(job.shared, tree)
		if fault, ok := errors.AsType[*diag.Error](err); ok {
			return diag.At(in.name, job.lines[i], end-start-len(tree)+fault.Column, "%s", fault.Cause)
		}
		job.shared, start = append(shared, '\n'), end
	}
	return nil
}
