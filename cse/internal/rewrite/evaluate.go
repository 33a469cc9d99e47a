package rewrite

import (
	"slices"
	"strings"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/rewrite/source"
)

// An evaluator executes assignments on symbols.
type evaluator struct {
	program  *source.Program
	formulas *Formulas
	stored   map[*source.Place]graph.ID
	numbers  map[graph.ID]graph.ID // by their index in the program
	inputs   []input
	inputAt  map[string]int

	nodes  []graph.ID // of the current assignment's terms
	shapes []graph.Shape
}

func newEvaluator(p *source.Program, f *Formulas) *evaluator {
	f.Graph = graph.New()
	return &evaluator{
		program: p, formulas: f,
		stored: map[*source.Place]graph.ID{}, numbers: map[graph.ID]graph.ID{}, inputAt: map[string]int{},
	}
}

// assign executes an assignment, counts its operations, and returns the values of its slots.
func (e *evaluator) assign(a *source.Assignment, time int) []graph.ID {
	g := e.formulas.Graph
	e.formulas.Float32 = e.formulas.Float32 || a.Float32
	e.nodes = slices.Grow(e.nodes[:0], len(a.Terms))[:len(a.Terms)]
	e.shapes = slices.Grow(e.shapes[:0], len(a.Terms))[:len(a.Terms)]
	for i := 1; i < len(a.Terms); i++ {
		switch term := a.Terms[i]; term.Op {
		case graph.Number:
			e.nodes[i], e.shapes[i] = e.number(term.A), graph.Numeric
		case graph.Input:
			e.nodes[i], e.shapes[i] = e.read(e.program.Operands[term.A], time), graph.Plain
		case graph.Function:
		case graph.Call:
			e.nodes[i] = g.Call(e.program.Operands[a.Terms[term.A].A].Text, e.nodes[term.B])
			e.shapes[i] = e.formulas.Given.Note(g, g.Node(e.nodes[i]), graph.Plain, graph.Plain)
		default:
			n := e.operation(term)
			written := n
			if term.Op == graph.Pow && e.shapes[term.B] != graph.Numeric { // x^n is a call, whatever n holds
				written.B = 0
			}
			e.nodes[i], e.shapes[i] = g.Apply(n), e.formulas.Given.Note(g, written, e.shapes[term.A], e.shapes[term.B])
		}
	}
	values := make([]graph.ID, len(a.Slots))
	for i, slot := range a.Slots {
		values[i] = g.AsNumber(e.nodes[slot.Term])
	}
	if e.stored[a.Target] = values[0]; a.Gathers {
		delete(e.stored, a.Target)
	}
	return values
}

// operation returns a term's node. C mixes truth values and numbers, and the graph does not.
func (e *evaluator) operation(term source.Term) graph.Node {
	g := e.formulas.Graph
	operands := [...]graph.ID{term.A, term.B, term.C}
	isLogic := term.Op == graph.And || term.Op == graph.Or || term.Op == graph.Not
	for i, operand := range operands[:term.Op.Arity()] {
		if isLogic || term.Op == graph.Select && i == 0 {
			operands[i] = g.AsCondition(e.nodes[operand])
		} else {
			operands[i] = g.AsNumber(e.nodes[operand])
		}
	}
	return graph.Node{Op: term.Op, A: operands[0], B: operands[1], C: operands[2]}
}

func (e *evaluator) number(index graph.ID) graph.ID {
	if e.numbers[index] == 0 {
		value := e.program.Numbers[index]
		e.numbers[index] = e.formulas.Graph.Number(value.Exact, value.IsFloat)
	}
	return e.numbers[index]
}

func (e *evaluator) read(operand *source.Operand, time int) graph.ID {
	if place := operand.Place(); place != nil && e.stored[place] != 0 {
		return e.stored[place]
	}
	i, known := e.inputAt[operand.Text]
	if !known {
		i = len(e.inputs)
		e.inputAt[operand.Text] = i
		e.inputs = append(e.inputs, input{Operand: operand, id: e.formulas.Graph.Input(withoutSpaces(operand.Text))})
	}
	e.inputs[i].lastRead = time
	return e.inputs[i].id
}

// forget makes every place an input again.
func (e *evaluator) forget() { e.stored = map[*source.Place]graph.ID{} }

func withoutSpaces(code string) string { return strings.Join(strings.Fields(code), "") }
