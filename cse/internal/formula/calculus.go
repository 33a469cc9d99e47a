package formula

import (
	"fmt"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/syntax"
)

// These are the operators of vector calculus, in Cartesian coordinates. Each takes a
// formula or a list, and then the list of the coordinates.

func inCoordinates(build func(b *builder, value syntax.Value, coordinates []syntax.Value) (syntax.Value, error)) function {
	return ofLists(2, 2, func(b *builder, x []syntax.Value) (syntax.Value, error) {
		coordinates, err := b.vector(x[1])
		if err != nil {
			return x[0], err
		}
		return build(b, x[0], coordinates)
	})
}

// gradient gives each entry a further dimension for each order. Of order 2 it is the Hessian.
func gradient(order int64) function {
	return inCoordinates(func(b *builder, value syntax.Value, coordinates []syntax.Value) (syntax.Value, error) {
		return b.markGradient(value, coordinates, order)
	})
}

// jacobian is the gradient of a vector, which may be written as a column.
func jacobian() function {
	return inCoordinates(func(b *builder, value syntax.Value, coordinates []syntax.Value) (syntax.Value, error) {
		entries, err := b.vector(value)
		if err == nil {
			value, err = b.List(entries, value.Span)
		}
		if err != nil {
			return value, err
		}
		return b.markGradient(value, coordinates, 1)
	})
}

func divergence() function {
	return inCoordinates(func(b *builder, value syntax.Value, coordinates []syntax.Value) (syntax.Value, error) {
		entries, err := b.vector(value)
		if err != nil || len(entries) != len(coordinates) {
			return value, fmt.Errorf("expected a list with one entry for each of the %d coordinates", len(coordinates))
		}
		return b.sumOfDerivatives(coordinates, func(i int) graph.ID { return b.g.AsNumber(entries[i].ID) }), nil
	})
}

func laplacian() function {
	return inCoordinates(func(b *builder, value syntax.Value, coordinates []syntax.Value) (syntax.Value, error) {
		return b.mapped(value, 0, func(entry syntax.Value) (syntax.Value, error) {
			return b.sumOfDerivatives(coordinates, func(i int) graph.ID {
				return b.mark(derivativeMark, b.g.AsNumber(entry.ID), coordinates[i].ID)
			}), nil
		})
	})
}

func (b *builder) sumOfDerivatives(coordinates []syntax.Value, term func(i int) graph.ID) syntax.Value {
	terms := make([]graph.ID, len(coordinates))
	for i, coordinate := range coordinates {
		terms[i] = b.mark(derivativeMark, term(i), coordinate.ID)
	}
	return syntax.Value{ID: joined(b.g, graph.Add, terms)}
}
