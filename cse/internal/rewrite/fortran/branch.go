package fortran

import (
	"regexp"
	"strings"
	"sync"

	"example.com/hapax/cse/internal/rewrite/source"
)

// An #if is decided if it tests a number, or one macro that the compiler is told
// to define or not to. The directives of a decided #if, and the branches that are
// not compiled, stay as they are and say nothing. Every branch of any other is read.

var directiveWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w+|\S`) })

// words returns those of a preprocessor's line, without its #. Any other statement has one, which is empty.
func (s *statement) words() []string {
	if s.role != preprocessor || strings.TrimSpace(s.code) == "" {
		return []string{""}
	}
	return directiveWord().FindAllString(s.code, -1)
}

// decideBranches marks what is known not to be compiled of the #if that starts some statements.
func (r *reader) decideBranches(statements []*statement) {
	if _, isKnown := r.macros.test(statements[0]); !isKnown {
		return
	}
	starts, isTaken := branchStarts(statements), false
	for i := 1; i < len(starts); i++ {
		branch := statements[starts[i-1]:starts[i]]
		holds, isKnown := r.macros.test(branch[0])
		if !isKnown && !isTaken { // the rest is an #if of its own
			branch[0].code = strings.TrimPrefix(strings.TrimSpace(branch[0].code), "el")
			return
		}
		if holds && !isTaken {
			branch, isTaken = branch[:1], true
		}
		for _, s := range branch {
			s.role = notCompiled
		}
	}
	if starts != nil {
		statements[starts[len(starts)-1]].role = notCompiled
	}
}

// branchStarts returns the indexes of an #if, its later branches and its #endif.
// It returns nil if there is no #endif, or one of them may be within a statement.
func branchStarts(statements []*statement) (starts []int) {
	depth, codeEnd := 0, int32(0)
	for i, s := range statements {
		word := s.words()[0]
		if source.OpensConditional.Has(word) {
			depth++
		}
		if depth == 1 && (i == 0 || source.OpensBranch.Has(word) || word == "endif") {
			if starts = append(starts, i); s.Start < codeEnd {
				return nil
			}
		}
		if codeEnd = max(codeEnd, s.End); word == "endif" {
			if depth--; depth == 0 {
				return starts
			}
		}
	}
	return nil
}

// test evaluates the condition of a branch.
func (m macros) test(s *statement) (holds, isKnown bool) {
	t, isSimple := source.ReadTest(s.words())
	holds, isKnown = t.Holds(m.given[t.Name].state, m.given[t.Name].value)
	return holds, isSimple && isKnown
}

// condition follows the nesting of the conditionals that are not decided.
func (v *surveyor) condition(words []string) {
	if strings.HasPrefix(words[0], "if") {
		v.conditions = append(v.conditions, nil)
	}
	switch last := len(v.conditions) - 1; {
	case last < 0:
	case words[0] == "endif":
		v.conditions = v.conditions[:last]
	case source.OpensConditional.Has(words[0]) || source.OpensBranch.Has(words[0]):
		if t, _ := source.ReadTest(words); isName(t.Name) && !v.macros.defined[strings.ToLower(t.Name)] {
			v.conditions[last] = append(v.conditions[last], t.Name)
		}
	}
}

// isConditional reports whether some builds have the current scope but not the current statement.
func (v *surveyor) isConditional() bool { return len(v.conditions) > v.scope.conditionDepth }

// suggestUndefines notes the macros on which the current statement depends, since it chooses a type of real.
func (v *surveyor) suggestUndefines() {
	for _, tested := range v.conditions[min(len(v.conditions), v.scope.conditionDepth):] {
		for _, name := range tested {
			v.program.Undefines = appendNew(v.program.Undefines, name)
		}
	}
}
