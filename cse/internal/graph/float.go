package graph

import (
	"math"

	"github.com/zeebo/xxh3"
)

// Evaluate computes the given nodes, which come from Needed, into values, which
// is indexed by ID and already holds the inputs. A condition is 1 or 0, and an
// unknown function is some smooth function that depends on its name.
func (g *Graph) Evaluate(needed []ID, values []float64) { g.evaluate(needed, values, false) }

// EvaluateSingle is like Evaluate, but rounds every value to 32 bits.
func (g *Graph) EvaluateSingle(needed []ID, values []float64) { g.evaluate(needed, values, true) }

func (g *Graph) evaluate(needed []ID, values []float64, single bool) {
	for _, id := range needed {
		switch n := g.nodes[id]; n.Op {
		case Input:
		case Number:
			values[id] = g.numbers[n.A].Float
		case Function:
			values[id] = StandIn(g.Name(id))
		default:
			values[id] = n.Op.Float(values[n.A], values[n.B], values[n.C])
		}
		if single {
			values[id] = float64(float32(values[id]))
		}
	}
}

// StandIn returns the value of a Function: a number from 0 to 1 that tells it from others.
func StandIn(name string) float64 { return float64(HashName(name)>>11) / (1 << 53) }

// HashName returns a hash that is the same in every run.
func HashName(name string) uint64 { return xxh3.HashString(name) }

// Float returns the result of an operation in double precision.
func (op Op) Float(a, b, c float64) float64 {
	switch op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case Div:
		return a / b
	case Neg:
		return -a
	case Pi:
		return math.Pi
	case NaN:
		return math.NaN()
	case Pow:
		return math.Pow(a, b)
	case Atan2:
		return math.Atan2(a, b)
	case Hypot:
		return math.Hypot(a, b)
	case Min:
		return min(a, b)
	case Max:
		return max(a, b)
	case Mod:
		return flooredMod(a, b)
	case NoArguments:
		return 0
	case Argument:
		return a + float64(0.618*b) // weighted, so that the order of arguments matters
	case Call:
		return 1.5 + math.Sin(float64(6*a)+b)
	case Select:
		if a != 0 {
			return b
		}
		return c
	}
	if !op.IsCondition() {
		return unaryFunctions[op](a)
	}
	if op.holds(a, b) {
		return 1
	}
	return 0
}

func (op Op) holds(a, b float64) bool {
	switch op {
	case Less:
		return a < b
	case LessEqual:
		return a <= b
	case Equal:
		return a == b
	case NotEqual:
		return a != b
	case And:
		return a != 0 && b != 0
	case Or:
		return a != 0 || b != 0
	case Not:
		return a == 0
	}
	return op == True
}

var unaryFunctions = [OpCount]func(float64) float64{
	Sqrt: math.Sqrt, Cbrt: math.Cbrt, Exp: math.Exp, Expm1: math.Expm1,
	Log: math.Log, Log1p: math.Log1p, Log2: log2, Log10: math.Log10,
	Sin: math.Sin, Cos: math.Cos, Tan: math.Tan, Asin: asin, Acos: acos, Atan: math.Atan,
	Sinh: math.Sinh, Cosh: math.Cosh, Tanh: math.Tanh, Asinh: math.Asinh, Acosh: math.Acosh, Atanh: math.Atanh,
	Erf: math.Erf, Erfc: math.Erfc, Gamma: math.Gamma, LogGamma: logGamma,
	Abs: math.Abs, Sign: sign, Floor: math.Floor, Ceil: math.Ceil,
}

// The library's own forms of these three lose digits near 1.

func asin(x float64) float64 { return math.Atan2(x, math.Sqrt((1-x)*(1+x))) }
func acos(x float64) float64 { return math.Atan2(math.Sqrt((1-x)*(1+x)), x) }

func log2(x float64) float64 {
	if x > 1 && x < 2 {
		return math.Log(x) / math.Ln2
	}
	return math.Log2(x)
}

func logGamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}

func sign(x float64) float64 {
	if x == 0 || math.IsNaN(x) {
		return x
	}
	return math.Copysign(1, x)
}

func flooredMod(a, b float64) float64 {
	rest := math.Mod(a, b)
	if rest != 0 && (rest < 0) != (b < 0) {
		rest += b
	}
	return rest
}
