package formula

import (
	"context"
	"fmt"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/syntax"
)

// A Composer builds what SymPy's text would, for a caller that has no text.
type Composer struct{ builder builder }

// NewComposer returns one that adds its nodes to g.
func NewComposer(g *graph.Graph) *Composer {
	return &Composer{newBuilder(context.Background(), SymPy(), nil, g)}
}

// Apply returns an operation on one operand, with 0 as the other, or on two.
func (c *Composer) Apply(op graph.Op, x, y graph.ID) graph.ID {
	return c.builder.apply(op, syntax.Value{ID: x}, syntax.Value{ID: y}).ID
}

// Call returns a call of a function, known or not.
func (c *Composer) Call(name string, arguments []graph.ID) (graph.ID, error) {
	f, values := c.builder.function(name), make([]syntax.Value, len(arguments))
	for i, id := range arguments {
		values[i].ID = id
	}
	value, err := c.builder.call(name, &f, values)
	return value.ID, err
}

// Constant returns a named constant. Here E and I can only be the numbers.
func (c *Composer) Constant(name string) (graph.ID, error) {
	if define, isLetter := map[string]constant{"E": eulersNumber, "I": imaginaryUnit}[name]; isLetter {
		return define(c.builder.g, name)
	}
	id, err := c.builder.constant(name)
	if id == 0 && err == nil {
		err = fmt.Errorf("%s is not a constant that is known", name)
	}
	return id, err
}

// Expand works out the derivatives that calls of diff have left in some formulas,
// whose graph is a clone of the composer's.
func (c *Composer) Expand(f *Formulas, solve Solver) error {
	b := c.builder
	b.g = f.Graph
	return b.expand(f, "", solve)
}
