package emit

import "example.com/hapax/cse/internal/graph"

// A style has a language's operators and constants. Its functions come from the
// table of operations: see library. In a spelling or a helper, @name is the name
// of the function being written, and @real the floating type.

func formulaStyle() *Style {
	s := operators()
	s.fractions, s.pieces = true, true
	for op := range graph.OpCount {
		if op.IsFunction() || op.IsCondition() && op.Arity() > 0 && op != graph.Less && op != graph.LessEqual {
			s.Spellings[op] = Call(op.String(), op)
		}
	}
	s.Spellings[graph.True], s.Spellings[graph.False] = enclosed("True"), enclosed("False")
	s.Spellings[graph.Pow] = ofAtoms("$1**$2", power)
	s.Spellings[graph.Cbrt] = enclosed("real_root($1, 3)")
	s.Spellings[graph.Pi] = enclosed("pi")
	s.nonFinite("oo", "nan")
	s.Spellings[graph.Select].level = atom
	return s
}

// CStyle returns the style of C. For C++, the prefix of functions is "std::".
func CStyle(prefix string, single bool) *Style {
	s := operators()
	if s.single = single; single {
		s.suffix = "f"
	}
	if prefix == "" {
		s.functions(cLibrary("", s.suffix))
	} else {
		s.functions(cLibrary(prefix, ""))
	}
	s.logic(" && ", " || ", "!", "1", "0")
	s.nonFinite("INFINITY", "NAN")
	s.Spellings[graph.Select] = Spelling{text: "$1 ? $2 : $3", level: conditional, operands: [3]level{disjunction, disjunction, conditional}}
	return s
}

func goStyle(single bool) *Style {
	s := operators()
	s.single, s.strictFolder = single, true
	s.functions(goLibrary(single))
	s.nonFinite("@real(math.Inf(1))", "@real(math.NaN())")
	return s
}

func rustStyle(single bool) *Style {
	s := operators()
	s.single = single
	s.functions(rustLibrary())
	s.nonFinite("@real::INFINITY", "@real::NAN")
	s.Spellings[graph.Select] = Spelling{text: "if $1 { $2 } else { $3 }", level: conditional}
	return s
}

func fortranStyle(single bool) *Style {
	s := operators()
	s.single, s.strictFolder, s.exponent = single, true, "d"
	infinityBits := "int(z'7FF0000000000000', selected_int_kind(18))"
	if single {
		s.exponent, infinityBits = "e", "int(z'7F800000')"
	}
	s.functions(fortranLibrary(single))
	s.logic(" .and. ", " .or. ", ".not. ", ".true.", ".false.")
	// Compilers warn of == on reals.
	s.Spellings[graph.Equal] = ofAtoms("$1 <= $2 .and. $1 >= $2", conjunction)
	s.Spellings[graph.NotEqual] = ofAtoms(".not. ($1 <= $2 .and. $1 >= $2)", comparison)
	one := "1" + s.exponent + "0"
	s.nonFinite("transfer("+infinityBits+", "+one+")", "transfer([-1, -1], "+one+")")
	s.Spellings[graph.Pow] = ofAtoms("$1**$2", power)
	s.wholePower = s.Spellings[graph.Pow]
	return s
}

func pythonStyle() *Style {
	s := operators()
	s.byNumber = s.Spellings[graph.Div]
	s.functions(pythonLibrary())
	s.logic(" and ", " or ", "not ", "True", "False")
	s.Spellings[graph.Pi] = enclosed("math.pi")
	s.nonFinite("math.inf", "math.nan")
	s.Spellings[graph.Select] = Spelling{text: "$2 if $1 else $3", level: conditional, operands: [3]level{disjunction, disjunction, conditional}}
	return s
}

func numpyStyle(single bool) *Style {
	s := operators()
	s.single, s.eager, s.strictFolder = single, true, true
	s.functions(numpyLibrary())
	s.logic("", "", "", "True", "False")
	s.Spellings[graph.And], s.Spellings[graph.Or] = Call("np.logical_and", graph.And), Call("np.logical_or", graph.Or)
	s.Spellings[graph.Not], s.Spellings[graph.Select] = Call("np.logical_not", graph.Not), Call("np.where", graph.Select)
	if single { // before NumPy 2, a plain number makes a scalar 64 bits
		s.prefix, s.suffix = "np.float32(", ")"
	} else {
		s.wholePower = ofAtoms("$1**$2", power)
	}
	s.nonFinite("@real(np.inf)", "@real(np.nan)")
	return s
}

// MatlabStyle returns the style of MATLAB and Octave, with their own functions,
// element by element. It has no spelling of Select.
func MatlabStyle() *Style {
	s := operators()
	s.functions(matlabLibrary())
	s.logic(" & ", " | ", "~", "true", "false")
	s.Spellings[graph.Mul], s.Spellings[graph.Div] = leftInfix(".*", product), leftInfix("./", product)
	s.Spellings[graph.NotEqual] = leftInfix(" ~= ", comparison)
	s.Spellings[graph.Pow] = ofAtoms("$1.^$2", power)
	s.nonFinite("Inf", "NaN")
	return s
}

// realMatlabStyle is that of a whole function, whose results are never complex.
func realMatlabStyle() *Style {
	s := MatlabStyle()
	s.wholePower = s.Spellings[graph.Pow]
	for op := range graph.OpCount {
		if spelling, differs := realMatlabFunction(op); differs {
			s.Spellings[op] = spelling
		}
	}
	s.logic(" && ", " || ", "~", "true", "false") // its conditions are scalars, and Octave warns of & in an "if"
	return s
}
