package source

import (
	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/syntax"
)

// NewParser returns a parser whose errors are cheap, as most only become notes.
func NewParser(text []byte, dialect *syntax.Dialect, builder syntax.Builder) *syntax.Parser {
	parser := syntax.NewParser("", text, dialect, builder)
	parser.Quiet = true
	return parser
}

// Parse reads the expression that fills a span.
func Parse(parser *syntax.Parser, at Span) (syntax.Value, error) {
	value, err := parser.Expression(int(at.Start), int(at.End))
	if err == nil && value.End != at.End {
		err = Syntax
	}
	return value, err
}

// Functions returns the operations that one column of their table spells as plain calls.
func Functions(column func(graph.Spellings) string) map[string]graph.Op {
	functions := map[string]graph.Op{}
	for op := range graph.OpCount {
		name := column(op.Row().Names)
		if name != "" && IsName(name) && (op.IsFunction() || op == graph.Pow) {
			functions[name] = op
		}
	}
	return functions
}

// Operation returns a node that is ready for Graph.Apply. C mixes truth values and numbers, and the graph does not.
func Operation(g *graph.Graph, op graph.Op, operands []graph.ID) graph.Node {
	var typed [3]graph.ID
	isLogic := op == graph.And || op == graph.Or || op == graph.Not
	for i, operand := range operands {
		if isLogic || op == graph.Select && i == 0 {
			typed[i] = g.AsCondition(operand)
		} else {
			typed[i] = g.AsNumber(operand)
		}
	}
	return graph.Node{Op: op, A: typed[0], B: typed[1], C: typed[2]}
}
