package cse

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/internal/base/stream"
)

// A foreignLanguage is one whose source files cannot be read. People also keep
// formula text in files with its extension, and that is read as long as it means
// the same in both.
type foreignLanguage struct {
	name       string
	extensions string
	target     Language // through which it can have the formulas
	differs    string   // a pattern of text that is a valid formula, but another one
}

const (
	integerDivision = `(^|[^\w.])\d+\s*/\s*\d+($|[^\w.])`
	caret           = `\^`
)

var foreignLanguages = []foreignLanguage{
	{"Python", ".py .pyx .pyi .ipynb", Python, ""},
	{"Go", ".go", Go, integerDivision + "|" + caret},
	{"Rust", ".rs", Rust, integerDivision + "|" + caret},
	{"Julia", ".jl", C, `\w'`},
	{"R", ".r", C, "<-"},
	{"JavaScript", ".js .mjs .cjs .jsx", C, caret},
	{"TypeScript", ".ts .tsx", C, caret},
	{"Java", ".java", C, integerDivision + "|" + caret},
	{"Kotlin", ".kt .kts", C, integerDivision},
	{"Scala", ".scala", C, integerDivision + "|" + caret},
	{"C#", ".cs", C, integerDivision + "|" + caret},
	{"F#", ".fs .fsx", C, integerDivision + "|<-"},
	{"Swift", ".swift", C, integerDivision + "|" + caret},
	{"Ruby", ".rb", C, integerDivision + "|" + caret},
	{"Perl", ".pl .pm", C, caret},
	{"PHP", ".php", C, caret},
	{"Lua", ".lua", C, "--"},
	{"Haskell", ".hs", C, "--"},
	{"OCaml", ".ml", C, integerDivision},
	{"D", ".d", C, integerDivision + "|" + caret},
	{"Zig", ".zig", C, integerDivision + "|" + caret},
	{"Dart", ".dart", C, caret},
	{"Pascal", ".pas", C, ""},
	{"Ada", ".adb .ads", C, integerDivision + "|--"},
	{"Lisp", ".lisp .lsp .scm .clj", C, ""},
	{"Modelica", ".mo", C, ""},
	{"Objective-C++", ".mm", CPP, integerDivision + "|" + caret},
	{"Shader", ".glsl .hlsl .wgsl .metal .frag .vert", C, integerDivision + "|" + caret},
}

// foreignLanguageOf returns the language that a file's name shows, or nil.
func foreignLanguageOf(name string) *foreignLanguage {
	for i, l := range foreignLanguages {
		if slices.Contains(strings.Fields(l.extensions), stream.Extension(name)) {
			return &foreignLanguages[i]
		}
	}
	return nil
}

// read reads a file of the language that may be formula text, and refuses any other.
func (l *foreignLanguage) read(ctx context.Context, in Input) (*parsedInput, error) {
	in.foreign = nil
	p, err := in.read(ctx)
	fault, isFault := errors.AsType[*diag.Error](err)
	var where string
	switch {
	case isFault && fault.Line > 0:
		where = fmt.Sprintf("line %d is not a formula", fault.Line)
	case err != nil || l.differs == "":
		return p, err
	default:
		code := regexp.MustCompile(`#.*`).ReplaceAll(in.Text, nil)
		if !regexp.MustCompile(l.differs).Match(code) {
			return p, nil
		}
		where = "as formula text it would mean something else"
	}
	return nil, diag.At(in.Name, 0, 0, "%s source cannot be read, and %s. Save the formulas as text, one name = expression a line, "+
		"and make a function of them with %v. If this is such text, give %v",
		l.name, where, diag.Option{Field: "To", Value: string(l.target)}, diag.Option{Field: "Syntax", Value: string(SymPy)})
}
