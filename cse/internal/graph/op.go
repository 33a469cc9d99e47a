package graph

// An Op is the operation of a node.
type Op uint8

// The operations. Each has a row in the table of operations.go.
const (
	None     Op = iota // the operation of ID 0, which stands for no node
	Input              // a named value; see Graph.Name
	Function           // the name of an unknown function; see Graph.Name
	Number             // see Graph.Value
	Pi
	Infinity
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
	Digamma
	Trigamma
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
	Min // as C's fmin, it skips a NaN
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

// A Row says all that is known of one operation.
type Row struct {
	Name     string // for messages; of a function, as SymPy prints it
	Arity    int
	Traits   Traits
	Symmetry Symmetry
	Domain   Domain

	// Value computes it in double precision, with C's results at poles, at zeros
	// and outside the domain. A condition is 1 or 0.
	Value func(a, b, c float64) float64
	// Derivative has the partial derivative by each operand: see Graph.Partial.
	Derivative partials
	Cost       Cost

	// Names are what each language calls it. Operators such as + belong to a
	// language's grammar, and so to the tables of the parser and the printer.
	Names Spellings
	// Helpers are for the targets that lack the function, or whose own differs
	// from C's. Each is the body of a function of a and b. In it, @real is the
	// floating type, and in C, @fmod is that function for the floating type.
	Helpers Spellings
	// makeHelpers stands in for helpers that would take time to spell at every start-up.
	makeHelpers func() Spellings
}

// Spellings has a text for each language, which is empty if there is none.
type Spellings struct {
	// The algebra systems may have several names, with spaces between them.
	SymPy, Mathematica, Maple string
	// A target has one name, or an expression in $1. With neither a name nor a
	// helper, Rust and Fortran call C's library, and NumPy calls Python's.
	C, Go, Rust, Fortran, Python, NumPy, Matlab string
}

// Traits are a set of facts about an operation.
type Traits uint8

const (
	function  Traits = 1 << iota // it is written as a call in most languages
	condition                    // its value is true or false
	traps                        // some operands raise a floating-point exception
	decisive                     // it jumps, or has a branch point or a branch cut
	step                         // it is constant between its jumps
	variadic                     // formulas may give it any number of operands
)

// A Symmetry is a change of the operands that keeps every bit of the value, or all but the sign.
type Symmetry uint8

// The symmetries.
const (
	Asymmetric  Symmetry = iota
	Odd                  // f(-a) = -f(a)
	Even                 // f(-a) = f(a)
	Commutative          // f(a, b) = f(b, a)
)

// A Domain is the closed interval outside which a function of one operand is
// NaN. The zero value stands for all numbers.
type Domain struct{ Low, High float64 }

// IsBounded reports whether the domain leaves out some numbers.
func (d Domain) IsBounded() bool { return d != Domain{} }

// Row returns the operation's row of the table, which must not be changed.
func (op Op) Row() *Row { return &operations[op] }

// Helpers returns those of the operation's row.
func (op Op) Helpers() Spellings {
	if spell := operations[op].makeHelpers; spell != nil {
		return spell()
	}
	return operations[op].Helpers
}

// Arity returns how many of a node's A, B and C are operands.
func (op Op) Arity() int { return int(arities[op]) }

// These repeat two columns of the table compactly, since every pass reads them.
var (
	arities [256]uint8
	traits  [256]Traits
)

// IsCondition reports whether the value is true or false, not a number.
func (op Op) IsCondition() bool { return op.has(condition) }

// IsFunction reports whether op is one of the known functions. Pow is an operator.
func (op Op) IsFunction() bool { return op.has(function) }

// CanTrap reports whether some operands raise a floating-point exception.
func (op Op) CanTrap() bool { return op.has(traps) }

// IsDecisive reports whether the last digit of an operand, or the sign of a zero,
// can change the value by much more than a digit. An unknown function's might.
func (op Op) IsDecisive() bool { return op.has(decisive | condition) }

// IsStep reports whether op is constant between its jumps.
func (op Op) IsStep() bool { return op.has(step) }

// IsVariadic reports whether formulas may apply op to any number of operands, from the left.
func (op Op) IsVariadic() bool { return op.has(variadic) }

func (op Op) has(trait Traits) bool { return traits[op]&trait != 0 }

func (op Op) commutes() bool { return operations[op].Symmetry == Commutative }

// String returns the name that SymPy gives a function, or else a name for messages.
func (op Op) String() string { return operations[op].Name }
