package cse

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"example.com/hapax/internal/base/testtool"
)

// A target says how to run a generated function f. In its driver, REAL is the
// floating type, POINT the inputs, and COUNT the number of results.
type target struct {
	language, extension, driver string
	reals                       [2]string
	commands                    []string
}

// The C driver passes one array for both the inputs and the results.
const (
	cDriver = `#include <stdio.h>
void f(const REAL *, REAL *);
static REAL values[COUNT + 99] = {POINT};
int main(void) {
	f(values, values);
	for (int i = 0; i < COUNT; i++) printf("%.17g\n", values[i]);
}`
	goDriver = `package main
import "fmt"
func main() {
	out := make([]REAL, COUNT)
	f([]REAL{POINT}, out)
	for _, y := range out { fmt.Println(y) }
}`
	rustDriver = `mod f;
fn main() {
	let mut out = vec![0.0; COUNT];
	f::f(&[POINT], &mut out);
	for y in out { println!("{:e}", y); }
}`
	fortranDriver = `program main
REAL :: out(COUNT)
call f([REAL :: POINT], out)
print '(es30.17e3)', out
end program`
	pythonDriver = "from f import f\nfor y in f(POINT): print(float(y))"
	matlabDriver = `y = cell(1, COUNT); [y{:}] = f(POINT); fprintf('%.17g\n', y{:});`
	strict       = " -Wall -Wextra -Werror -pedantic "
)

var targets = []target{
	{"c", ".c", cDriver, [2]string{"double", "float"}, []string{"gcc -std=c99" + strict + "f.c main.c -lm -o main", "./main"}},
	{"cpp", ".cpp", cDriver, [2]string{"double", "float"}, []string{"g++ -std=c++11" + strict + "f.cpp main.cpp -o main", "./main"}},
	{"go", ".go", goDriver, [2]string{"float64", "float32"}, []string{"go run f.go main.go"}},
	{"rust", ".rs", rustDriver, [2]string{"f64", "f32"}, []string{"rustc -D warnings main.rs", "./main"}},
	{"fortran", ".f90", fortranDriver, [2]string{"double precision", "real"}, []string{
		"gfortran -std=f2008" + strict + "-c f.f90", "gfortran -ffree-line-length-none -ffpe-trap=zero,invalid main.f90 f.o -o main", "./main"}},
	{"python", ".py", pythonDriver, [2]string{"float"}, []string{"python3 -W error main.py"}},
	{"numpy", ".py", pythonDriver, [2]string{"float64", "float32"}, []string{"python3 -W error main.py"}},
	{"matlab", ".m", matlabDriver, [2]string{"double"}, []string{"octave --no-gui --norc --quiet main.m"}},
}

func (target target) tool(t *testing.T, name string) string {
	if name == "./main" {
		return name
	}
	if target.language != "numpy" {
		return testtool.Find(t, name)
	}
	for _, python := range []string{name, "/usr/bin/" + name} {
		if exec.Command(python, "-c", "import numpy").Run() == nil {
			return python
		}
	}
	testtool.Missing(t, "NumPy")
	return ""
}

// run compiles the formulas for a target, and returns their results at a point.
func (target target) run(t *testing.T, formulas string, point map[string]float64, single bool) (values []float64) {
	result := optimized(t, formulas, Options{Math: Exact, To: Language(target.language), Name: "f", Package: "main", Float32: single})
	real := target.reals[0]
	if single {
		real = target.reals[1]
	}
	var arguments []string
	for _, name := range result.Inputs {
		arguments = append(arguments, strconv.FormatFloat(point[name], 'e', -1, 64))
	}
	driver := strings.NewReplacer("REAL", real, "POINT", strings.Join(arguments, ", "), "COUNT", strconv.Itoa(len(result.Results))).Replace(target.driver)
	folder := t.TempDir()
	for name, content := range map[string]string{"f": string(result.Text), "main": driver} {
		if err := os.WriteFile(filepath.Join(folder, name+target.extension), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var output []byte
	for _, command := range target.commands {
		words := strings.Fields(command)
		cmd, stderr := exec.Command(target.tool(t, words[0]), words[1:]...), &strings.Builder{}
		cmd.Dir, cmd.Stderr = folder, stderr
		var err error
		if output, err = cmd.Output(); err != nil || strings.Contains(stderr.String(), "warning") {
			t.Fatalf("%s: %v\n%.3000s", command, err, stderr)
		}
	}
	for word := range strings.FieldsSeq(string(output)) {
		value, err := strconv.ParseFloat(strings.Replace(word, "-nan", "nan", 1), 64)
		if err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	return values
}

const awkward = `
guarded = Piecewise((sin(1/zero) + 1/zero, Ne(zero, 0)), (0, True))
lazy = Piecewise((1, Ne(zero, 0) & (1/zero > 2)), (log(-a)*log(-a), Or(Eq(zero, 0), 2/zero > 1) & ~(a < 1) & (a < 0)), (3, True))
nested = Piecewise((Piecewise((sqrt(-A) + 1/sqrt(-A), a > 0), (sqrt(-A), True)), A < 0), (Piecewise((2, a < 9)), True))
fractions = 1/2*a + a**(1/3)
precedence = -a**2 + 2**-a + a**2**3 - (-a)**3 + a**-2 - (A - a)*-A/(a/-A)
huge = 15511210043330985984000000*a
names = x0 + 2*_t1 + 3*gamma + 4*lambda + 5*in + 6*func + 7*y1 + 8*θ + 9*a + 10*A + t0*out - math*np + sin*end + M[0,1]*f
constants = 0.1 + 0.2 + sqrt(2)*pi + Piecewise((1/0, a < 0), (-0.0, 1 < 2), (a/0, True))
a = a + 1
circular = sin(A) + 2*cos(A) + 3*tan(A) + asin(A) + 5*acos(A) + 6*atan(A) + 7*atan2(A, -a)
hyperbolic = sinh(A) + 2*cosh(A) + 3*tanh(A) + asinh(A) + 5*acosh(a) + 6*atanh(A)
logarithms = exp(A) + 2*expm1(A) + 3*log(A) + 4*log1p(A) + 5*log2(A) + 6*log10(A)
special = erf(A) + 2*erfc(A) + 3*gamma(A) + 4*loggamma(A) + 5*hypot(a, A) + 6*real_root(-a, 3)
steps = Abs(-A) + 2*sign(A - a) + 3*sign(zero) + 4*floor(-a) + 5*ceiling(a) + 6*Min(a, A, 1) + 7*Max(a, A) + 8*Mod(-a, A) + (a > A)
`

func awkwardProgram() (formulas string, point map[string]float64) {
	random, point, _ := randomProgram(7, 25)
	for i, name := range strings.Fields("A x0 _t1 gamma lambda in func y1 θ t0 out math np sin end M[0,1] f") {
		point[name] = 0.375 + float64(i)/8
	}
	point["a"] = 1.25
	for name, value := range point {
		point[name] = float64(float32(value))
	}
	return awkward + strings.ReplaceAll(random, "y1", "z1"), point
}

// largeProgram has a sum and a nest of the given size, and results that read inputs late.
func largeProgram(size int) string {
	var formulas strings.Builder
	formulas.WriteString("_c = a > 0\nfirst = Piecewise((sin(b), _c), (b, True))\nsum = 0")
	for i := range size {
		fmt.Fprintf(&formulas, " + %d*a", i)
	}
	formulas.WriteString("\nnest = " + strings.Repeat("a - (b*", size/2) + "a" + strings.Repeat(")", size/2))
	return formulas.String() + "\nlast = Piecewise((sin(b)*a, _c), (b, True))\n"
}

func expectValues(t *testing.T, formulas string, point map[string]float64, got []float64, tolerance float64) {
	t.Helper()
	names, want := read(t, text(formulas)).Names, evaluate(t, text(formulas), point)
	if len(got) != len(want) {
		t.Fatalf("%d results, want %d", len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance*max(math.Abs(want[i]), 1)) {
			t.Errorf("%s is %v, want %v", names[i], got[i], want[i])
		}
	}
}

func TestTargets(t *testing.T) {
	formulas, point := awkwardProgram()
	for _, target := range targets {
		t.Run(target.language, func(t *testing.T) {
			t.Parallel()
			expectValues(t, formulas, point, target.run(t, formulas, point, false), 1e-12)
			if target.reals[1] != "" {
				expectValues(t, formulas, point, target.run(t, formulas, point, true), 1e-3)
			}
		})
	}
}

// The size is enough to be cut into parts. The bench compiles 100,000 terms.
func TestLargeTargets(t *testing.T) {
	formulas, point := largeProgram(2500), map[string]float64{"a": 0.75, "b": 0.5}
	for _, target := range targets {
		t.Run(target.language, func(t *testing.T) {
			t.Parallel()
			expectValues(t, formulas, point, target.run(t, formulas, point, false), 1e-12)
		})
	}
}
