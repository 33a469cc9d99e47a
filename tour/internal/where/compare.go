package where

import (
	"cmp"

	"github.com/expr-lang/expr/ast"

	"example.com/hapax/tour/internal/axis"
	"example.com/hapax/tour/internal/exact"
)

// equal compiles a test by the identity of the axes' values: names by their
// text, and numbers by their size.
func (c *Condition) equal(node ast.Node, a, b term) func() bool {
	if a.named == nil {
		a, b = b, a
	}
	switch {
	case a.named != nil && a.text != nil && b.text != nil:
		if b.named == nil && b.number != nil {
			return func() bool { return c.isName(a, b) }
		}
	case a.number != nil && b.number != nil:
		return func() bool { return a.number().Cmp(b.number()) == 0 }
	case a.truth != nil && b.truth != nil:
		return func() bool { return a.truth() == b.truth() }
	case a.text == nil || b.text == nil:
		c.refuse(node, "the two sides are of different kinds")
	}
	return func() bool { return a.text() == b.text() }
}

// isName compares a name with a number. If the number is another spelling of
// the name, and no name itself, there is no telling whether it was meant.
func (c *Condition) isName(name, number term) bool {
	text, other := name.text(), number.text()
	if n, _, ok := exact.Parse(text); text != other && ok && n.Cmp(number.number()) == 0 {
		if _, found := name.named.Find(other); !found {
			c.fail("the values of %s are names, and it has %s but no %s; write %[2]s, or number(%[1]s) to compare numbers", name.named.Name, text, other)
		}
	}
	return text == other
}

// compare compiles the sign of a - b. It fails for names that are in one order
// as numbers and another as versions, as 3.9 and 3.10 are.
func (c *Condition) compare(a, b term) func() int {
	named := cmp.Or(a.named, b.named)
	if named == nil || a.text == nil || b.text == nil {
		return func() int { return a.number().Cmp(b.number()) }
	}
	return func() int {
		order := a.number().Cmp(b.number())
		if asVersions, ok := axis.CompareVersions(a.text(), b.text()); ok && asVersions != order {
			c.fail("%s and %s are in one order as numbers and in another as versions; list the values, as in %s in [A, B], or write number(%[3]s)", a.text(), b.text(), named.Name)
		}
		return order
	}
}
