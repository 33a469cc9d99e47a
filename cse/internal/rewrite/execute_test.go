package rewrite_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/hapax/internal/base/testtool"
)

// An executor runs each of some programs, and returns the numbers that each gives.
type executor func(t *testing.T, programs []string) [][]float64

const cHeaders = "#include <math.h>\n#include <stdio.h>\n#include <string.h>\nstatic int ticked;\nstatic int tick(void) { return ++ticked; }\n"

// These are the calls that a C program gets.
const (
	apart           = "run(out, in);"
	alsoOverlapping = "run(out, in); print(out); run(in, in); print(in); run(out + 1, out); print(out); run(out, out + 2);"
)

// compiled runs C or C++ programs that define run(out, in). They share one
// file, as a compiler is slow to start.
func compiled(compiler, extension, headers, runs string) executor {
	return func(t *testing.T, programs []string) [][]float64 {
		var text, calls strings.Builder
		for i, program := range programs {
			fmt.Fprintf(&text, "#define run run%d\n%s\n#undef run\n", i, program)
			fmt.Fprintf(&calls, "show(run%d);\n", i)
		}
		folder := t.TempDir()
		writeFile(t, folder, "hazards.h", hazardHeader)
		writeFile(t, folder, "all"+extension, headers+text.String()+`
static void print(const double *x) { for (int i = 0; i < 8; i++) printf("%.17g ", x[i]); }
static void show(void (*run)(double *, double *)) {
	double in[12], out[12];
	for (int i = 0; i < 12; i++) in[i] = 0.3 + 0.7*sin(i + 1.0), out[i] = cos(i + 1.0);
	`+runs+`
	print(out);
	printf("\n");
}
int main(void) {`+calls.String()+"}\n")
		command(t, folder, testtool.Find(t, compiler), "-ffp-contract=off", "-fno-builtin", "-w", "all"+extension, "-lm", "-o", "all")
		return numbers(t, command(t, folder, filepath.Join(folder, "all")))
	}
}

// inOctave runs files that define [a, b, c] = run(in1), and includes the results' sizes.
func inOctave(t *testing.T, programs []string) [][]float64 {
	folder := t.TempDir()
	script := "in1 = reshape(0.3 + 0.7*sin(1:16), 8, 2);\n"
	for i, program := range programs {
		name := fmt.Sprint("run", i)
		writeFile(t, folder, name+".m", strings.Replace(program, "run(", name+"(", 1))
		script += "for n = 1:3, r = cell(1, n); [r{:}] = " + name + "(in1);\n" +
			"for k = 1:n, fprintf('%.17g ', size(r{k}), real(r{k}), imag(r{k})); end, end, fprintf('\\n');\n"
	}
	writeFile(t, folder, "every.m", script)
	return numbers(t, command(t, folder, testtool.Find(t, "octave-cli"), "--norc", "--no-history", "--quiet", "every.m"))
}

func writeFile(t *testing.T, folder, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func command(t *testing.T, folder, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = folder, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &stderr)
	}
	return string(out)
}

func numbers(t *testing.T, output string) (rows [][]float64) {
	for line := range strings.Lines(output) {
		var row []float64
		for _, field := range strings.Fields(strings.ReplaceAll(line, "-nan", "nan")) {
			x, err := strconv.ParseFloat(field, 64)
			if err != nil {
				t.Fatal(err)
			}
			row = append(row, x)
		}
		rows = append(rows, row)
	}
	return rows
}

// agree reports whether numbers are within a tolerance of each other, relative to their size or to a floor.
func agree(got, want []float64, tolerance, floor float64) bool {
	return len(got) > 0 && slices.EqualFunc(got, want, func(x, y float64) bool {
		return x == y || math.IsNaN(x) && math.IsNaN(y) || !math.IsInf(y, 0) && math.Abs(x-y) <= tolerance*max(floor, math.Abs(y))
	})
}
