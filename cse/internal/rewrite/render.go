package rewrite

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite/source"
	"example.com/hapax/internal/base/stream"
)

// Render returns the file with new roots for each of its Runs, which are nodes
// of that run's graph. A run that would not become shorter stays as it is written.
func (f *File) Render(roots [][]graph.ID) []byte {
	w := &writer{
		File: f, editor: newEditor(f.program), namedFunctions: map[string]bool{},
		dropped: variableSet{}, kept: variableSet{},
	}
	w.nameTemporaries()
	rewritten := map[*Run]bool{}
	for i, r := range f.Runs {
		rewritten[r] = w.rewrite(r, roots[i])
	}
	for _, r := range f.runs {
		for i, a := range r.assignments {
			switch {
			case a.Target == nil:
			case rewritten[r] && !r.stays[i]:
				w.dropped[a.Target.Variable] = true
			case rewritten[r] || !isPlaceholder(a):
				w.kept[a.Target.Variable] = true
			}
		}
	}
	for _, d := range f.program.Declarations {
		w.prune(d)
	}
	return w.apply()
}

// isPlaceholder reports a declarator such as t = 0.0, which is no use of t.
func isPlaceholder(a *source.Assignment) bool {
	return a.Declares && len(a.Terms) == 2 && a.Terms[1].Op == graph.Number
}

// A writer collects the changes to a file.
type writer struct {
	*File
	*editor
	dropped, kept  variableSet     // the variables that lose a store, and those that keep one
	namedFunctions map[string]bool // the static ones that a (void) statement keeps in use

	lastTemporary int
	nameSuffix    string
}

// Our temporaries are cse1, cse2 and so on. A fragment's have a suffix, as
// several fragments may be included in one scope.
var ownTemporary = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`cse(\d{1,9})(_[0-9a-f]{4})?`) })

func isOwnTemporary(name string) bool {
	return strings.HasPrefix(name, "cse") && ownTemporary().FindString(name) == name
}

func (w *writer) nameTemporaries() {
	for _, match := range ownTemporary().FindAllStringSubmatch(w.program.Text, -1) {
		n, _ := strconv.Atoi(match[1])
		w.lastTemporary = max(w.lastTemporary, n)
	}
	if w.program.IsFragment {
		// Saving the file another way does not change the names.
		code := withoutSpaces(strings.TrimPrefix(w.program.Text, stream.BOM))
		w.nameSuffix = fmt.Sprintf("_%04x", uint16(xxh3.HashString(code)))
	}
}

func (w *writer) newTemporary() string {
	w.lastTemporary++
	return "cse" + strconv.Itoa(w.lastTemporary) + w.nameSuffix
}

// prune removes from a declaration the variables that are no longer used.
func (w *writer) prune(d *source.Declaration) {
	goes := func(v *source.Variable) bool {
		return w.dropped[v] && !w.kept[v] && !v.Voided && !w.exposed.isLive(v)
	}
	lastKept := -1
	for i, declarator := range d.Declarators {
		if !goes(declarator.Variable) {
			lastKept = i
		}
	}
	if lastKept < 0 {
		w.removeStatement(d.Span)
		return
	}
	for i, declarator := range d.Declarators {
		switch {
		case i > lastKept: // with the comma before it
			w.remove(source.Span{Start: d.Declarators[i-1].End, End: declarator.End})
		case goes(declarator.Variable):
			w.remove(source.Span{Start: declarator.Start, End: d.Declarators[i+1].Start})
		}
	}
}
