package graph

// These are the helpers that are too long to stand in their rows of the table of operations.
// See Row.Helpers for how one is written.

var powHelpers = Spellings{
	Python: pythonOrElse("math.pow(a, b)", "math.nan if a < 0 and b % 1 else math.copysign(math.inf, a if b % 2 == 1 else 1)"),
	Matlab: `y = abs(a).^b;
flipped = (a < 0 | 1./a < 0) & abs(rem(b, 2)) == 1;
y(flipped) = -y(flipped);
y(a < 0 & a > -Inf & b ~= floor(b)) = NaN;`,
}

var log2Helpers = Spellings{
	Go: `if a > 1 && a < 2 {
	return @real(math.Log(float64(a)) / math.Ln2)
}
return @real(math.Log2(float64(a)))`,
	Python: pythonOrElse("math.log2(a)", "-math.inf if a == 0 else math.nan"),
}

var asinHelpers = Spellings{
	Go: `x := float64(a)
return @real(math.Atan2(x, math.Sqrt((1-x)*(1+x))))`,
	Python: pythonOrElse("math.asin(a)", "math.nan"),
}

var acosHelpers = Spellings{
	Go: `x := float64(a)
return @real(math.Atan2(math.Sqrt((1-x)*(1+x)), x))`,
	Python: pythonOrElse("math.acos(a)", "math.nan"),
}

// Older versions of Rust's own inverse hyperbolic functions overflow or lose digits.
var asinhHelpers = Spellings{
	Rust: `let x = a.abs();
(if x > 1e8 { x.ln() + std::@real::consts::LN_2 } else { (x + x * x / (1.0 + x.hypot(1.0))).ln_1p() }).copysign(a)`,
}

var acoshHelpers = Spellings{
	Rust: `let t = if a < 1.0 { @real::NAN } else { a - 1.0 };
if a > 1e8 { a.ln() + std::@real::consts::LN_2 } else { (t + (t * (t + 2.0)).sqrt()).ln_1p() }`,
	Python: pythonOrElse("math.acosh(a)", "math.nan"),
}

var atanhHelpers = Spellings{
	Rust: `let x = a.abs();
(0.5 * (2.0 * (x / (1.0 - x))).ln_1p()).copysign(a)`,
	Python: pythonOrElse("math.atanh(a)", "a * math.inf if a in (-1, 1) else math.nan"),
}

var gammaHelpers = Spellings{
	Python: pythonOrElse("math.gamma(a)", "math.nan if a <= -1 else math.copysign(math.inf, a)"),
	Matlab: `y = gamma(a);
y(a < 0 & a == floor(a)) = NaN;
y(a == 0) = 1./a(a == 0);`,
}

var logGammaHelpers = Spellings{
	Go: `y, _ := math.Lgamma(float64(a))
if math.IsInf(y, 0) {
	y = math.Inf(1)
}
return @real(y)`,
	Python: pythonOrElse("math.lgamma(a)", "math.inf"),
	Matlab: `y = gammaln(abs(a));
x = a(a < 0);
y(a < 0) = log(pi) - log(-x) - log(abs(sin(pi*(x - round(x))))) - y(a < 0);
y(a <= 0 & a == floor(a)) = Inf;`,
}

var signHelpers = Spellings{
	Go: `if a > 0 {
	return 1
} else if a < 0 {
	return -1
}
return a`,
	Rust: "if a == 0.0 { a } else { a.signum() }",
	Fortran: `y = a
if (a > 0) y = 1
if (a < 0) y = -1`,
	NumPy: "return np.where(a == 0, a, np.sign(a))",
	Matlab: `y = sign(a);
y(a == 0) = a(a == 0);`,
}

var atan2Helpers = Spellings{
	Matlab: `% MATLAB's own ignores the sign of a zero.
y = atan2(a, b);
onAxis = a == 0 & ~isnan(b);
angle = pi*(b < 0 | 1./b < 0).*(1 - 2*(1./a < 0));
y(onAxis) = angle(onAxis);`,
}

var minHelpers = Spellings{
	Go: `if a < b || b != b {
	return a
}
return b`,
	Python: "return a if a < b or b != b else b",
}

var maxHelpers = Spellings{
	Go: `if a > b || b != b {
	return a
}
return b`,
	Python: "return a if a > b or b != b else b",
}

var modHelpers = Spellings{
	C: `const @real rest = @fmod(a, b);
return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;`,
	Go: `rest := @real(math.Mod(float64(a), float64(b)))
if rest != 0 && (rest < 0) != (b < 0) {
	rest += b
}
return rest`,
	Rust: `let rest = a % b;
if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest }`,
	Fortran: `y = mod(a, b)
if (abs(y) > 0 .and. ((y < 0) .neqv. (b < 0))) y = y + b`,
	Python: `rest = math.fmod(a, b) if b != 0 and not math.isinf(a) else math.nan
return rest + b if rest != 0 and (rest < 0) != (b < 0) else rest`,
	NumPy: `rest = np.fmod(a, b)
return np.where((rest != 0) & ((rest < 0) != (b < 0)), rest + b, rest)`,
	Matlab: `% Long division in binary is exact, and mod is not.
y = abs(a).*ones(size(b));
b = b.*ones(size(y));
y(isinf(y) | b == 0 | isnan(b)) = NaN;
[digits, ~] = log2(abs(b));
while any(y(:) >= abs(b(:)))
	[~, exponent] = log2(y);
	step = 2*digits.*2.^(exponent - 1);
	step(step > y) = step(step > y)/2;
	large = y >= abs(b);
	y(large) = y(large) - step(large);
end
y = y.*(1 - 2*(a < 0 | 1./a < 0));
wrapped = y ~= 0 & (y < 0) ~= (b < 0);
y(wrapped) = y(wrapped) + b(wrapped);`,
}

// pythonOrElse returns a helper that gives C's result where Python raises an error.
func pythonOrElse(attempt, otherwise string) string {
	return "try:\n\treturn " + attempt + "\nexcept (ArithmeticError, ValueError):\n\treturn " + otherwise
}
