package matlab

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/hapax/cse/internal/rewrite/source"
)

// A fallback is the original statements beside a fast path. Octave sets up every
// variable of a function at each call, whether its branch runs or not, so a long
// fallback goes into a local function at the end of the file.

const (
	fallbackPrefix = "cse_original"
	longFallback   = 500 // assignments
)

// outliner returns what moves a block's fallback into a function, or nil if it must stay where it is.
func (w *writer) outliner(block []*source.Assignment) func(liveOut []bool) source.Outline {
	space := w.workspaces[block[0]]
	if len(block) < longFallback || !w.takesFunctions || space.isOpen || block[0].Guard != block[len(block)-1].Guard {
		return nil
	}
	var arguments []string
	known := map[*source.Variable]bool{}
	for _, a := range block {
		for _, operand := range a.Operands {
			for _, place := range operand.Reads {
				if !known[place.Variable] {
					known[place.Variable], arguments = true, append(arguments, w.variables[place.Variable].name)
				}
			}
		}
		if known[a.Target.Variable] = true; a.Target.Text != w.variables[a.Target.Variable].name {
			return nil // an element, of an array that need not exist yet
		}
	}
	return func(liveOut []bool) source.Outline {
		var results []string
		for i, a := range block {
			if liveOut[i] {
				results = append(results, a.Target.Text)
			}
		}
		w.outlined++
		name, results := fallbackPrefix+strconv.Itoa(w.outlined), slices.Compact(slices.Sorted(slices.Values(results)))
		call := fmt.Sprintf("[%s] = %s(%s)", strings.Join(results, ", "), name, strings.Join(arguments, ", "))
		outline := source.Outline{Call: call + ";", Head: "function " + call}
		if w.closesFunctions {
			outline.Foot = "end"
		}
		return outline
	}
}

// withoutFallbacks returns the statements as if each test that an earlier rewrite added had passed.
func (r *reader) withoutFallbacks(statements []statement) []statement {
	statements, bodies := r.withoutOutlines(statements)
	var kept []statement
	for i := 0; i < len(statements); i++ {
		s := statements[i]
		if r.At(s.from) == testVariable && r.At(s.from+1) == "=" && i+1 < len(statements) && r.opensFastPath(statements[i+1]) {
			continue
		}
		if r.opensFastPath(s) {
			otherwise := r.nextKeyword(statements, i+1)
			end := r.nextKeyword(statements, otherwise+1)
			if end < len(statements) && r.At(statements[otherwise].from) == "else" && r.At(statements[end].from) == "end" && end > otherwise+1 {
				fallback, isOutlined := bodies[r.callee(statements[otherwise+1])]
				if !isOutlined || end > otherwise+2 {
					fallback = r.Span(statements[otherwise+1].from, statements[end-1].to)
				}
				r.program.Fallbacks = append(r.program.Fallbacks, fallback)
				kept, i = append(kept, statements[i+1:otherwise]...), end
				continue
			}
		}
		kept = append(kept, s)
	}
	return kept
}

// withoutOutlines takes out the functions that hold fallbacks, and returns their bodies by name.
func (r *reader) withoutOutlines(statements []statement) (kept []statement, bodies map[string]source.Span) {
	bodies, kept = map[string]source.Span{}, statements[:0]
	for i := 0; i < len(statements); i++ {
		s := statements[i]
		if r.At(s.from) != "function" || !strings.HasPrefix(r.callee(s), fallbackPrefix) || r.nextKeyword(statements, i+1) == i+1 {
			kept = append(kept, s)
			continue
		}
		end := r.nextKeyword(statements, i+1)
		bodies[r.callee(s)] = r.Span(statements[i+1].from, statements[end-1].to)
		if i = end - 1; end < len(statements) && r.At(statements[end].from) == "end" {
			i++
		}
	}
	return kept, bodies
}

// callee returns the word after a statement's equals sign.
func (r *reader) callee(s statement) string { return r.At(r.Find(s.from, s.to, " = ") + 1) }

func (r *reader) opensFastPath(s statement) bool {
	return s.to == s.from+2 && r.At(s.from) == "if" && r.At(s.from+1) == testVariable
}

func (r *reader) nextKeyword(statements []statement, i int) int {
	for i < len(statements) && !keywords.Has(r.At(statements[i].from)) {
		i++
	}
	return i
}
