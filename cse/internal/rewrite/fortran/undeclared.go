package fortran

import (
	"regexp"
	"strings"
	"sync"

	"example.com/hapax/cse/internal/rewrite/source"
)

// gfortran makes a variable that has no declaration local to the BLOCK that first
// names it, though the standard gives it to the unit. So a new BLOCK comes after
// lines that name such variables, and do nothing:
//
//	if (.false. .and. t1 + t2 > 0) continue
//	if (.false. .and. last) continue

const introductionStart, introductionEnd = "if (.false. .and. ", " > 0) continue"

var introductionCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^if\(\.false\.\.and\.([\w$+]+)(?:>0)?\)continue$`)
})

// mayLackDeclaration reports a number or a logical whose type may come from its first letter.
func (s *symbol) mayLackDeclaration() bool {
	if s == nil || s.isTyped && !s.isUnseen || s.isArray || s.isProcedure || s.isDummy || s.isListed || s.original != nil {
		return false
	}
	for in := s.owner; in != nil; in = in.parent {
		if t, isSaid := in.implicit[s.name[0]]; isSaid {
			return t.isReal() || t.class == integer || t.class == logical
		}
	}
	return true
}

// introductions returns the lines that name the undeclared variables of some assignments.
func (w *writer) introductions(l *layout, indent string, block []*source.Assignment) (lines []string) {
	in, isNamed := factsOf(block[0]).scope, map[string]bool{}
	var tests []string // of logicals, which cannot join a sum
	introduce := func(code string) {
		for at, name := range names(code) {
			variable := w.declared(in, name)
			if isNamed[name] || strings.HasPrefix(code[at+len(name):], "(") || !variable.mayLackDeclaration() {
				continue
			}
			isNamed[name], name = true, l.respelled(name)
			if variable.declaredType().class == logical {
				line := introductionStart + name + ") continue"
				tests = append(tests, l.fitted(indent, line)+line)
			} else if last := len(lines) - 1; last >= 0 && l.columns(lines[last])+len(" + "+name) <= l.width() {
				lines[last] = strings.TrimSuffix(lines[last], introductionEnd) + " + " + name + introductionEnd
			} else {
				line := introductionStart + name + introductionEnd
				lines = append(lines, l.fitted(indent, line)+line)
			}
		}
	}
	for _, a := range block {
		introduce(a.Target.Text)
		for _, operand := range a.Operands {
			introduce(operand.Text)
		}
	}
	return append(lines, tests...)
}

// isIntroduction reports one of those lines.
func (r *reader) isIntroduction(s *statement) bool {
	match := introductionCode().FindStringSubmatch(s.code)
	if match == nil || s.sharesLine {
		return false
	}
	for _, name := range names(match[1]) {
		if !r.resolve(s.scope, name).mayLackDeclaration() {
			return false
		}
	}
	return true
}
