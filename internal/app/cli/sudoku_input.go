package cli

import (
	"errors"
	"fmt"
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

// formatOf returns the format that a result's name asks for, if any.
func formatOf(name string) (collection.Format, error) {
	switch extension := stream.Extension(name); extension {
	case ".csv", ".jsonl", ".parquet", ".npy":
		return collection.Format(extension[1:]), nil
	case ".xlsx", ".npz", ".zip":
		return "", fmt.Errorf("cannot write %s: %s files are only read; end the name in .csv or .parquet", name, extension)
	}
	return "", nil
}

// addKeepFlag lets a filter write whole records.
func addKeepFlag(cmd *cobra.Command, usage string) { cmd.Flags().Bool("keep", false, usage) }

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
// With --keep, every filter's is.
const writesPuzzles = "writes puzzles"

// puzzleFilter completes a command that reads the files named and writes one result.
func puzzleFilter(cmd *cobra.Command, filter func(io.Writer, collection.Input, collection.Output) (collection.Tally, error)) *cobra.Command {
	addOutputFlag(cmd)
	flags := addPuzzleFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		in := flags.input(inputNames(args)...)
		to, err := formatOf(cmd.Flag("output").Value.String())
		if err != nil {
			return err
		}
		keep, _ := cmd.Flags().GetBool("keep") // false if there is no such flag
		if cmd.Annotations[writesPuzzles] != "" || keep {
			stream.AllowReplacing(cmd.Context(), inputNames(args)...)
		}
		var tally collection.Tally
		err = flags.writeOutput(cmd, func(w io.Writer) (err error) {
			tally, err = filter(w, in, collection.Output{Keep: keep, To: to})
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
		if tally.PassedOver > 0 {
			summarize(cmd, "passed over %s, such as %s", phrase.Counted(tally.PassedOver, "other file"), tally.FirstPassedOver)
		}
		if tally.OtherSizes > 0 {
			summarize(cmd, "left out %s of other sizes", phrase.Counted(tally.OtherSizes, "puzzle"))
		}
		if tally.Skipped > 0 {
			first, _, _ := strings.Cut(diag.Spell(tally.FirstSkipped, asFlag), "\n")
			summarize(cmd, "skipped %s, such as %s", phrase.Counted(tally.Skipped, "bad record"), first)
		}
	}
}
