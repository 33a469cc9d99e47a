package cfamily

import (
	"strings"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite/source"
	"example.com/hapax/cse/internal/syntax"
)

// Generators let a caller leave out any array, and test for that at each element:
//
//	a0 = arg[0] ? arg[0][3] : 0;
//	if (res[0] != 0) res[0][1] = a0;
//
// Neither ends a basic block. The first is an operand that keeps its text. The
// second stays where it is, and only the name that it stores may change.

// isOptionalLoad reports whether the operands of ?: are p, an element of p, and 0.
func (b *builder) isOptionalLoad(operands []syntax.Value) bool {
	pointer, element, zero := &b.nodes[operands[0].ID], &b.nodes[operands[1].ID], &b.nodes[operands[2].ID]
	return pointer.op == partialOp && pointer.path.pointers > 0 && !pointer.path.callable &&
		element.op == graph.Input && element.kind.isFloating() && !element.place.MayAlias && isElementOf(element.place, b.slice(pointer.at)) &&
		zero.op == graph.Number && b.slice(zero.at) == "0"
}

func isElementOf(place *source.Place, array string) bool {
	subscript, isPart := strings.CutPrefix(place.Text, array)
	return isPart && strings.HasPrefix(subscript, "[") && strings.Count(subscript, "[") == 1
}

// conditionalStore reads if (test) element = name; and reports whether the statement at start is one.
func (r *reader) conditionalStore(start int) bool {
	if r.At(start+1) != "(" || r.scope.kind == headScope || !r.runsStatements() || !r.Is(start-1, endsHead) {
		return false
	}
	first := r.Next(start + 1) // of the target
	end := r.Find(first, len(r.List), endsHead)
	operator := r.Find(first, end, assigns)
	isStore := r.At(operator-1) == "]" && r.At(end) == ";" && r.At(end+1) != "else" && r.Kind(end+1) != source.Directive
	if !isStore || !r.isNameOrNumber(operator+1, end) {
		return false
	}
	promised, isPlain := r.isPlainTest(start+2, first-1)
	if !isPlain {
		return false
	}
	b := r.formulas
	root, err := b.parse(first, first, end)
	if err != nil || b.nodes[root].op != assignmentOp {
		return false
	}
	target, value := b.nodes[b.nodes[root].a], b.nodes[root].b
	if target.place == nil || !target.kind.isFloating() || b.nodes[value].kind != target.kind && !b.isLiteral(b.unconverted(value)) {
		return false
	}
	b.relies.Pure = append(b.relies.Pure, promised...)
	a, err := b.lower(target.place, target.kind, value, r.Span(operator+1, end))
	if err != nil {
		return false
	}
	a.Statement, a.Store, a.Target.Variable.Needed = r.Span(start, end+1), source.Conditional, true
	a.IsOptional = r.At(operator) == "=" && r.testsOnlyArrayOf(start+2, first-1, a.Target)
	r.program.Unread = append(r.program.Unread, r.Span(start, operator+1))
	r.mention(start+1, operator)
	if !a.IsOptional {
		r.noteUses(start+1, first, nil)
	}
	r.add(a, start)
	r.at = end + 1
	return true
}

func (b *builder) unconverted(id graph.ID) graph.ID {
	if b.nodes[id].op == conversionOp {
		return b.nodes[id].a
	}
	return id
}

// isNameOrNumber reports a range of tokens that costs nothing and cannot fault: x, -1.5 or (real)1.5.
func (r *reader) isNameOrNumber(from, to int) bool {
	if to == from+1 && r.Kind(from) == source.Word {
		return true
	}
	if r.At(from) == "(" && r.Kind(from+1) == source.Word {
		from = r.Next(from)
	}
	from = r.skipWords(from, " - ")
	return to == from+1 && r.Kind(from) == source.Number
}

// isPlainTest reports whether a condition has no effects, and names no floating
// variable. It returns the undeclared names, which only a promise can vouch for.
func (r *reader) isPlainTest(from, to int) (promised []string, isPlain bool) {
	const signs source.Set = " ( ) [ ] . -> ! & | && || == != < <= > >= + - "
	isPlain = from < to
	for i := from; i < to && isPlain; i++ {
		switch name, s := r.At(i), r.scope.lookup(r.At(i)); {
		case r.Kind(i) == source.Number || r.Is(i, " NULL nullptr "):
		case r.Kind(i) != source.Word:
			isCall := name == "(" && (r.Kind(i-1) == source.Word || r.Is(i-1, " ) ] "))
			isPlain = signs.Has(name) && !isCall
		case r.Is(i-1, " . -> "):
		case r.macros[name] != nil:
			isPlain = r.macros[name].isValue
		case s != nil:
			isPlain = s.role == variable && (s.kind == integer || s.pointers > 0)
		default:
			isPlain, promised = r.promises.IsPure(name), append(promised, name)
		}
	}
	return promised, isPlain
}

// testsOnlyArrayOf reports whether a condition is p or p != 0, for the array p that holds a place.
func (r *reader) testsOnlyArrayOf(from, to int, place *source.Place) bool {
	if r.At(to-2) == "!=" && r.Is(to-1, " 0 NULL nullptr ") {
		to -= 2
	}
	return from < to && isElementOf(place, r.program.Slice(r.Span(from, to)))
}
