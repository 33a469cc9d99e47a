package cfamily

import (
	"errors"
	"strconv"
	"strings"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite/source"
	"example.com/hapax/cse/internal/syntax"
)

// A path leads from a variable towards a number in it, through members and subscripts.
type path struct {
	cType      // of what it has reached
	name       string
	symbol     *symbol
	member     string
	subscripts []string
	isVague    bool // a subscript is not a literal
}

const mathConstants source.Set = " M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_E M_LN2 M_LN10 M_LOG2E M_LOG10E M_SQRT2 M_SQRT1_2 "

// Name implements syntax.Builder.
func (b *builder) Name(at source.Span) (syntax.Value, error) {
	name := b.program.Slice(at)
	if argument := b.argument(name); argument != 0 {
		return syntax.Value{ID: argument}, nil
	}
	if m := b.macros[name]; m != nil {
		return b.constantMacro(name, m, at)
	}
	isConstant := mathConstants.Has(name) || b.hasWolframHeader && (name == "Pi" || name == "E" || name == "Degree")
	if isConstant && b.scope.lookup(name) == nil {
		return b.constant(name, double, at)
	}
	p, err := b.start(name)
	if err != nil {
		return syntax.Value{}, err
	}
	if p.kind == fluid && p.member == "" && b.usage[name].hasParts {
		return b.partial(p, at)
	}
	return b.reached(p, at)
}

// constant returns a value that is known only by its name.
func (b *builder) constant(name string, k kind, at source.Span) (syntax.Value, error) {
	return b.value(node{op: graph.Input, kind: k, at: at, place: b.undeclared(name).Whole(name)})
}

// start returns the path for a name, which may have members: p->x.
func (b *builder) start(name string) (path, error) {
	if len(b.calls) > 0 {
		return path{}, errorAbout(name, "is read by a macro or function")
	}
	base, member := name, ""
	if i := strings.IndexAny(name, ".-"); i >= 0 {
		base, member = name[:i], name[i:]
	}
	s, declared := b.resolve(base)
	p := path{cType: s.cType, name: name, symbol: s, member: member}
	switch {
	case b.macros[base] != nil:
		return p, errorAbout(base, "is a macro")
	case declared && s.role != variable:
		return p, errorAbout(base, "is not a variable")
	case declared:
		p.cType = b.memberType(s.cType, member)
	case b.inFragment():
		last := name[strings.LastIndexAny(name, ".>")+1:]
		if p.kind = fluid; b.usage[last].isInteger {
			p.kind = integer
		}
		if b.usage[last].hasParts {
			p.depth = 1
		}
		if b.usage[base].hasParts {
			s.Storage = source.Elements
		}
	}
	return p, nil
}

func (b *builder) memberType(t cType, members string) cType {
	for name := range strings.FieldsFuncSeq(members, func(r rune) bool { return r == '.' || r == '-' || r == '>' }) {
		if t.class == nil || t.class.isUnion || t.class.names[name] == nil || b.macros[name] != nil {
			return cType{}
		}
		member := t.class.names[name]
		if member.role != variable || member.Storage == source.Reference {
			return cType{}
		}
		t = member.cType
	}
	return t
}

// reached returns the number at the end of a path, or else the path so far.
func (b *builder) reached(p path, at source.Span) (syntax.Value, error) {
	if !p.isScalar() {
		return b.partial(p, at)
	}
	n := node{op: graph.Input, kind: p.kind, at: at}
	if p.kind == fluid {
		n.kind = b.fluidKind
	}
	if text := b.program.Slice(at); p.isVague {
		n.place = p.symbol.Part(text)
	} else {
		n.place = p.symbol.Element(p.member, p.subscripts, text)
	}
	return b.value(n)
}

func (b *builder) partial(p path, at source.Span) (syntax.Value, error) {
	return b.value(node{op: partialOp, at: at, path: &p})
}

// Index implements syntax.Builder.
func (b *builder) Index(base syntax.Value, subscripts []syntax.Value, at source.Span) (syntax.Value, error) {
	if len(subscripts) != 1 {
		return syntax.Value{}, source.ErrSyntax
	}
	subscript, isLiteral, err := b.subscript(subscripts[0])
	if err != nil {
		return syntax.Value{}, err
	}
	return b.subscripted(base, subscript, isLiteral, at)
}

func (b *builder) subscripted(base syntax.Value, subscript string, isLiteral bool, at source.Span) (syntax.Value, error) {
	if b.nodes[base.ID].op != partialOp {
		return syntax.Value{}, source.ErrSyntax
	}
	p := *b.nodes[base.ID].path
	if p.depth == 0 {
		return syntax.Value{}, errorAbout(p.name, "is not known to be an array of numbers")
	}
	p.extend(subscript, isLiteral)
	isAssumed := b.inFragment() && p.symbol.cType == cType{}
	if p.callable = false; !isAssumed || !b.continuesWith(at, '[') {
		p.depth--
	}
	return b.reached(p, at)
}

// continuesWith reports whether the given sign is the next after a span.
func (b *builder) continuesWith(at source.Span, sign byte) bool {
	rest := strings.TrimLeft(b.Text[at.End:], " \t")
	return rest != "" && rest[0] == sign
}

func (p *path) extend(subscript string, isLiteral bool) {
	p.subscripts, p.isVague = append(p.subscripts, subscript), p.isVague || !isLiteral
	p.symbol.HasMany = p.symbol.HasMany || isLiteral && subscript != "0" && p.member == ""
}

// subscript returns a literal in decimal. Any other subscript must be made of
// integers, which no run of floating-point assignments changes.
func (b *builder) subscript(v syntax.Value) (decimal string, isLiteral bool, err error) {
	if err := b.checkValues(v); err != nil {
		return "", false, err
	}
	n := &b.nodes[v.ID]
	if n.first == v.ID && n.kind == integer && n.place == nil {
		value, _ := strconv.ParseUint(strings.TrimRight(b.program.Slice(n.at), "uUlL"), 0, 64)
		return strconv.FormatUint(value, 10), true, nil
	}
	const longestSubscript = 200 // bounds the work on x[x[x[...]]]
	for id := n.first; id <= v.ID; id++ {
		if part := &b.nodes[id]; part.op != partialOp && part.kind != integer || v.ID-n.first > longestSubscript {
			return "", false, errors.New("a subscript is not known to be an integer")
		}
	}
	return "", false, nil
}

// element reads name(i, j).
func (b *builder) element(name string, arguments []syntax.Value, at source.Span) (syntax.Value, error) {
	mayHaveEffects := errorAbout(name+"()", "may have effects")
	p, err := b.start(name)
	if err != nil || len(arguments) == 0 {
		return syntax.Value{}, mayHaveEffects
	}
	isKnown := p.callable && p.kind != unsure && p.class == nil
	for _, argument := range arguments {
		subscript, isLiteral, err := b.subscript(argument)
		if err != nil || !isLiteral && !isKnown {
			return syntax.Value{}, mayHaveEffects
		}
		p.extend(subscript, isLiteral)
	}
	switch isUndeclared := b.assumed[p.symbol.name] == p.symbol; {
	case isUndeclared && p.member == "" && !b.inFragment() && b.isCPP:
		p.kind, p.symbol.Storage = unsure, source.Elements
	case !p.callable && !(isUndeclared && b.inFragment()):
		return syntax.Value{}, mayHaveEffects
	}
	p.depth, p.callable, p.symbol.HasMany = 0, false, true
	return b.reached(p, at)
}
