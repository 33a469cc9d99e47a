package cfamily

import (
	"slices"
	"strings"

	"example.com/hapax/cse/internal/rewrite/source"
)

const (
	opensConditional source.Set = " if ifdef ifndef "
	opensBranch      source.Set = " else elif elifdef elifndef "
)

// A macro is what is known of a #define.
type macro struct {
	definition string  // its tokens, to tell whether a second one differs
	formula    *helper // nil unless it can stand in a formula like a number or a function
	asType     *cType  // nil unless it names a type
	pastes     bool    // it makes names with ##, so it may read any variable
}

// headers is what the file's includes show.
type headers struct {
	overloadsPlainNames bool // sin(x) is a float if x is
	hasWolframHeader    bool
	hasOtherHeader      bool // one that is not the standard library's, or Eigen's
}

// directive takes note of the directive at token i.
func (r *reader) directive(i int) {
	words := splitDirective(r.Text, int(r.List[i].Start), int(r.List[i].End))
	switch name := words.At(1); {
	case words.At(0) != "#": // a comment that goes on in the next line, or else does not: compilers differ
		r.needLocals()
	case opensConditional.Has(name):
		r.conditionals = append(r.conditionals, conditional{r.scope.kind == headScope, len(r.symbols), len(r.defined)})
	case name == "endif" && len(r.conditionals) > 0:
		r.closeConditional()
	case name == "define":
		r.define(words)
	case name == "undef" && r.macros[words.At(2)] != nil:
		r.macros[words.At(2)] = &macro{}
	case name == "include":
		r.overloadsPlainNames = r.overloadsPlainNames || words.At(3) == "tgmath"
		r.hasWolframHeader = r.hasWolframHeader || strings.Contains(r.At(i), "mdefs.")
		r.hasOtherHeader = r.hasOtherHeader || words.At(2) != "<" || !standardHeaders.Has(words.At(3))
		r.needLocals()
	case name == "pragma":
		r.afterPragma = i + 1
		for k := range words.List {
			r.namesInDirectives[words.At(k)] = true
		}
	}
}

// A conditional is an open #if.
type conditional struct {
	awaitsBody      bool // it stands where the body of a loop or branch is due
	symbols, macros int  // how many there were before it
}

// closeConditional forgets what its branches defined, since a header or the
// compiler's command line may define it otherwise. A type keeps its name.
func (r *reader) closeConditional() {
	c := r.conditionals[len(r.conditionals)-1]
	r.conditionals = r.conditionals[:len(r.conditionals)-1]
	for _, s := range r.symbols[c.symbols:] {
		if s.formula = nil; s.role == typeName && s.class == nil && s.depth == 0 && s.kind != integer {
			s.cType = unknownType(s.name)
		}
	}
	for _, name := range r.defined[c.macros:] {
		m := r.macros[name]
		if !mathConstants.Has(name) {
			m.formula = nil
		}
		if m.asType != nil && m.asType.kind != integer {
			m.asType = new(unknownType(name))
		}
	}
}

// opensLaterBranch reports whether token i is the #else of an #if that stood
// where the body of a loop or branch was due.
func (r *reader) opensLaterBranch(i int) bool {
	words := splitDirective(r.Text, int(r.List[i].Start), int(r.List[i].End))
	depth := len(r.conditionals)
	return opensBranch.Has(words.At(1)) && depth > 0 && r.conditionals[depth-1].awaitsBody
}

func (r *reader) define(words source.Tokens) {
	const nameAt = 2
	name, body, end := words.At(nameAt), nameAt+1, len(words.List)
	if body > end {
		return
	}
	takesArguments := words.At(body) == "(" && words.List[body].Start == words.List[nameAt].End
	var parameters []string
	if takesArguments {
		for body++; body < end && words.At(body-1) != ")"; body++ {
			if words.Kind(body) == source.Word {
				parameters = append(parameters, words.At(body))
			}
		}
	}
	m := &macro{definition: r.program.Slice(words.Span(nameAt, end))}
	for i := body; i < end; i++ {
		word := words.At(i)
		m.pastes = m.pastes || word == "##" || r.macros[word] != nil && r.macros[word].pastes
		if words.Kind(i) == source.Word && (end > longestHelper || !slices.Contains(parameters, word)) {
			r.namesInDirectives[word] = true
		}
	}
	if t, ok := r.namedType(words.At(body)); ok && t.kind != unknown && end == body+1 && !takesArguments {
		m.asType = &t
	} else if body < end && end <= longestHelper && actsAsValue(words, body, parameters) {
		m.formula = &helper{body: words.Span(body, end), parameters: parameters, isConstant: !takesArguments}
		r.undeclared(name).Constant = literalIn(&words, body, end)
	}
	if earlier := r.macros[name]; r.hiddenNames[name] || earlier != nil && earlier.definition != m.definition {
		m = &macro{pastes: m.pastes || earlier != nil && earlier.pastes} // which one counts is unknown
	}
	r.macros[name], r.defined = m, append(r.defined, name)
	r.takeName(name)
}

// actsAsValue reports whether a macro's body binds as one operand wherever it
// stands, and each of its arguments likewise.
func actsAsValue(words source.Tokens, body int, parameters []string) bool {
	const before, after source.Set = " ( , ", " ) , "
	depth := 0
	for i := body; i < len(words.List); i++ {
		switch word := words.At(i); {
		case word == "(":
			depth++
		case word == ")":
			depth--
		case slices.Contains(parameters, word):
			if !before.Has(words.At(i-1)) || !after.Has(words.At(i+1)) {
				return false
			}
		case depth == 0 && words.Kind(i) == source.Sign && word != "::" && (word != "-" || i > body):
			return false
		}
	}
	return true
}
