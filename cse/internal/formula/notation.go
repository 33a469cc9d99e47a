package formula

import (
	"example.com/hapax/cse/internal/graph"
	"example.com/hapax/cse/internal/syntax"
)

// A Notation is the way that one algebra system writes formulas.
type Notation struct {
	syntax.Dialect
	assignments []string // the signs between a name and its formula, longest first
	terminators string   // each may end a statement
	modules     []string // prefixes of functions and constants that mean nothing
	constants   map[string]graph.Op
	functions   func() map[string]function

	eulersNumber, imaginaryUnit string   // their names, if they have any
	ambiguous                   []string // names that are printed alike for a constant and for a symbol
	symbols                     []string // names that the user has said are inputs
	callsAreElements            bool     // q[1] is an input, though it is written like a call
	cutsTokens                  bool     // a line may be continued within a number or a name

	isC    bool   // names stay as they are, and whole numbers do not make fractions
	suffix string // of float literals
}

// Notations returns the notation of each name that users may give.
func Notations() map[string]func() *Notation {
	return map[string]func() *Notation{"sympy": SymPy, "mathematica": mathematica, "maple": maple}
}

// Precedences that the notations share.
const (
	rule int8 = iota + 1
	choice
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

// SymPy returns the notation of formula text.
func SymPy() *Notation {
	return &Notation{
		Dialect: syntax.Dialect{
			Operators: append(commonOperators("==", "!=", doubleStar, left("%", product, graph.Mod),
				left("|", bitwiseOr, graph.Or), left("&", bitwiseAnd, graph.And), prefix("~", signed, graph.Not),
			), logicalKeyword...),
			CallBracket: '(', IndexBracket: "[", ListBrackets: "[", Tuples: true, Joiners: []string{"."},
			LineComment: "#", Continuation: `\`, LineEnd: syntax.Ends,
		},
		assignments: []string{"="},
		terminators: ";",
		modules:     []string{"math.", "mpmath.", "numpy.", "np.", "scipy.special.", "sympy.", "sp."},
		constants:   map[string]graph.Op{"pi": graph.Pi, "True": graph.True, "False": graph.False, "oo": graph.Infinity, "nan": graph.NaN},
		functions:   sympyFunctions,
		ambiguous:   []string{"E", "I"},
	}
}

func mathematica() *Notation {
	return &Notation{
		Dialect: syntax.Dialect{
			Operators: commonOperators("==", "!=", left("", product, graph.Mul), left("->", rule, graph.None),
				left("||", disjunction, graph.Or), left("&&", conjunction, graph.And), prefix("!", negation, graph.Not), exclamation),
			CallBracket: '[', IndexBracket: "[[", ListBrackets: "{", NameBytes: "$", WolframTokens: true,
			BlockComment: [2]string{"(*", "*)"}, Continuation: `\`, LineEnd: syntax.EndsIfComplete,
		},
		assignments:  []string{":=", "="},
		terminators:  ";",
		constants:    map[string]graph.Op{"Pi": graph.Pi, `\[Pi]`: graph.Pi, "π": graph.Pi, "True": graph.True, "False": graph.False, "Indeterminate": graph.NaN},
		functions:    mathematicaFunctions,
		eulersNumber: "E", imaginaryUnit: "I", callsAreElements: true, cutsTokens: true,
	}
}

func maple() *Notation {
	return &Notation{
		Dialect: syntax.Dialect{
			Operators:   append(commonOperators("=", "<>", doubleStar, exclamation), logicalKeyword...),
			CallBracket: '(', IndexBracket: "[", ListBrackets: "[",
			LineComment: "#", BlockComment: [2]string{"(*", "*)"}, Continuation: `\`, LineEnd: syntax.IsSpace,
		},
		assignments:   []string{":=", "="},
		terminators:   ";:,",
		constants:     map[string]graph.Op{"Pi": graph.Pi, "true": graph.True, "false": graph.False, "undefined": graph.NaN},
		functions:     mapleFunctions,
		imaginaryUnit: "I", cutsTokens: true,
	}
}

// C returns the notation of assignments in C, as far as generated code uses it.
func C(functions map[string]graph.Op, suffix string) *Notation {
	return &Notation{
		Dialect: syntax.Dialect{
			Operators: commonOperators("==", "!=", syntax.Operator{Symbol: "?", Form: syntax.Ternary, Precedence: choice, Op: graph.Select},
				left("||", disjunction, graph.Or), left("&&", conjunction, graph.And), prefix("!", signed, graph.Not)),
			CallBracket: '(', IndexBracket: "[", Joiners: []string{"::"},
		},
		assignments: []string{"="},
		terminators: ";",
		constants:   map[string]graph.Op{"NAN": graph.NaN, "INFINITY": graph.Infinity},
		functions:   func() map[string]function { return primitives(functions) },
		isC:         true, suffix: suffix,
	}
}
