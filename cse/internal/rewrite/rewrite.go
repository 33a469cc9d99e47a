// Package rewrite optimises the formulas of a C, C++ or MATLAB file in place.
//
// A reader for each language finds the floating-point assignments that have no
// other effect. Those that follow each other form a run, and executing a run on
// symbols gives a graph, whose roots are the values that may be read afterwards.
// Given better roots, the statements that store those values stay where they
// are with new right sides, new temporaries go before them, and the other
// statements go. No other byte changes.
package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite/cfamily"
	"example.com/hapax/cse/internal/rewrite/matlab"
	"example.com/hapax/cse/internal/rewrite/source"
)

// A Language is that of a source file.
type Language uint8

// The languages. MATLAB includes Octave.
const (
	C Language = iota
	CPP
	MATLAB
)

// A File is a source file that has been read.
type File struct {
	Runs  []*Run // those that have something to optimise
	Notes []Note

	name     string
	language Language
	mayGo    func(name string) bool
	program  *source.Program
	runs     []*Run // all of them
	exposed  variableSet
}

// Formulas are named results.
type Formulas struct {
	Graph   *graph.Graph
	Roots   []graph.ID
	Names   []string
	Given   graph.Counts // the operations as they are written
	Float32 bool         // some of them are in 32 bits
}

// Inputs returns the names that the results depend on, sorted.
func (f Formulas) Inputs() []string {
	var names []string
	for _, id := range f.Graph.Needed(f.Roots) {
		if f.Graph.Op(id) == graph.Input {
			names = append(names, f.Graph.Name(id))
		}
	}
	slices.Sort(names)
	return names
}

// A Note says why some lines stay as they are.
type Note struct {
	FirstLine, LastLine int
	Reason              string
}

// Parse reads a file. Of the names that a fragment or a script assigns, only
// those for which isTemporary holds may go.
func Parse(name string, text []byte, language Language, isTemporary func(name string) bool) (*File, error) {
	mayGo := func(name string) bool {
		return isTemporary(name) || isOwnTemporary(name) && strings.Contains(name, "_")
	}
	f := &File{name: name, language: language, mayGo: mayGo}
	if err := f.read(text, nil); err != nil {
		return nil, err
	}
	held := findRoundingIdioms(f.program)
	for i, a := range f.program.Assignments {
		if held[i] && len(a.Terms) > 2 {
			f.program.Note(a.Statement, "a result depends on how it is rounded")
		}
	}
	f.runs = formRuns(f.program, held)
	f.exposed = variableSet{}
	for _, r := range f.runs {
		f.exposed.addInputs(r.assignments)
	}
	for _, r := range f.runs {
		if !r.isHeld && r.evaluate(f.program, f.exposed) {
			f.Runs = append(f.Runs, r)
		}
	}
	f.Notes = numberNotes(f.program)
	return f, nil
}

// Reread reads what Render has written, far enough to compare it with f.
func (f *File) Reread(text []byte) (*File, error) {
	again := &File{name: f.name, language: f.language, mayGo: f.mayGo}
	return again, again.read(text, f.program)
}

func (f *File) read(text []byte, original *source.Program) (err error) {
	if f.language == MATLAB {
		f.program, err = matlab.Read(f.name, text, f.mayGo, original)
	} else {
		f.program, err = cfamily.Read(f.name, text, f.language == CPP, f.mayGo)
	}
	return err
}

// Assumptions returns what the rewrite takes on trust.
func (f *File) Assumptions() []string {
	if f.language == MATLAB {
		return []string{"values are floating-point unless the file shows otherwise", "name(integer literals) is an element"}
	}
	assumptions := []string{"arrays with different names do not overlap", "name(integer literals) is an element"}
	if f.program.IsFragment {
		assumptions = append(assumptions, "undeclared names have the statement's floating type")
	}
	return assumptions
}

// numberNotes finds the lines of the notes, and joins neighbours that give the same reason.
func numberNotes(p *source.Program) []Note {
	slices.SortStableFunc(p.Notes, func(a, b source.Note) int { return cmp.Compare(a.Start, b.Start) })
	var notes []Note
	lines := lineCounter{text: p.Text, line: 1}
	for _, n := range p.Notes {
		first := lines.lineOf(int(n.Start))
		last := lines.lineOf(int(n.End))
		if k := len(notes) - 1; k >= 0 && notes[k].Reason == n.Reason && first <= notes[k].LastLine+1 {
			notes[k].LastLine = last
		} else {
			notes = append(notes, Note{first, last, n.Reason})
		}
	}
	return notes
}

// A lineCounter finds the lines of offsets that do not fall.
type lineCounter struct {
	text         string
	offset, line int
}

func (c *lineCounter) lineOf(offset int) int {
	for ; c.offset < offset; c.offset++ {
		if b := c.text[c.offset]; b == '\n' || b == '\r' && source.NextLine(c.text, c.offset) == c.offset+1 {
			c.line++
		}
	}
	return c.line
}
