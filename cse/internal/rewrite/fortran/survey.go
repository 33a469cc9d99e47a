package fortran

import (
	"cmp"
	"strings"

	"example.com/hapax/cse/internal/rewrite/source"
	"example.com/hapax/internal/base/diag"
)

// A surveyor follows the nesting of one text's scopes, and reads their declarations.
type surveyor struct {
	*reader
	scope *scope

	conditionDepth int      // of #if
	loops          []string // the first word of each DO, FORALL or WHERE that is open, and then its label
	commonLengths  map[commonBlock]int
	inWorkshare    bool
	atomics        int // how many more statements a directive may govern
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
	if u := v.scope.unit; u.keyword == "" && u.parent == r.outermost && !statements[0].isIncluded { // it has neither a first line nor an END
		r.program.IsFragment, u.mayImport, u.declarationEnd = true, true, 0
		for _, symbol := range u.symbols {
			symbol.Needed = !r.file.Promises.IsTemporary(symbol.name)
		}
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

func (v *surveyor) statement(s *statement) {
	switch s.scope = v.scope; s.role {
	case preprocessor:
		v.condition(leadingName(strings.TrimSpace(s.code)))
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

func (v *surveyor) condition(word string) {
	if strings.HasPrefix(word, "if") {
		v.conditionDepth++
	} else if word == "endif" {
		v.conditionDepth = max(0, v.conditionDepth-1)
	}
}

// isConditional reports whether some builds have the current scope but not the current statement.
func (v *surveyor) isConditional() bool { return v.conditionDepth > v.scope.conditionDepth }

func (v *surveyor) directive(s *statement) {
	s.code = strings.ToLower(s.code)
	sentinel, rest, _ := strings.Cut(s.code, "$")
	if sentinel == "dec" || sentinel == "dir" {
		v.condition(strings.ReplaceAll(strings.TrimSpace(rest), " ", ""))
	}
	if v.scope == v.outermost {
		return
	}
	v.scope.unit.hasThreads = true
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

func (v *surveyor) open(keyword string) *scope {
	v.scope = &scope{keyword: keyword, parent: v.scope, unit: v.scope.unit, symbols: map[string]*symbol{}, conditionDepth: v.conditionDepth}
	v.scopes = append(v.scopes, v.scope)
	return v.scope
}

func (v *surveyor) openUnit(keyword string) *unit {
	s := v.open(keyword)
	s.unit, v.loops = &unit{scope: s, indent: "      "}, nil
	return s.unit
}

const (
	unitKeywords      source.Set = " subroutine function program submodule module blockdata procedure "
	constructKeywords source.Set = " block associate select interface type "
	prefixKeywords    source.Set = " recursive non_recursive pure impure elemental simple attributes "
)

// closes reads an END that closes a scope.
func (v *surveyor) closes(s *statement) bool {
	rest, isEnd := strings.CutPrefix(s.code, "end")
	keyword, _ := cutKeyword(rest, unitKeywords+constructKeywords)
	if !isEnd || keyword == "" && rest != "" {
		return false
	}
	if s.role = heading; v.scope == v.outermost {
		return true
	}
	if strings.HasPrefix(keyword, v.scope.keyword) && constructKeywords.Has(v.scope.keyword) {
		if keyword != "" && v.scope.keyword == "block" && !v.scope.hasOwnNames && !s.sharesLine {
			s.role = blockBracket
		}
		v.scope.unit.mayRepeat = v.scope.unit.mayRepeat || s.label != ""
		v.scope = v.scope.parent
		return true
	}
	u := v.scope.unit
	if v.scope != u.scope || constructKeywords.Has(keyword) {
		u.unknown = cmp.Or(u.unknown, "end")
	}
	if !constructKeywords.Has(keyword) {
		v.scope, u.isClosed = u.parent, true
	}
	return true
}

// opensUnit reads the first line of a program unit.
func (v *surveyor) opensUnit(s *statement) bool {
	host := v.scope
	if host != v.outermost && host.keyword != "interface" && !(host == host.unit.scope && host.unit.isPastContains) {
		return false
	}
	code, result := s.code, ""
	for {
		keyword, rest := cutKeyword(code, prefixKeywords)
		if after, isSeparate := strings.CutPrefix(code, "module"); isSeparate && host != v.outermost {
			keyword, rest = "module", after
		}
		if keyword == "attributes" {
			_, rest, _ = cutBrackets(rest)
		}
		if keyword == "" && result == "" {
			rest = skipType(code)
			result = code[:len(code)-len(rest)]
		}
		if rest == code {
			break
		}
		code = rest
	}
	keyword, rest := cutKeyword(code, unitKeywords)
	if keyword == "submodule" {
		_, rest, _ = cutBrackets(rest)
	}
	name, rest := cutName(rest)
	arguments, rest, hasArguments := cutBrackets(rest)
	if keyword == "" || keyword == "procedure" && host.keyword == "interface" || result != "" && (keyword != "function" || !hasArguments) {
		return false
	}
	u := v.openUnit(keyword)
	s.scope, s.role, u.resultType = u.scope, heading, result
	v.mayDeclareAfter(s)
	v.declareUnit(host, name, items(arguments), rest)
	return true
}

// declareUnit makes the name and the arguments of the unit that has just been opened known.
func (v *surveyor) declareUnit(host *scope, name string, arguments []string, suffix string) {
	u := v.scope.unit
	switch u.keyword {
	case "module":
		if v.modules[name] != nil {
			u.unknown = "module" // which of the two is used depends on the build
		}
		v.modules[name] = u.scope
	case "submodule", "procedure": // their host, or their arguments, are declared elsewhere
		u.mayImport = true
	case "function":
		resultName := name
		if _, after, found := strings.Cut(suffix, "result("); found {
			resultName = leadingName(after)
		}
		u.result = u.own(cmp.Or(resultName, name))
		u.result.isDummy = true
	}
	for _, argument := range arguments {
		if isName(argument) {
			u.own(argument).isDummy = true
		}
	}
	if host.keyword == "interface" {
		host = host.parent
	}
	if host != v.outermost && name != "" {
		procedure := host.own(name)
		procedure.isProcedure, procedure.isTyped, procedure.function = true, true, u
	}
}

// skipType returns what follows the type that starts some code.
func skipType(code string) string {
	keyword, rest := cutKeyword(code, typeKeywords)
	if keyword == "" {
		return code
	}
	if strings.HasSuffix(keyword, "(") {
		rest = "(" + rest
	}
	_, rest, _ = cutBrackets(strings.TrimPrefix(rest, "*"))
	return strings.TrimLeft(rest, "0123456789")
}

// actions has the keywords of the other executable statements, each before any that starts it.
const actions source.Set = " allocate assign backspace call case classdefault classis close continue critical cycle deallocate do" +
	" elseif elsewhere else endcritical enddo endfile endforall endif endwhere errorstop exit flush forall goto if inquire lock nullify open" +
	" pause print rank read return rewind stop sync typeis unlock wait where write "

// withoutConstructName removes the name from outer: do.
func withoutConstructName(code string) string {
	if name, rest := cutName(code); name != "" && strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, "::") {
		return rest[1:]
	}
	return code
}

// executable reads a statement that is no assignment, and reports whether it knows its form.
func (v *surveyor) executable(s *statement) bool {
	code := withoutConstructName(s.code)
	if code == "block" {
		if v.open(code); !s.sharesLine && code == s.code {
			s.role = blockBracket
		}
		return true
	}
	if keyword, rest := cutKeyword(code, " associate selectcase selecttype selectrank "); keyword != "" {
		selectors, _, _ := cutBrackets(rest)
		in := v.open(strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(keyword, "case"), "type"), "rank"))
		for _, selector := range items(selectors) {
			if name := leadingName(selector); keyword != "selectcase" && name != "" {
				in.own(name).isSpecial, s.binds = true, true
			}
		}
		return true
	}
	switch keyword, rest := cutKeyword(code, actions); keyword {
	case "do":
		control := strings.TrimLeft(rest, "0123456789")
		label := strings.TrimLeft(rest[:len(rest)-len(control)], "0")
		v.loops = append(v.loops, leadingName(strings.TrimPrefix(control, ","))+" "+label)
	case "forall", "where":
		if _, action, _ := cutBrackets(rest); action == "" {
			v.loops = append(v.loops, keyword)
		}
	case "enddo", "endforall", "endwhere":
		if n := len(v.loops); n > 0 && (s.label == "" || !strings.HasSuffix(v.loops[n-1], " "+s.label)) {
			v.loops = v.loops[:n-1]
		}
	case "":
		return false
	}
	return true
}
