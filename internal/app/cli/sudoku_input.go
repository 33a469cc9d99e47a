package cli

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/internal/base/phrase"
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
	return p
}

// input returns the collection in the named files.
func (p *puzzleFlags) input(names ...string) collection.Input {
	p.names = append(p.names, names...)
	in := p.settings
	in.Files, in.Progress = collection.Files(names...).Files, &p.progress
	return in
}

// track runs work, and shows how much of all the inputs it has read.
func (p *puzzleFlags) track(cmd *cobra.Command, work func() error) error {
	if i := slices.Index(p.names, stream.Standard); i >= 0 && slices.Contains(p.names[i+1:], stream.Standard) {
		return errors.New("standard input can be read only once")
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

// writeOutput tracks work that writes as it reads.
func (p *puzzleFlags) writeOutput(cmd *cobra.Command, write func(io.Writer) error) error {
	p.quiet = !cmd.Flags().Changed("output") && isTerminal(os.Stdout)
	return writeOutput(cmd, func(w io.Writer) error {
		return p.track(cmd, func() error { return write(w) })
	})
}

// writesPuzzles annotates a filter whose result is a new version of its input, and so may replace it.
const writesPuzzles = "writes puzzles"

// puzzleFilter completes a command that reads the files named and writes one result.
func puzzleFilter(cmd *cobra.Command, filter func(io.Writer, collection.Input) (collection.Tally, error)) *cobra.Command {
	addOutputFlag(cmd)
	flags := addPuzzleFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		in := flags.input(inputNames(args)...)
		if cmd.Annotations[writesPuzzles] != "" {
			stream.AllowReplacing(cmd.Context(), inputNames(args)...)
		}
		var tally collection.Tally
		err := flags.writeOutput(cmd, func(w io.Writer) (err error) {
			tally, err = filter(w, in)
			return err
		})
		if err == nil {
			summarizeTally(cmd, tally)
		}
		return err
	}
	return cmd
}

// summarizeTally tells what was read but not taken for a puzzle.
func summarizeTally(cmd *cobra.Command, tallies ...collection.Tally) {
	for _, tally := range tallies {
		if tally.Solutions > 0 {
			summarize(cmd, "took %s for the solution of the puzzle before (see --all-grids)", phrase.Counted(tally.Solutions, "grid"))
		}
		if tally.Skipped > 0 {
			first, _, _ := strings.Cut(diag.Spell(tally.FirstSkipped, asFlag), "\n")
			summarize(cmd, "skipped %s, such as %s", phrase.Counted(tally.Skipped, "bad record"), first)
		}
	}
}
