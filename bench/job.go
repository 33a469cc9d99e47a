package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/hapax/internal/base/stream"
)

// bench holds the settings of a run, and what it has found wanting.
type bench struct {
	dataFolder, peerFolder, scratchFolder string
	rounds, core                          int
	list                                  bool
	only                                  regexp.Regexp

	current  string // the name of the job being run
	missing  []string
	failures int
}

// A job ends early by panicking with one of these, much as a test calls Fatal or Skip.
type (
	failure struct{ error }
	skip    struct{}
)

// job runs one named measurement, if it is wanted.
func (b *bench) job(name string, run func()) {
	if !b.only.MatchString(name) {
		return
	}
	if b.list {
		fmt.Println(name)
		return
	}
	defer func() {
		switch end := recover().(type) {
		case nil, skip:
		case failure:
			log.Printf("FAILED %s: %v", name, end.error)
			b.failures++
		default:
			panic(end)
		}
	}()
	b.current = name
	run()
}

// check fails the job on an error.
func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// must returns value, or fails the job.
func must[T any](value T, err error) T {
	check(err)
	return value
}

// expect fails the job if an answer is wrong.
func expect(ok bool, format string, args ...any) {
	if !ok {
		check(fmt.Errorf(format, args...))
	}
}

func (b *bench) noteMissing(what string) {
	if !slices.Contains(b.missing, what) {
		b.missing = append(b.missing, what)
	}
}

// peer returns the path of a peer's program, or "" if it is missing.
func (b *bench) peer(name string) string {
	for _, candidate := range []string{filepath.Join(b.peerFolder, name), name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return must(filepath.Abs(path))
		}
	}
	b.noteMissing(name)
	return ""
}

// scratch returns a path in a folder that is removed at the end.
func (b *bench) scratch(name string) string { return filepath.Join(b.scratchFolder, name) }

// scratchFile writes a scratch file, packed by its extension, and returns its path.
func (b *bench) scratchFile(name string, write func(io.Writer)) string {
	out := must(stream.Create(context.Background(), b.scratch(name)))
	defer out.Discard()
	write(out)
	check(stream.Commit(out))
	return b.scratch(name)
}

// data returns the path of an unpacked copy of a public input, such as
// "sudoku/17-clue.txt.zst". It skips the job if there is none.
func (b *bench) data(name string) string {
	source := filepath.Join(b.dataFolder, name)
	if _, err := os.Stat(source); b.dataFolder == "" || err != nil {
		b.noteMissing(name)
		panic(skip{})
	}
	return b.scratchFile(strings.TrimSuffix(filepath.Base(name), ".zst"), func(w io.Writer) {
		in := must(stream.Open(context.Background(), source))
		defer in.Close()
		must(io.Copy(w, in))
	})
}

// A row is one line of the table. Only ours is required.
type row struct {
	variant      string // follows the job's name, where a job has several rows
	ours         string // hapax's figure, with its unit
	peer, theirs string
	ratio        float64 // above 1 if hapax is better
	target       float64 // the least ratio that meets the target
	note         string
}

func (b *bench) report(r row) {
	name, ratio, target := b.current, "", ""
	if r.variant != "" {
		name += ", " + r.variant
	}
	if r.ratio > 0 {
		ratio = fmt.Sprintf("%.2f×", r.ratio)
	}
	if r.target > 0 {
		target = fmt.Sprintf("%.3g×", r.target)
		if r.ratio > 0 && r.ratio < r.target {
			target += " **missed**"
		}
	}
	fmt.Printf("| %s |\n", strings.Join([]string{name, r.ours, r.peer, cmp.Or(r.theirs, "-"), ratio, target, r.note}, " | "))
}
