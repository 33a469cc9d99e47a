package fortran

import (
	"cmp"
	"strings"

	"example.com/hapax/internal/base/diag"
)

// A surveyor follows the nesting of one text's scopes, and reads their declarations.
type surveyor struct {
	*reader
	scope *scope

	conditions    [][]string // the macros that each open #if has tested
	loops         []string   // the first word of each DO, FORALL or WHERE that is open, and then its label
	commonLengths map[commonBlock]int
	inWorkshare   bool
	atomics       int // how many more statements a directive may govern
}

// survey gives each statement its scope and its role.
func (r *reader) survey(statements []*statement) error {
	v := &surveyor{reader: r, scope: r.outermost, commonLengths: map[commonBlock]int{}}
	for _, s := range statements {
		v.statement(s)
	}
	if v.scope == r.outermost {
		return nil
	}
	if u := v.scope.unit; u.keyword == "" && u.parent == r.outermost && !statements[len(statements)-1].isIncluded { // it has neither a first line nor an END
		r.makeFragment(u, statements)
		return nil
	}
	if u := v.scope.unit; u.unknown == "" && !strings.Contains(r.program.Text, "#") {
		return diag.At(r.file.Name, 0, 0, "the file ends before the END of a %s", cmp.Or(v.scope.keyword, "program"))
	}
	for s := v.scope; s != r.outermost; s = s.parent {
		s.unit.unknown = cmp.Or(s.unit.unknown, "end")
	}
	return nil
}

// makeFragment takes back what the survey assumed of a unit that turns out to
// be a piece of another, whose declarations are out of sight.
func (r *reader) makeFragment(u *unit, statements []*statement) {
	r.program.IsFragment, u.mayImport, u.declarationEnd = true, true, 0
	for _, s := range statements {
		if s.role == statementFunction {
			s.role, u.own(leadingName(s.code)).isProcedure = assignment, false
		}
	}
	for name, symbol := range u.symbols {
		if symbol.Needed = !r.file.Promises.IsTemporary(name); !symbol.isTyped && u.implicit == nil {
			u.unseen(name)
		}
	}
}

func (v *surveyor) statement(s *statement) {
	switch s.scope = v.scope; s.role {
	case notCompiled:
		return
	case preprocessor:
		v.condition(s.words())
		return
	case directive:
		v.directive(s)
		return
	case missingInclude:
		if v.scope.mayImport, v.scope.mayDeclare = true, v.scope != v.outermost; v.scope.mayDeclare && !v.scope.unit.isExecuting {
			v.scope.unit.declarationEnd = 0
		}
		return
	}
	isMacro := v.macros.defined[strings.ToLower(s.firstWord)]
	// A variable's name, or a construct's, may start as any keyword does.
	startsWithName := isAssignment(s.code) || isPointerAssignment(s.code) || withoutConstructName(s.code) != s.code
	if !startsWithName && !isMacro && (v.closes(s) || v.opensUnit(s)) {
		return
	}
	if v.scope == v.outermost {
		main := v.openUnit("") // a main program needs no first line, so the directives above are its own
		s.scope, main.conditionDepth, main.mayDeclare = main.scope, 0, v.outermost.mayImport
	}
	u := v.scope.unit
	u.mayRepeat = u.mayRepeat || s.label != "" && !strings.HasPrefix(s.code, "format(")
	s.inLoop, s.governed = len(v.loops) > 0, v.inWorkshare || v.atomics > 0 || s.hasDirective
	for _, loop := range v.loops {
		s.governed = s.governed || loop == "forall" || loop == "where"
		s.inParallel = s.inParallel || strings.HasPrefix(loop, "concurrent")
	}
	v.atomics = max(0, v.atomics-1)
	switch {
	case isAssignment(s.code):
		v.typeResult()
		v.assignment(s)
	case !isMacro && !startsWithName && v.declaration(s):
	case isPointerAssignment(s.code), !isMacro && v.executable(s):
		u.isExecuting = true
	default:
		u.unknown, u.mayImport, u.mayDeclare = cmp.Or(u.unknown, s.firstWord, s.code[:1]), true, true
	}
	for s.label != "" && len(v.loops) > 0 && strings.HasSuffix(v.loops[len(v.loops)-1], " "+s.label) {
		v.loops = v.loops[:len(v.loops)-1]
	}
}

func (v *surveyor) directive(s *statement) {
	s.code = strings.ToLower(s.code)
	sentinel, rest, _ := strings.Cut(s.code, "$")
	isForCompiler := sentinel == "dec" || sentinel == "dir" // and starts no threads
	if isForCompiler {
		v.condition([]string{strings.ReplaceAll(strings.TrimSpace(rest), " ", "")})
	}
	if v.scope == v.outermost {
		return
	}
	v.scope.unit.hasThreads = v.scope.unit.hasThreads || !isForCompiler
	isEnd := strings.Contains(rest, "end")
	if strings.Contains(rest, "workshare") {
		v.inWorkshare = !isEnd
	}
	if strings.Contains(rest, "atomic") && !isEnd {
		v.atomics = 2 // with "capture"
	}
	// A line that only some builds compile may declare what is otherwise typed by its first letter.
	if keyword, _ := cutKeyword(strings.ReplaceAll(strings.TrimLeft(s.code, "$"), " ", ""), typeKeywords); keyword != "" {
		for _, name := range names(s.code) {
			if symbol := v.scope.symbols[name]; symbol == nil && name != leadingName(strings.TrimLeft(s.code, "$ ")) {
				v.scope.unseen(name)
			}
		}
	}
}

// assignment tells f(x) = ..., which defines a function, from a store to an element.
func (v *surveyor) assignment(s *statement) {
	name, rest := cutName(s.code)
	arguments, rest, hasBrackets := cutBrackets(rest)
	u, known := v.scope.unit, v.declared(v.scope, name)
	mayDefine := hasBrackets && rest[0] == '=' && !u.isExecuting && (known == nil || !known.isArray)
	for _, argument := range items(arguments) {
		mayDefine = mayDefine && isName(argument)
	}
	if !mayDefine {
		s.role, u.isExecuting = assignment, true
		return
	}
	if f := v.resolve(v.scope, name); !f.isUnseen && !v.scope.mayDeclare {
		s.role, v.scope.own(name).isProcedure = statementFunction, true
	}
}
