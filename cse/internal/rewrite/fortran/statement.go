package fortran

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hapax/cse/internal/rewrite/source"
)

// read adds a statement to the program, as an assignment or as code that stays.
func (r *reader) read(s *statement) {
	if !s.isIncluded && s.scope.unit != nil {
		r.program.Enter(cmp.Or(s.scope.unit.name, source.Script), s.Start)
	}
	switch s.role {
	case blockBracket:
		r.program.Separate(source.NewScope)
		return
	case plainScalars:
		r.plainScalars(s)
		return
	case assignment:
		err := r.assignment(s)
		if err == nil {
			return
		}
		r.noteLeft(s, s.code, err)
		r.mention(s, s.code)
	case statementFunction:
		r.statementFunction(s)
	case directive:
		r.directive(s)
	case notCompiled:
		r.keepNames(s)
	case heading:
		r.mentionInBounds(s)
	case other:
		if r.isIntroduction(s) {
			r.program.Separate(source.NewScope)
			return
		}
		if r.action(s); r.conditionalStore(s) {
			return
		}
	}
	if s.isIncluded {
		r.program.Separate(source.Unknown)
	} else {
		r.program.Pass(s.Span)
	}
}

// obstacle returns why a statement must stay as it is, whatever it says.
func (r *reader) obstacle(s *statement) error {
	switch u := s.scope.unit; {
	case u.unknown != "":
		return unknownUnit.Of(u.unknown)
	case s.governed:
		return underDirective
	case s.sharesLine || s.isIncluded:
		return notAlone
	}
	return nil
}

func (r *reader) assignment(s *statement) error {
	if err := r.obstacle(s); err != nil {
		return err
	}
	a, err := r.formulas.assignment(s)
	if err == nil {
		r.add(s, a)
	}
	return err
}

func (r *reader) add(s *statement, a *source.Assignment) {
	a.Statement, a.Horizon = s.Span, max(a.Horizon, r.horizon(s))
	const neighbours = 8
	own, earlier := factsOf(a), r.program.Assignments
	if n := len(earlier); n > 0 && !own.is(factsOf(earlier[n-1]).dataType) {
		r.program.Separate(source.NewScope)
	}
	for _, neighbour := range earlier[max(0, len(earlier)-neighbours):] {
		if own.equals(factsOf(neighbour)) {
			a.Spelling = neighbour.Spelling
		}
	}
	r.program.Add(a)
}

// noteLeft says why an assignment stays, if it has arithmetic that may be on reals.
func (r *reader) noteLeft(s *statement, code string, reason error) {
	value := code[indexOutside(code, "=")+1:]
	operations := -strings.Count(value, "**") - 2*strings.Count(value, "//") - strings.Count(value, "(/") - strings.Count(value, "/)")
	for i := 1; i < len(value); i++ {
		isSign := value[i] == '-' || value[i] == '+'
		if value[i] == '*' || value[i] == '/' || isSign && value[i-1] != '(' && !endsInExponent(value[:i]) {
			operations++
		}
	}
	if target := r.resolve(s.scope, leadingName(code)).declaredType(); operations > 0 && !s.isIncluded && target.class != integer && target.class != logical {
		r.program.Note(s.Span, operations, reason)
	}
}

// endsInExponent reports code that ends as 1.5d does.
func endsInExponent(code string) bool {
	mantissa := code[:len(code)-1]
	before := strings.TrimRight(mantissa, "0123456789.")
	return strings.ContainsAny(code[len(mantissa):], "edq") && before != mantissa && (before == "" || !isNameByte(before[len(before)-1]))
}

// plainScalars offers the variables of a declaration for removal.
func (r *reader) plainScalars(s *statement) {
	d := &source.Declaration{Span: s.Span}
	end := int(s.End)
	for _, name := range slices.Backward(items(s.declares)) {
		for strings.ContainsAny(r.program.Text[end-1:end], ", \t") {
			end--
		}
		start := end
		for left := len(name); left > 0; start-- { // in fixed form a name may have blanks in it
			if isNameByte(r.program.Text[start-1]) {
				left--
			}
		}
		d.Declarators = append(d.Declarators, source.Declarator{Span: span(start, end), Variable: &s.scope.own(name).Variable})
		end = start
	}
	slices.Reverse(d.Declarators)
	r.program.Declarations = append(r.program.Declarations, d)
	r.program.Separate(source.NewScope)
}

// statementFunction reads f(x) = x*y. A call of it has no effects if its formula has none.
func (r *reader) statementFunction(s *statement) {
	f := s.scope.own(leadingName(s.code))
	f.reads = r.formulas.readsOfValue(s)
	r.mentionAll(s, s.code)
}

func (r *reader) horizon(s *statement) source.Horizon {
	if u := s.scope.unit; s.inLoop || s.isIncluded || u.mayRepeat || u.savesAll || u.parent != r.outermost && u.parent.keyword != "module" {
		return source.Anywhere
	}
	return source.Horizon(s.End)
}
