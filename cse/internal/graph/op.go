package graph

// An Op is the operation of a node.
type Op uint8

// The operations, grouped by their number of operands.
const (
	None     Op = iota // the operation of ID 0, which stands for no node
	Input              // a named value; see Graph.Name
	Function           // the name of an unknown function; see Graph.Name
	Number             // see Graph.Value
	Pi
	NaN // the value of a conditional none of whose conditions holds
	True
	False
	NoArguments // the end of a list of arguments

	Neg
	Not
	Sqrt
	Cbrt // the real root, also of a negative number
	Exp
	Expm1
	Log
	Log1p
	Log2
	Log10
	Sin
	Cos
	Tan
	Asin
	Acos
	Atan
	Sinh
	Cosh
	Tanh
	Asinh
	Acosh
	Atanh
	Erf
	Erfc
	Gamma
	LogGamma
	Abs
	Sign
	Floor
	Ceil

	Add
	Sub
	Mul
	Div
	Pow
	Atan2
	Hypot
	Min
	Max
	Mod // has the sign of the divisor
	Less
	LessEqual
	Greater      // never stored: Apply turns it into Less
	GreaterEqual // never stored: Apply turns it into LessEqual
	Equal
	NotEqual
	And      // B is evaluated only if A holds
	Or       // B is evaluated only if A fails
	Call     // a pure unknown function: A is its Function, B its arguments
	Argument // a list: A is the first argument, B the rest

	Select // B if A holds, else C; only the one chosen is evaluated

	// OpCount is the length of a table indexed by Op.
	OpCount
)

// Arity returns how many of a node's A, B and C are operands.
func (op Op) Arity() int {
	switch {
	case op < Neg:
		return 0
	case op < Add:
		return 1
	case op < Select:
		return 2
	}
	return 3
}

// IsCondition reports whether the value is true or false, not a number.
func (op Op) IsCondition() bool {
	return op >= Less && op <= Or || op == Not || op == True || op == False
}

// IsFunction reports whether op is one of the known functions, from Sqrt to Mod.
func (op Op) IsFunction() bool { return op >= Sqrt && op <= Ceil || op >= Atan2 && op <= Mod }

// CanTrap reports whether some language raises an error for some operands.
func (op Op) CanTrap() bool {
	return op == Div || op == Pow || op == Call || op.IsFunction() && op != Abs && op != Sign && op != Min && op != Max
}

// commutes reports whether swapping the operands leaves every bit of the value.
// Min and Max do not qualify: with a NaN or two zeros, the order matters.
func (op Op) commutes() bool { return op == Add || op == Mul || op == Equal || op == NotEqual }

// String returns the name that SymPy gives a function, or else a name for messages.
func (op Op) String() string { return opNames[op] }

var opNames = [OpCount]string{
	None: "none", Input: "input", Function: "function", Number: "number", Pi: "pi", NaN: "nan",
	True: "True", False: "False", NoArguments: "no arguments", Neg: "neg", Not: "Not",
	Sqrt: "sqrt", Cbrt: "Cbrt", Exp: "exp", Expm1: "expm1", Log: "log", Log1p: "log1p", Log2: "log2", Log10: "log10",
	Sin: "sin", Cos: "cos", Tan: "tan", Asin: "asin", Acos: "acos", Atan: "atan",
	Sinh: "sinh", Cosh: "cosh", Tanh: "tanh", Asinh: "asinh", Acosh: "acosh", Atanh: "atanh",
	Erf: "erf", Erfc: "erfc", Gamma: "gamma", LogGamma: "loggamma",
	Abs: "Abs", Sign: "sign", Floor: "floor", Ceil: "ceiling",
	Add: "add", Sub: "sub", Mul: "mul", Div: "div", Pow: "Pow",
	Atan2: "atan2", Hypot: "hypot", Min: "Min", Max: "Max", Mod: "Mod",
	Less: "Lt", LessEqual: "Le", Greater: "Gt", GreaterEqual: "Ge", Equal: "Eq", NotEqual: "Ne",
	And: "And", Or: "Or", Call: "call", Argument: "argument", Select: "Piecewise",
}
