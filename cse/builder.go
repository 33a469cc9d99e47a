package cse

import (
	"cmp"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"

	"example.com/hapax/cse/internal/emit"
	"example.com/hapax/cse/internal/formula"
	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/internal/base/diag"
)

// A Builder makes a [Program] in code. Equal expressions are shared as they are
// made. It keeps the first error for [Builder.Program] to return, so that
// expressions can be chained. One goroutine at a time may use it.
type Builder struct {
	graph      *graph.Graph
	composer   *formula.Composer
	inputs     map[string]bool
	results    []string
	roots      []graph.ID
	isResult   map[string]bool
	conditions map[string]graph.Op // as in formula.Formulas
	err        error
}

// An Expr is a real number or a condition, in the [Builder] that made it. Used as
// a number, a condition is 1 or 0. Used as a condition, a number holds unless it is 0.
type Expr struct {
	builder *Builder
	id      graph.ID
}

// NewBuilder returns a builder with no inputs and no results.
func NewBuilder() *Builder {
	g := graph.New()
	return &Builder{
		graph: g, composer: formula.NewComposer(g),
		inputs: map[string]bool{}, isResult: map[string]bool{}, conditions: map[string]graph.Op{},
	}
}

// Input returns the input of a name such as x, θ1 or M[0,1].
func (b *Builder) Input(name string) Expr {
	if !b.inputs[name] {
		b.checkName(name)
		b.inputs[name] = true
	}
	return Expr{b, b.graph.Input(name)}
}

// FreshName returns a name for an input that the builder does not have yet, as
// like the given text as may be: theta_1 for \theta_{1}.
func (b *Builder) FreshName(text string) string {
	name := text
	if !formulaName().MatchString(name) {
		name = emit.Identifier(text)
	}
	for stem, n := formula.FlatName(name), len(b.inputs); b.inputs[name] || formula.IsKeyword(name); n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	return name
}

// Int returns a whole number. Arithmetic on whole numbers and fractions is exact.
func (b *Builder) Int(n int64) Expr { return Expr{b, b.graph.Integer(n)} }

// Fraction returns a number that stays exact until it is printed.
func (b *Builder) Fraction(numerator, denominator int64) Expr {
	return b.Int(numerator).Div(b.Int(denominator))
}

// Rat returns an exact number of any size.
func (b *Builder) Rat(x *big.Rat) Expr { return Expr{b, b.graph.Number(new(big.Rat).Set(x), false)} }

// Float returns a floating-point number, as a literal in formula text would.
func (b *Builder) Float(x float64) Expr {
	switch {
	case math.IsNaN(x):
		return Expr{b, b.graph.Constant(graph.NaN)}
	case math.Signbit(x):
		return b.Float(-x).Neg()
	case math.IsInf(x, 1):
		return Expr{b, b.graph.Constant(graph.Infinity)}
	}
	decimal, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'e', -1, 64))
	return Expr{b, b.graph.Number(decimal, true)}
}

// Pi returns π.
func (b *Builder) Pi() Expr { return Expr{b, b.graph.Constant(graph.Pi)} }

// Constant returns a constant by its name in formula text, such as "EulerGamma" or "True".
// "E" is Euler's number.
func (b *Builder) Constant(name string) Expr {
	id, err := b.composer.Constant(name)
	if err != nil {
		return b.fail("%v", err)
	}
	return Expr{b, id}
}

// Call returns a call of a function by its name in formula text, such as "sin" or
// "Max". Any other name is an unknown function with no effects.
func (b *Builder) Call(name string, arguments ...Expr) Expr {
	b.checkName(name)
	ids := make([]graph.ID, len(arguments))
	for i, argument := range arguments {
		ids[i] = b.own(argument)
	}
	id, err := b.composer.Call(name, ids)
	if err != nil {
		return b.fail("%v", err)
	}
	return Expr{b, id}
}

// If returns then where the condition holds, and otherwise elsewhere. Only the
// one that is chosen need be defined.
func (b *Builder) If(condition, then, otherwise Expr) Expr {
	g := b.graph
	return Expr{b, g.Select(g.AsCondition(b.own(condition)), g.AsNumber(b.own(then)), g.AsNumber(b.own(otherwise)))}
}

// Result adds a result, after those that the builder has.
func (b *Builder) Result(name string, value Expr) {
	if b.checkName(name); b.isResult[name] {
		b.fail("%s is a result already", name)
	}
	id := b.own(value)
	if op := b.graph.Op(id); op.IsCondition() {
		b.conditions[name] = op
	}
	b.results, b.roots, b.isResult[name] = append(b.results, name), append(b.roots, b.graph.AsNumber(id)), true
}

// Program returns the results so far as a program, or else the first error.
func (b *Builder) Program() (*Program, error) {
	if b.err != nil {
		return nil, b.err
	}
	if len(b.roots) == 0 {
		return nil, diag.Errorf("the program has no results")
	}
	formulas := formula.Formulas{
		Graph: b.graph.Clone(), Names: slices.Clone(b.results), Roots: slices.Clone(b.roots),
		Inputs: slices.Collect(maps.Keys(b.inputs)), Given: b.graph.Count(b.roots), Conditions: maps.Clone(b.conditions),
	}
	if err := b.composer.Expand(&formulas, solveInFormula); err != nil {
		return nil, err
	}
	return newProgram(&parsedInput{Formulas: formulas}), nil
}

// fail notes an error, and returns something to go on with.
func (b *Builder) fail(format string, args ...any) Expr {
	b.err = cmp.Or(b.err, error(diag.Errorf(format, args...)))
	return b.Float(math.NaN())
}

func (b *Builder) checkName(name string) {
	if !formulaName().MatchString(name) || formula.IsKeyword(name) {
		b.fail("%q cannot be a name in formula text", name)
	}
}

func (b *Builder) own(x Expr) graph.ID {
	if x.builder != b {
		return b.fail("an expression is empty, or comes from another builder").id
	}
	return x.id
}

func (x Expr) unary(op graph.Op) Expr { return Expr{x.builder, x.builder.composer.Apply(op, x.id, 0)} }

func (x Expr) binary(op graph.Op, y Expr) Expr {
	return Expr{x.builder, x.builder.composer.Apply(op, x.id, x.builder.own(y))}
}

// Neg returns -x.
func (x Expr) Neg() Expr { return x.unary(graph.Neg) }

// Not returns the condition that x fails.
func (x Expr) Not() Expr { return x.unary(graph.Not) }

// Add returns x + y.
func (x Expr) Add(y Expr) Expr { return x.binary(graph.Add, y) }

// Sub returns x - y.
func (x Expr) Sub(y Expr) Expr { return x.binary(graph.Sub, y) }

// Mul returns x * y.
func (x Expr) Mul(y Expr) Expr { return x.binary(graph.Mul, y) }

// Div returns x / y.
func (x Expr) Div(y Expr) Expr { return x.binary(graph.Div, y) }

// Pow returns x to the power y.
func (x Expr) Pow(y Expr) Expr { return x.binary(graph.Pow, y) }

// Diff returns the derivative of x by an input, as diff does in formula text.
func (x Expr) Diff(by Expr) Expr { return x.builder.Call("diff", x, by) }

// Less returns the condition x < y.
func (x Expr) Less(y Expr) Expr { return x.binary(graph.Less, y) }

// LessEqual returns the condition x <= y.
func (x Expr) LessEqual(y Expr) Expr { return x.binary(graph.LessEqual, y) }

// Greater returns the condition x > y.
func (x Expr) Greater(y Expr) Expr { return x.binary(graph.Greater, y) }

// GreaterEqual returns the condition x >= y.
func (x Expr) GreaterEqual(y Expr) Expr { return x.binary(graph.GreaterEqual, y) }

// Equal returns the condition x == y.
func (x Expr) Equal(y Expr) Expr { return x.binary(graph.Equal, y) }

// NotEqual returns the condition x != y.
func (x Expr) NotEqual(y Expr) Expr { return x.binary(graph.NotEqual, y) }

// And returns the condition that both hold. Where x fails, y need not be defined.
func (x Expr) And(y Expr) Expr { return x.binary(graph.And, y) }

// Or returns the condition that either holds. Where x holds, y need not be defined.
func (x Expr) Or(y Expr) Expr { return x.binary(graph.Or, y) }
