package stream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, name, text string) {
	t.Helper()
	out, err := Create(t.Context(), name)
	must(t, err)
	defer out.Discard()
	out.WriteString(text)
	must(t, Commit(out))
}

func read(t *testing.T, name string, limit int64) (string, error) {
	t.Helper()
	in, err := Open(t.Context(), name)
	must(t, err)
	defer in.Close()
	text, err := in.ReadAll(limit)
	return string(text), err
}

func TestPackedAndTextWithBOMReadsBackPlain(t *testing.T) {
	for _, name := range []string{"a.txt", "a.txt.gz", "a.txt.ZST"} {
		for _, stored := range []string{"é\n", "\ufeffé\n", "\xff\xfe\xe9\x00\n\x00", "\xfe\xff\x00\xe9\x00\n"} {
			path := filepath.Join(t.TempDir(), name)
			write(t, path, stored)
			if got, err := read(t, path, 100); got != "é\n" || err != nil {
				t.Errorf("%s holding %q: read %q, %v", name, stored, got, err)
			}
		}
		if got := Extension(name); got != ".txt" {
			t.Errorf("Extension(%s) = %s", name, got)
		}
	}
}

func TestLimitHoldsAfterUnpacking(t *testing.T) {
	for _, name := range []string{"a", "a.zst"} {
		path := filepath.Join(t.TempDir(), name)
		write(t, path, strings.Repeat("x", 1025))
		if _, err := read(t, path, 1024); err == nil || !strings.Contains(err.Error(), "limit of 1.0 KiB") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestDiscardLeavesOnlyTheOldFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a")
	write(t, path, "old")
	out, err := Create(t.Context(), path)
	must(t, err)
	out.WriteString(strings.Repeat("new", bufferSize))
	out.Discard()
	entries, _ := os.ReadDir(folder)
	if got, _ := read(t, path, 100); got != "old" || len(entries) != 1 {
		t.Errorf("file holds %q, folder holds %v", got, entries)
	}
}

func TestOutputFollowsLinksAndKeepsMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no Unix modes or unprivileged links")
	}
	folder := t.TempDir()
	target, link := filepath.Join(folder, "target"), filepath.Join(folder, "link")
	must(t, os.Symlink("target", link))
	write(t, link, "first")
	must(t, os.Chmod(target, 0o640))
	write(t, link, "second")
	info, err := os.Lstat(target)
	must(t, err)
	if got, _ := read(t, target, 100); got != "second" || info.Mode() != 0o640 {
		t.Errorf("target holds %q with mode %v", got, info.Mode())
	}
}

func TestSilentPipeEndsWithContext(t *testing.T) {
	silent, w := io.Pipe()
	defer w.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := io.ReadAll(interruptible(ctx, silent)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOrderedMatchesAPlainLoop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		jobs := rapid.IntRange(0, 40).Draw(t, "jobs")
		failAt := rapid.SliceOfN(rapid.IntRange(0, 100), 3, 3).Draw(t, "job that each stage fails at")
		outcome := func(stage, job int) error {
			runtime.Gosched()
			if failAt[stage] == job {
				return fmt.Errorf("stage %d, job %d", stage, job)
			}
			return nil
		}
		run := func(threads int) (drained []int, err error) {
			next := 0
			fill := func(job *int) (bool, error) {
				*job, next = next, next+1
				return *job < jobs, outcome(0, *job)
			}
			work := func(job *int) error { return outcome(1, *job) }
			drain := func(job *int) error {
				drained = append(drained, *job)
				return outcome(2, *job)
			}
			if threads > 0 {
				err = Ordered(context.Background(), threads, fill, work, drain)
				return drained, err
			}
			for job, more := 0, true; more && err == nil; {
				if more, err = fill(&job); more && err == nil {
					if err = work(&job); err == nil {
						err = drain(&job)
					}
				}
			}
			return drained, err
		}
		want, wantErr := run(0)
		got, err := run(rapid.IntRange(1, 5).Draw(t, "threads"))
		if !slices.Equal(got, want) || fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("got %v, %v; want %v, %v", got, err, want, wantErr)
		}
	})
}
