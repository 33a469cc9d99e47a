package emit

import (
	"strings"

	"example.com/hapax/cse/internal/graph"
)

// The helpers here are definitions in which @name is the function's name and
// @real the floating type. A spelling's text may have those too.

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
	s.Spellings[graph.Pi], s.Spellings[graph.NaN] = enclosed("pi"), enclosed("Piecewise((0, False))")
	s.Spellings[graph.Select].level = atom
	return s
}

// CStyle returns the style of C. For C++, the prefix of functions is "std::".
func CStyle(prefix string, single bool) *Style {
	s := operators()
	if s.single = single; single {
		s.suffix = "f"
	}
	function := func(name string) string { return name + s.suffix }
	if prefix != "" {
		function = func(name string) string { return prefix + name }
	}
	s.functions(nil, func(name string, op graph.Op) Spelling { return Call(function(name), op) })
	s.logic(" && ", " || ", "!", "1", "0")
	s.Spellings[graph.NaN] = enclosed("NAN")
	s.Spellings[graph.Select] = Spelling{text: "$1 ? $2 : $3", level: conditional, operands: [3]level{disjunction, disjunction, conditional}}
	s.Spellings[graph.Sign] = ofAtoms("$1 > 0 ? 1 : $1 < 0 ? -1 : $1", conditional)
	s.Spellings[graph.Mod] = enclosed("@name_mod($1, $2)").with(`static @real @name_mod(@real a, @real b) {
	const @real rest = ` + function("fmod") + `(a, b);
	return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}`)
	return s
}

func goStyle(single bool) *Style {
	s := operators()
	s.single, s.strictFolder = single, true
	s.functions(map[graph.Op]string{graph.Gamma: "gamma", graph.Abs: "abs"}, func(name string, op graph.Op) Spelling {
		spelling := Call("math."+strings.ToUpper(name[:1])+name[1:], op)
		if single {
			spelling.text = "float32(" + strings.NewReplacer("$1", "float64($1)", "$2", "float64($2)").Replace(spelling.text) + ")"
		}
		return spelling
	})
	s.Spellings[graph.Min], s.Spellings[graph.Max] = Call("min", graph.Min), Call("max", graph.Max)
	s.Spellings[graph.NaN] = enclosed("@real(math.NaN())")
	s.Spellings[graph.LogGamma] = enclosed("@nameLogGamma($1)").with(`func @nameLogGamma(x @real) @real {
	y, _ := math.Lgamma(float64(x))
	return @real(y)
}`)
	s.Spellings[graph.Sign] = enclosed("@nameSign($1)").with(`func @nameSign(x @real) @real {
	if x > 0 {
		return 1
	} else if x < 0 {
		return -1
	}
	return x
}`)
	s.Spellings[graph.Mod] = enclosed("@nameMod($1, $2)").with(`func @nameMod(a, b @real) @real {
	rest := @real(math.Mod(float64(a), float64(b)))
	if rest != 0 && (rest < 0) != (b < 0) {
		rest += b
	}
	return rest
}`)
	return s
}

func rustStyle(single bool) *Style {
	s := operators()
	s.single = single
	s.functions(map[graph.Op]string{
		graph.Pow: "powf", graph.Log: "ln", graph.Log1p: "ln_1p", graph.Expm1: "exp_m1",
		graph.Abs: "abs", graph.Min: "min", graph.Max: "max",
	}, prefixed("@real::"))
	// Stable Rust lacks these, but links C's library.
	for op, name := range map[graph.Op]string{graph.Erf: "erf", graph.Erfc: "erfc", graph.Gamma: "tgamma", graph.LogGamma: "lgamma"} {
		s.Spellings[op] = Call("@name_"+name, op).with(strings.ReplaceAll(`#[allow(non_snake_case)]
fn @name_%(x: @real) -> @real {
	extern "C" {
		fn %(x: f64) -> f64;
	}
	unsafe { %(x as f64) as @real }
}`, "%", name))
	}
	s.Spellings[graph.NaN] = enclosed("@real::NAN")
	s.Spellings[graph.Select] = Spelling{text: "if $1 { $2 } else { $3 }", level: conditional}
	s.Spellings[graph.Sign] = ofAtoms("if $1 == 0.0 { $1 } else { @real::signum($1) }", conditional)
	s.Spellings[graph.Sign].operands[0] = anything
	s.Spellings[graph.Mod] = enclosed("@name_mod($1, $2)").with(`#[allow(non_snake_case)]
fn @name_mod(a: @real, b: @real) -> @real {
	let rest = a % b;
	if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest }
}`)
	return s
}

func fortranStyle(single bool) *Style {
	s := operators()
	s.single, s.strictFolder, s.exponent = single, true, "d"
	kind, inC := "c_double", ""
	if single {
		s.exponent, kind, inC = "e", "c_float", "f"
	}
	s.functions(map[graph.Op]string{
		graph.Gamma: "gamma", graph.LogGamma: "log_gamma", graph.Abs: "abs", graph.Min: "min", graph.Max: "max", graph.Mod: "modulo",
	}, Call)
	// Fortran lacks these, or has only forms that overflow an integer.
	for op, name := range map[graph.Op]string{
		graph.Cbrt: "cbrt", graph.Expm1: "expm1", graph.Log1p: "log1p", graph.Log2: "log2", graph.Floor: "floor", graph.Ceil: "ceil",
	} {
		s.Spellings[op] = Call("c_"+name, op).with(`	interface
		pure function c_` + name + `(x) bind(c, name="` + name + inC + `")
			use, intrinsic :: iso_c_binding
			real(` + kind + `), value :: x
			real(` + kind + `) :: c_` + name + `
		end function
	end interface`)
	}
	one := "1" + s.exponent + "0"
	s.logic(" .and. ", " .or. ", ".not. ", ".true.", ".false.")
	// Compilers warn of == on reals.
	s.Spellings[graph.Equal] = ofAtoms("$1 <= $2 .and. $1 >= $2", conjunction)
	s.Spellings[graph.NotEqual] = ofAtoms(".not. ($1 <= $2 .and. $1 >= $2)", comparison)
	s.Spellings[graph.Sign] = enclosed("merge(sign(" + one + ", $1), $1, abs($1) > 0)")
	s.Spellings[graph.NaN] = enclosed("transfer([-1, -1], " + one + ")")
	s.Spellings[graph.Pow] = ofAtoms("$1**$2", power)
	s.wholePower = s.Spellings[graph.Pow]
	return s
}

func pythonStyle() *Style {
	s := operators()
	s.functions(map[graph.Op]string{graph.Gamma: "gamma"}, prefixed("math."))
	s.logic(" and ", " or ", "not ", "True", "False")
	s.wholePower = ofAtoms("$1**$2", power) // any other power of a negative number would be complex
	s.Spellings[graph.Min], s.Spellings[graph.Max] = Call("min", graph.Min), Call("max", graph.Max)
	s.Spellings[graph.Floor], s.Spellings[graph.Ceil] = enclosed("float(math.floor($1))"), enclosed("float(math.ceil($1))")
	s.Spellings[graph.Mod] = ofAtoms("$1 % $2", conditional)
	s.Spellings[graph.Pi], s.Spellings[graph.NaN] = enclosed("math.pi"), enclosed("math.nan")
	s.Spellings[graph.Select] = Spelling{text: "$2 if $1 else $3", level: conditional, operands: [3]level{disjunction, disjunction, conditional}}
	s.Spellings[graph.Sign] = ofAtoms("1.0 if $1 > 0 else -1.0 if $1 < 0 else $1", conditional)
	return s
}

func numpyStyle(single bool) *Style {
	s := operators()
	s.single, s.eager, s.strictFolder = single, true, true
	s.functions(map[graph.Op]string{
		graph.Pow: "power", graph.Min: "minimum", graph.Max: "maximum", graph.Mod: "mod",
		graph.Asin: "arcsin", graph.Acos: "arccos", graph.Atan: "arctan", graph.Atan2: "arctan2",
		graph.Asinh: "arcsinh", graph.Acosh: "arccosh", graph.Atanh: "arctanh",
	}, prefixed("np."))
	// NumPy lacks these, and SciPy may not be there. Python's own raise errors.
	for op, name := range map[graph.Op]string{graph.Erf: "erf", graph.Erfc: "erfc", graph.Gamma: "gamma", graph.LogGamma: "lgamma"} {
		s.Spellings[op] = Call("_"+name, op).with(strings.ReplaceAll(`def _%(values):
	def one(x):
		try:
			return math.%(x)
		except OverflowError:
			return math.inf
		except ValueError:
			return math.nan

	return np.vectorize(one, otypes=[@real])(values)
`, "%", name))
	}
	s.logic("", "", "", "True", "False")
	s.Spellings[graph.And], s.Spellings[graph.Or] = Call("np.logical_and", graph.And), Call("np.logical_or", graph.Or)
	s.Spellings[graph.Not], s.Spellings[graph.Select] = Call("np.logical_not", graph.Not), Call("np.where", graph.Select)
	if single { // two plain numbers would make it 64 bits
		s.Spellings[graph.Select].text += ".astype(@real)"
	}
	s.wholePower = ofAtoms("$1**$2", power)
	s.Spellings[graph.NaN] = enclosed("np.nan")
	return s
}

// MatlabStyle returns the style of MATLAB and Octave, which works element by
// element. It has no spelling of Select.
func MatlabStyle() *Style {
	s := operators()
	s.functions(map[graph.Op]string{
		graph.Gamma: "gamma", graph.LogGamma: "gammaln", graph.Abs: "abs", graph.Min: "min", graph.Max: "max", graph.Mod: "mod",
	}, Call)
	s.logic(" & ", " | ", "~", "true", "false")
	s.Spellings[graph.Mul], s.Spellings[graph.Div] = leftInfix(".*", product), leftInfix("./", product)
	s.Spellings[graph.NotEqual] = leftInfix(" ~= ", comparison)
	s.Spellings[graph.Pow] = ofAtoms("$1.^$2", power)
	s.Spellings[graph.Cbrt] = enclosed("nthroot($1, 3)")
	s.Spellings[graph.NaN] = enclosed("NaN")
	return s
}
