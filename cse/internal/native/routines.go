package native

import (
	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/native/elementary"
	"example.com/hapax/cse/internal/native/prim"
)

// routines has the definition of each function that is no primitive operation.
var routines = [graph.OpCount]*prim.Routine{
	graph.Cbrt: unary(elementary.Cbrt), graph.Exp: unary(elementary.Exp), graph.Expm1: unary(elementary.Expm1),
	graph.Log: unary(elementary.Log), graph.Log1p: unary(elementary.Log1p),
	graph.Log2: unary(elementary.Log2), graph.Log10: unary(elementary.Log10),
	graph.Sin: unary(elementary.Sin), graph.Cos: unary(elementary.Cos), graph.Tan: unary(elementary.Tan),
	graph.Asin: unary(elementary.Asin), graph.Acos: unary(elementary.Acos), graph.Atan: unary(elementary.Atan),
	graph.Sinh: unary(elementary.Sinh), graph.Cosh: unary(elementary.Cosh), graph.Tanh: unary(elementary.Tanh),
	graph.Asinh: unary(elementary.Asinh), graph.Acosh: unary(elementary.Acosh), graph.Atanh: unary(elementary.Atanh),
	graph.Erf: unary(elementary.Erf), graph.Erfc: unary(elementary.Erfc),
	graph.Gamma: unary(elementary.Gamma), graph.LogGamma: unary(elementary.LogGamma), graph.Sign: unary(elementary.Sign),
	graph.Digamma: unary(elementary.Digamma), graph.Trigamma: unary(elementary.Trigamma),
	graph.Pow: {Body: elementary.Pow}, graph.Atan2: {Body: elementary.Atan2},
	graph.Hypot: {Body: elementary.Hypot}, graph.Mod: {Body: elementary.Mod},
}

func unary(f func(*prim.Builder, prim.Value) prim.Value) *prim.Routine {
	return &prim.Routine{Body: func(b *prim.Builder, x, _ prim.Value) prim.Value { return f(b, x) }}
}
