package cli

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"

	"example.com/hapax/internal/base/stream"
	"example.com/hapax/sudoku/collection"
)

// puzzleFlags say how every sudoku command reads its files.
type puzzleFlags struct {
	settings collection.Input
	names    []string // of all the files to read
	progress atomic.Int64
	quiet    bool // a bar would get in among the results
}

func addPuzzleFlags(cmd *cobra.Command) *puzzleFlags {
	p := &puzzleFlags{}
	cmd.Flags().StringVar(&p.settings.Column, "column", "", "the puzzles are in the column or JSON key of this `NAME`, or number from 1")
	cmd.Flags().BoolVar(&p.settings.SkipInvalid, "skip-invalid", false, "count bad records and go on, instead of stopping at the first")
	cmd.Flags().BoolVar(&p.settings.AllGrids, "all-grids", false, "read a solution that follows its puzzle as a puzzle too")
	cmd.Flags().IntVar(&p.settings.Size, "size", 0, "in files of mixed sizes, take only the puzzles of size `N`: 4, 6 or 9")
	return p
}

// input returns the collection in the named files and folders. A name may be a puzzle itself.
func (p *puzzleFlags) input(names ...string) collection.Input {
	p.names = append(p.names, names...)
	in := p.settings
	in.Progress = &p.progress
	for _, name := range names {
		if isPuzzleArgument(name) {
			in.Files = append(in.Files, collection.File{Name: puzzleArgumentName, Text: strings.NewReader(name + "\n")})
		} else {
			in.Files = append(in.Files, collection.File{Name: name})
		}
	}
	return in
}

const puzzleArgumentName = "the puzzle given"

// isPuzzleArgument takes an argument for cells if it names no file and looks like
// them, so that a miscounted puzzle is not reported as a missing file.
func isPuzzleArgument(argument string) bool {
	const fewestCells = 16
	cells := 0
	for _, char := range "0123456789._*-" {
		cells += strings.Count(argument, string(char))
	}
	hasExtension := len(strings.Trim(stream.Extension(argument), ".0123456789x")) > 0 && cells < 60
	if cells < fewestCells || 2*cells <= len(strings.Join(strings.Fields(argument), "")) && argument[0] != '[' || strings.ContainsAny(argument, `/\`) || hasExtension {
		return false
	}
	_, err := os.Stat(argument)
	return err != nil
}

func checkStandardInput(names []string) error {
	if i := slices.Index(names, stream.Standard); i >= 0 && slices.Contains(names[i+1:], stream.Standard) {
		return errors.New("standard input can be read only once")
	}
	return nil
}

// track runs work, and shows how much of all the inputs it has read.
func (p *puzzleFlags) track(cmd *cobra.Command, work func() error) error {
	if err := checkStandardInput(p.names); err != nil {
		return err
	}
	total := sync.OnceValue(func() (total int64) {
		for _, name := range p.names {
			info, err := os.Stat(name)
			if err != nil || !info.Mode().IsRegular() {
				return 0
			}
			total += info.Size()
		}
		return total
	})
	if !p.quiet {
		defer showProgress(cmd.Name(), func() (int64, int64) { return p.progress.Load(), total() })()
	}
	return work()
}
