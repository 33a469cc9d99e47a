package formula

import (
	"errors"
	"regexp"
	"slices"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/syntax"
	"example.com/hapax/internal/base/diag"
)

// A solver gives its results their names within a list: Mathematica as rules,
// {x -> a}, SymPy as a dictionary, {x: a}, and Maple as equations, [x = a].

// A ruleHead is what stands on the left of a rule.
type ruleHead struct {
	key  syntax.Value
	name string // empty unless the key is an input
}

// rule builds key -> value, as a list of one item with that key.
func (b *builder) rule(key, value syntax.Value) (syntax.Value, error) {
	head := ruleHead{key: key}
	if b.isInput(key) {
		b.mentioned[key.ID], head.name = true, b.g.Name(key.ID)
	} else if isList(key) || b.g.Op(key.ID) != graph.Call {
		return syntax.Value{}, errors.New("expected a new name here, for the value that follows it")
	}
	list, err := b.List([]syntax.Value{value}, value.Span)
	b.rules[list.ID] = head
	return list, err
}

func (b *builder) isRule(v syntax.Value) bool {
	_, found := b.rules[v.ID]
	return found && isList(v)
}

func (b *builder) isInput(v syntax.Value) bool { return !isList(v) && b.g.Op(v.ID) == graph.Input }

// keyed builds Maple's key = value where one side is a list, and so no comparison is meant.
func (b *builder) keyed(key, value syntax.Value, at syntax.Span) (syntax.Value, error) {
	b.comparisons[at] = chain{operands: []syntax.Value{key, value}, isEquation: true}
	list, err := b.List(nil, at)
	b.rules[list.ID] = ruleHead{} // it is no plain list
	return list, err
}

// sides takes apart an equation, which then does not count as a comparison.
func (b *builder) sides(v syntax.Value) (left, right syntax.Value, isEquation bool) {
	c := b.comparisons[v.Span]
	if !c.isEquation {
		return left, right, false
	}
	if !isList(v) {
		b.given.Calls--
	}
	return c.operands[0], c.operands[1], true
}

// withRules returns a statement's value, in which what only looks like plain lists has its own meaning.
func (b *builder) withRules(value syntax.Value) (syntax.Value, error) {
	if !isList(value) {
		return value, nil
	}
	if b.rules[value.ID].name != "" && !b.WolframTokens {
		return value, b.errorAt(value, "expected a name and %s; a title must be a comment", b.assignment())
	}
	if items := b.items(value); len(items) == 2 && b.opens(value, '(') && b.areDefinitions(items[0]) && isList(items[1]) {
		return b.withDefinitions(b.items(items[0]), items[1])
	}
	if b.areDefinitions(value) && len(b.items(value)) > 0 && b.opens(b.items(value)[0], '(') &&
		regexp.MustCompile(`^x\d+$`).MatchString(b.g.Name(b.items(b.items(value)[0])[0].ID)) {
		return value, b.errorAt(value, "these look like the temporaries of sympy.cse; give its whole output, with the results")
	}
	return value, b.mapEntries([]syntax.Value{value}, 0, b.equationsAsRules())
}

func (b *builder) opens(v syntax.Value, bracket byte) bool { return b.text[v.Start] == bracket }

// areDefinitions reports whether a value has the form [(x0, a + b), ...].
func (b *builder) areDefinitions(v syntax.Value) bool {
	return isList(v) && b.opens(v, '[') && !slices.ContainsFunc(b.items(v), func(item syntax.Value) bool {
		pair := b.items(item)
		return len(pair) != 2 || !b.opens(item, '(') || !b.isInput(pair[0]) || isList(pair[1])
	})
}

// withDefinitions returns the results of sympy.cse, with its temporaries put in.
func (b *builder) withDefinitions(definitions []syntax.Value, results syntax.Value) (syntax.Value, error) {
	s := substitution{b.g, map[graph.ID]graph.ID{}}
	for _, definition := range definitions {
		pair := b.items(definition)
		if b.mentioned[pair[0].ID] = true; !s.bind(pair[0].ID, s.apply(pair[1].ID)) {
			return results, b.errorAt(pair[0], "this temporary is used or defined earlier")
		}
	}
	b.memory.forget() // the lists that it holds are about to change
	if items := b.items(results); len(items) == 1 {
		results = items[0]
	}
	whole := []syntax.Value{results}
	err := b.mapEntries(whole, 0, func(entry syntax.Value) (syntax.Value, error) {
		if !isList(entry) {
			entry.ID = s.apply(entry.ID)
		}
		return entry, nil
	})
	return whole[0], err
}

// equationsAsRules returns what makes rules of the equations in a solution of Maple's.
// It refuses any others, unless their residuals are wanted.
func (b *builder) equationsAsRules() func(syntax.Value) (syntax.Value, error) {
	earlier := substitution{b.g, map[graph.ID]graph.ID{}} // changes whatever reads a name that a rule has given
	return func(list syntax.Value) (_ syntax.Value, err error) {
		items := b.items(list)
		if b.isRule(list) && len(items) == 0 {
			return list, b.refuseEquation(list)
		}
		if b.takesResiduals && (b.onlyResiduals || !b.isSolution(items)) {
			return list, b.checkSystem(items)
		}
		for i := 0; i < len(items) && err == nil; i++ {
			if b.isEquation(items[i]) || b.isRule(items[i]) && len(b.items(items[i])) == 0 {
				items[i], err = b.solved(items[i], earlier)
			}
		}
		return list, err
	}
}

// solved returns the rule of an equation such as x = a.
func (b *builder) solved(equation syntax.Value, earlier substitution) (syntax.Value, error) {
	left, right, isEquation := b.sides(equation)
	if !b.equationsAssign || !isEquation || !b.isInput(left) {
		return equation, b.refuseEquation(equation)
	}
	if !isList(right) && earlier.apply(right.ID) != right.ID {
		return equation, b.errorAt(right, "this reads a name that the list has just given a value; if they run in order, leave out the list's brackets, "+
			"and if they are equations, give %v", diag.Option{Field: "Residuals"})
	}
	earlier.replaced[left.ID] = b.g.Constant(graph.NaN)
	rule, err := b.rule(left, right)
	rule.Span = equation.Span
	return rule, err
}

// mapEntries changes values in place, and then the items of those that are lists.
func (b *builder) mapEntries(values []syntax.Value, depth int, change func(syntax.Value) (syntax.Value, error)) (err error) {
	for i := 0; i < len(values) && err == nil && depth <= maxDimensions; i++ {
		if values[i], err = change(values[i]); err == nil {
			err = b.mapEntries(b.items(values[i]), depth+1, change)
		}
	}
	return err
}
