package matlab

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hapax/cse/internal/rewrite/source"
)

// The fallback of a rewritten block is its original statements: see class.go.
// This file moves a large one out of the way, and finds them in a file again.

// outliner returns what makes a local function of a block, or nil if it should
// stay in place. Each call of a function pays for all of its variables, even those
// of a branch that it does not take.
func (w *writer) outliner(block []*source.Assignment) func(string, []string) (string, []string) {
	const manyAssignments = 200
	if space := w.workspaces[block[0]]; len(block) < manyAssignments || w.outlineEnd == nil || space.isOpen || space.isScript {
		return nil
	}
	var inputs []string
	known := map[*variable]bool{}
	for _, a := range block {
		for _, operand := range a.Operands {
			for _, place := range operand.Reads {
				if v := w.variables[place.Variable]; v.isDefined && !known[v] {
					inputs, known[v] = append(inputs, v.name), true
				}
			}
		}
		target := w.variables[a.Target.Variable]
		if known[target] = true; a.Guard != block[0].Guard || a.Target.Text != target.name {
			return nil
		}
	}
	return func(statements string, results []string) (string, []string) {
		w.outlines++
		call := fmt.Sprintf("[%s] = %s%d(%s)", strings.Join(results, ", "), outlinePrefix, w.outlines, strings.Join(inputs, ", "))
		return call + ";", slices.Concat([]string{"function " + call, statements}, w.outlineEnd)
	}
}

func (r *reader) namesOutline(s statement) bool {
	return strings.HasPrefix(r.At(r.Find(s.from, s.to, " = ")+1), outlinePrefix)
}

// withoutFallbacks returns the statements as if each test that an earlier rewrite added had passed.
func (r *reader) withoutFallbacks(statements []statement) []statement {
	var kept []statement
	for i := 0; i < len(statements); i++ {
		s := statements[i]
		if r.At(s.from) == testVariable && r.At(s.from+1) == "=" && i+1 < len(statements) && r.opensFastPath(statements[i+1]) {
			continue
		}
		if r.At(s.from) == "function" && r.namesOutline(s) {
			if end := r.nextKeyword(statements, i+1); end > i+1 {
				r.program.Fallbacks = append(r.program.Fallbacks, r.Span(statements[i+1].from, statements[end-1].to))
				if i = end - 1; end < len(statements) && r.At(statements[end].from) == "end" {
					i = end
				}
				continue
			}
		}
		if r.opensFastPath(s) {
			otherwise := r.nextKeyword(statements, i+1)
			end := r.nextKeyword(statements, otherwise+1)
			if end < len(statements) && r.At(statements[otherwise].from) == "else" && r.At(statements[end].from) == "end" && end > otherwise+1 {
				if !r.namesOutline(statements[otherwise+1]) {
					r.program.Fallbacks = append(r.program.Fallbacks, r.Span(statements[otherwise+1].from, statements[end-1].to))
				}
				kept, i = append(kept, statements[i+1:otherwise]...), end
				continue
			}
		}
		kept = append(kept, s)
	}
	return kept
}

func (r *reader) opensFastPath(s statement) bool {
	return s.to == s.from+2 && r.At(s.from) == "if" && r.At(s.from+1) == testVariable
}

func (r *reader) nextKeyword(statements []statement, i int) int {
	for i < len(statements) && !keywords.Has(r.At(statements[i].from)) {
		i++
	}
	return i
}
