package formula

import (
	"errors"
	"maps"
	"strings"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/syntax"
)

// sympyFunctions has Python's and NumPy's names too, which SymPy prints on request.
func sympyFunctions() map[string]function {
	f := primitives(map[string]graph.Op{
		"abs": graph.Abs, "fabs": graph.Abs, "min": graph.Min, "max": graph.Max, "minimum": graph.Min, "maximum": graph.Max,
		"ceil": graph.Ceil, "ln": graph.Log, "lgamma": graph.LogGamma, "arctan2": graph.Atan2,
		"pow": graph.Pow, "Pow": graph.Pow, "Add": graph.Add, "Mul": graph.Mul,
		"Cbrt": graph.Cbrt, "math.cbrt": graph.Cbrt, "scipy.special.cbrt": graph.Cbrt, "gammaln": graph.LogGamma,
	})
	for op := range graph.OpCount {
		if op.IsFunction() && op != graph.Cbrt || op.IsCondition() && op.Arity() > 0 {
			f[op.String()] = primitive(op)
		}
	}
	addTrigonometry(f, func(arc, name string) string { return arc + name })
	addTrigonometry(f, func(arc, name string) string { return arc[:min(len(arc), 1)] + name })
	f["log"] = overloaded(primitive(graph.Log), logToBase())
	f["cbrt"], f["root"], f["real_root"] = root(3), root(2), realRoot()
	f["factorial"], f["sinc"], f["Heaviside"] = factorial(), sinc(false), step(2, 1)
	f["Piecewise"], f["ITE"] = sympyPiecewise(), ifThenElse()
	for _, module := range []string{"np.", "numpy."} {
		maps.Copy(f, map[string]function{
			module + "cbrt": primitive(graph.Cbrt), module + "power": primitive(graph.Pow), module + "mod": primitive(graph.Mod),
			module + "sinc": sinc(true), module + "where": ifThenElse(),
		})
	}
	f["scipy.special.sinc"] = sinc(true)
	f["im"] = derived(1, 1, func(g *graph.Graph, _ []graph.ID) graph.ID { return g.Integer(0) })
	f["Rational"] = overloaded(wrapper(), primitive(graph.Div))
	for _, name := range strings.Fields("re conjugate S Integer Float Matrix ImmutableMatrix ImmutableDenseMatrix MutableDenseMatrix Array array") {
		f[name] = wrapper()
	}
	refuse(f, "Derivative diff Integral integrate Sum Product Subs Limit Lambda RootOf CRootOf RootSum")
	return f
}

func mathematicaFunctions() map[string]function {
	f := primitives(map[string]graph.Op{
		"Plus": graph.Add, "Subtract": graph.Sub, "Times": graph.Mul, "Divide": graph.Div, "Rational": graph.Div, "Power": graph.Pow,
		"Minus": graph.Neg, "Sqrt": graph.Sqrt, "CubeRoot": graph.Cbrt, "Exp": graph.Exp, "Log2": graph.Log2, "Log10": graph.Log10,
		"Erf": graph.Erf, "Erfc": graph.Erfc, "LogGamma": graph.LogGamma,
		"Abs": graph.Abs, "RealAbs": graph.Abs, "Sign": graph.Sign, "RealSign": graph.Sign, "Floor": graph.Floor, "Ceiling": graph.Ceil,
		"Min": graph.Min, "Max": graph.Max, "Mod": graph.Mod, "And": graph.And, "Or": graph.Or, "Not": graph.Not,
		"Less": graph.Less, "LessEqual": graph.LessEqual, "Greater": graph.Greater, "GreaterEqual": graph.GreaterEqual,
		"Equal": graph.Equal, "Unequal": graph.NotEqual,
	})
	capital := func(word string) string { return strings.ToUpper(word[:min(len(word), 1)]) + word[min(len(word), 1):] }
	addTrigonometry(f, func(arc, name string) string { return capital(arc) + capital(name) })
	f["Log"] = overloaded(primitive(graph.Log), swapped(logToBase()))
	f["ArcTan"] = overloaded(primitive(graph.Atan), swapped(primitive(graph.Atan2)))
	f["Gamma"] = overloaded(primitive(graph.Gamma), unknown("uppergamma"))
	f["Surd"], f["Factorial"], f["Sinc"] = realRoot(), factorial(), sinc(false)
	f["UnitStep"], f["HeavisideTheta"] = step(1, 2), step(1, 1)
	f["Piecewise"], f["If"], f["Which"] = mathematicaPiecewise(), ifThenElse(), alternating(graph.NaN)
	f["Inequality"] = inequality()
	f["Boole"] = derived(1, 1, func(_ *graph.Graph, x []graph.ID) graph.ID { return x[0] })
	f["List"] = function{most: many, takesLists: true, build: func(b *builder, x []syntax.Value) (syntax.Value, error) {
		return b.List(x, syntax.Span{})
	}}
	f["Subscript"] = function{least: 2, most: many, build: func(b *builder, x []syntax.Value) (syntax.Value, error) {
		return b.Index(x[0], x[1:], syntax.Span{})
	}}
	refuse(f, "D Dt Derivative Integrate Sum Product Limit Function Root RootSum Complex")
	return f
}

func mapleFunctions() map[string]function {
	f := primitives(map[string]graph.Op{
		"sqrt": graph.Sqrt, "exp": graph.Exp, "ln": graph.Log, "log": graph.Log, "log2": graph.Log2, "log10": graph.Log10,
		"erf": graph.Erf, "erfc": graph.Erfc, "lnGAMMA": graph.LogGamma,
		"signum": graph.Sign, "csgn": graph.Sign, "floor": graph.Floor, "ceil": graph.Ceil,
		"min": graph.Min, "max": graph.Max, "And": graph.And, "Or": graph.Or, "Not": graph.Not,
	})
	addTrigonometry(f, func(arc, name string) string { return arc + name })
	f["arctan"] = overloaded(primitive(graph.Atan), primitive(graph.Atan2))
	// Maple's arccot has values from 0 to pi, and so no jump at zero.
	f["arccot"] = derived(1, 1, func(g *graph.Graph, x []graph.ID) graph.ID { return g.Binary(graph.Atan2, g.Integer(1), x[0]) })
	f["GAMMA"] = overloaded(primitive(graph.Gamma), unknown("uppergamma"))
	f["abs"] = overloaded(primitive(graph.Abs), mapleAbsDerivative())
	f["root"], f["surd"], f["factorial"], f["Heaviside"] = root(2), realRoot(), factorial(), step(1, 1)
	f["piecewise"] = alternating(graph.Number)
	f["Matrix"], f["Vector"], f["matrix"], f["vector"] = sizedMatrix(), sizedMatrix(), sizedMatrix(), sizedMatrix()
	refuse(f, "diff Diff D int Int sum Sum product Product limit Limit eval RootOf")
	return f
}

// mapleAbsDerivative is abs(1, x), which diff makes of abs(x).
func mapleAbsDerivative() function {
	return function{least: 2, most: 2, build: func(b *builder, x []syntax.Value) (syntax.Value, error) {
		if x[0].ID != b.g.Integer(1) {
			return syntax.Value{}, errors.New("only the first derivative of abs is supported")
		}
		return b.apply(graph.Sign, x[1], syntax.Value{}), nil
	}}
}

// sizedMatrix is Maple's Matrix(2, 2, [[a, b], [c, d]]), whose sizes are optional.
func sizedMatrix() function {
	return function{least: 1, most: 3, takesLists: true, build: func(_ *builder, x []syntax.Value) (syntax.Value, error) {
		if entries := x[len(x)-1]; isList(entries) {
			return entries, nil
		}
		return syntax.Value{}, errors.New("give the entries of a matrix as a list of rows")
	}}
}
