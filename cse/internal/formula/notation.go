package formula

import (
	"regexp"

	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/syntax"
)

// A Notation is the way that one algebra system writes formulas.
type Notation struct {
	syntax.Dialect
	assignments []string // the signs between a name and its formula, longest first
	delaySign   string   // the one of them whose formula is worked out anew at each use
	terminators string   // each may end a statement
	modules     []string // prefixes of functions and constants that mean nothing

	constants map[string]graph.Op
	// formulas has the other named constants, each as what it stands for.
	formulas  map[string]constant
	functions func() map[string]function
	// unknownCall, if not nil, reads a call of any other name.
	unknownCall func(name string) function

	eulersNumber string   // its name, if it has one
	ambiguous    []string // names that are printed alike for a constant and for a symbol
	symbols      []string // names that the user has said are inputs

	firstIndex int64 // the subscript of a list's first entry
	// preamble, if not nil, matches the statements that only prepare a session.
	preamble func() *regexp.Regexp

	cutsTokens              bool // a line may be continued within a number or a name
	evaluatesLate           bool // an earlier formula takes on the value that a name gets later
	caretMayBeXor           bool // between conditions, ^ is "exclusive or"
	equationsAssign         bool // in a list, x = a gives x its value
	listsVariables          bool // diff(e, [x, y]) is diff(e, x, y)
	gammaMayBeUnknown       bool // gamma(t) is printed alike for the gamma function and for an angle that changes
	replacesInTurn          bool // several replacements take effect one after another, and may be written as pairs
	hasFlatIndexes          bool // one subscript counts through all the entries of a matrix
	differentiatesEquations bool // a derivative is taken of both sides
	unequalMeansAll         bool // a != b != c says that all three differ
}

// Notations returns the notation of each name that users may give.
func Notations() map[string]func() *Notation {
	return map[string]func() *Notation{"sympy": SymPy, "mathematica": mathematica, "maple": maple}
}

// Precedences that the notations share.
const (
	replacing int8 = iota + 1
	rule
	sequence
	implication
	exclusion
	disjunction
	conjunction
	negation
	comparison
	bitwiseOr
	bitwiseAnd
	sum
	product
	signed
	power
	postfix
)

// commonOperators returns the arithmetic and the comparisons, and then more.
func commonOperators(equal, unequal string, more ...syntax.Operator) []syntax.Operator {
	return append([]syntax.Operator{
		left("<", comparison, graph.Less), left("<=", comparison, graph.LessEqual),
		left(">", comparison, graph.Greater), left(">=", comparison, graph.GreaterEqual),
		left(equal, comparison, graph.Equal), left(unequal, comparison, graph.NotEqual),
		left("+", sum, graph.Add), left("-", sum, graph.Sub),
		left("*", product, graph.Mul), left("/", product, graph.Div),
		prefix("-", signed, graph.Neg), prefix("+", signed, graph.None),
		{Symbol: "^", Form: syntax.Right, Precedence: power, Op: graph.Pow},
	}, more...)
}

func left(symbol string, precedence int8, op graph.Op) syntax.Operator {
	return syntax.Operator{Symbol: symbol, Form: syntax.Left, Precedence: precedence, Op: op}
}

func prefix(symbol string, precedence int8, op graph.Op) syntax.Operator {
	return syntax.Operator{Symbol: symbol, Form: syntax.Prefix, Precedence: precedence, Op: op}
}

var (
	doubleStar     = syntax.Operator{Symbol: "**", Form: syntax.Right, Precedence: power, Op: graph.Pow}
	exclamation    = syntax.Operator{Symbol: "!", Form: syntax.Postfix, Precedence: postfix}
	logicalKeyword = []syntax.Operator{
		left("or", disjunction, graph.Or), left("and", conjunction, graph.And), prefix("not", negation, graph.Not),
	}
)
