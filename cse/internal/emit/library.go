package emit

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/hapax/cse/internal/graph"
)

// A library says how one target writes the functions in the table of operations,
// so that each gives what C's does at poles, at zeros and outside its domain.
type library struct {
	column func(graph.Spellings) string
	own    func(name string, op graph.Op) Spelling // calls the target's own function
	// helper calls a function that we define, given its body. If it is nil, the
	// target's own functions serve as they are.
	helper func(op graph.Op, body string) Spelling
	// lacking calls a function that has neither a name nor a helper.
	lacking func(op graph.Op) Spelling
}

// functions gives a style the spellings that the table has for a library.
func (s *Style) functions(l library) {
	for op := range graph.OpCount {
		switch name, body := l.column(op.Row().Names), l.column(op.Helpers()); {
		case body != "" && l.helper != nil:
			s.Spellings[op] = l.helper(op, body)
		case strings.Contains(name, "$1") && strings.HasSuffix(name, ")"):
			s.Spellings[op] = enclosed(name)
		case strings.Contains(name, "$1"):
			s.Spellings[op] = ofAtoms(name, conditional)
		case name != "":
			s.Spellings[op] = l.own(name, op)
		case op.IsFunction() && l.lacking != nil:
			s.Spellings[op] = l.lacking(op)
		}
	}
}

func prefixed(prefix string) func(string, graph.Op) Spelling {
	return func(name string, op graph.Op) Spelling { return Call(prefix+name, op) }
}

func helperName(prefix string, op graph.Op) string { return prefix + strings.ToLower(op.String()) }

// parameters lists those of a helper, each as the template says of $1.
func parameters(op graph.Op, template string) string {
	return list([]string{fill(template, "a", ""), fill(template, "b", "")}[:op.Arity()])
}

func indented(lines string) string { return "\t" + strings.ReplaceAll(lines, "\n", "\n\t") }

var cLibraryCall = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`@\w+\(`) })

// cLibrary puts a prefix before each name in C++, and a suffix after it for C's floats.
func cLibrary(prefix, suffix string) library {
	return library{
		column: func(s graph.Spellings) string { return s.C },
		own:    func(name string, op graph.Op) Spelling { return Call(prefix+name+suffix, op) },
		helper: func(op graph.Op, body string) Spelling {
			name := helperName("@name_", op)
			body = cLibraryCall().ReplaceAllStringFunc(body, func(call string) string { return prefix + strings.Trim(call, "@(") + suffix + "(" })
			return Call(name, op).with("static @real " + name + "(" + parameters(op, "@real $1") + ") {\n" + indented(body) + "\n}")
		},
	}
}

func goLibrary(single bool) library {
	return library{
		column: func(s graph.Spellings) string { return s.Go },
		own: func(name string, op graph.Op) Spelling {
			spelling := Call("math."+name, op)
			if single {
				spelling.text = "float32(" + strings.NewReplacer("$1", "float64($1)", "$2", "float64($2)").Replace(spelling.text) + ")"
			}
			return spelling
		},
		helper: func(op graph.Op, body string) Spelling {
			name := "@name" + strings.ToUpper(op.String()[:1]) + op.String()[1:]
			return Call(name, op).with("func " + name + "(" + parameters(op, "$1") + " @real) @real {\n" + indented(body) + "\n}")
		},
	}
}

func rustLibrary() library {
	helper := func(op graph.Op, body string) Spelling {
		name := helperName("@name_", op)
		return Call(name, op).with("#[allow(non_snake_case)]\nfn " + name + "(" + parameters(op, "$1: @real") + ") -> @real {\n" + indented(body) + "\n}")
	}
	return library{
		column: func(s graph.Spellings) string { return s.Rust }, own: prefixed("@real::"), helper: helper,
		lacking: func(op graph.Op) Spelling { // Rust links C's library anyway
			inC := op.Row().Names.C
			return helper(op, "extern \"C\" {\n\tfn "+inC+"("+parameters(op, "$1: f64")+") -> f64;\n}\n"+
				"unsafe { "+inC+"("+parameters(op, "$1 as f64")+") as @real }")
		},
	}
}

func fortranLibrary(single bool) library {
	kind, suffix := "real(c_double)", ""
	if single {
		kind, suffix = "real(c_float)", "f"
	}
	return library{
		column: func(s graph.Spellings) string { return s.Fortran }, own: Call,
		helper: func(op graph.Op, body string) Spelling {
			name, names := helperName("real_", op), parameters(op, "$1")
			return Call(name, op).with(indented("pure function " + name + "(" + names + ") result(y)\n" +
				indented("@real, intent(in) :: "+names+"\n@real :: y\n"+body) + "\nend function"))
		},
		lacking: func(op graph.Op) Spelling {
			inC, names := op.Row().Names.C, parameters(op, "$1")
			declaration := "pure function c_" + inC + "(" + names + `) bind(c, name="` + inC + suffix + "\")\n" +
				indented("use, intrinsic :: iso_c_binding\n"+kind+", value :: "+names+"\n"+kind+" :: c_"+inC) + "\nend function"
			return Call("c_"+inC, op).with(indented("interface\n" + indented(declaration) + "\nend interface"))
		},
	}
}

func pythonHelper(op graph.Op, body string) Spelling {
	name := helperName("_", op)
	return Call(name, op).with(pythonFunction(name, op, body))
}

func pythonFunction(name string, op graph.Op, body string) string {
	return "def " + name + "(" + parameters(op, "$1") + "):\n" + indented(body) + "\n"
}

func pythonLibrary() library {
	return library{column: func(s graph.Spellings) string { return s.Python }, own: prefixed("math."), helper: pythonHelper}
}

func numpyLibrary() library {
	return library{
		column: func(s graph.Spellings) string { return s.NumPy }, own: prefixed("np."), helper: pythonHelper,
		lacking: func(op graph.Op) Spelling { // SciPy may not be there
			one, definition := "math."+op.Row().Names.Python, ""
			if body := op.Helpers().Python; body != "" {
				one, definition = "one", pythonFunction("one", op, body)
			}
			return pythonHelper(op, definition+"return np.vectorize("+one+", otypes=[@real])("+parameters(op, "$1")+")")
		},
	}
}

// matlabLibrary has MATLAB's own functions, which are complex outside their domains.
func matlabLibrary() library {
	return library{column: func(s graph.Spellings) string { return s.Matlab }, own: Call}
}

// realMatlabFunction returns the spelling that gives C's results, if MATLAB's own does not.
func realMatlabFunction(op graph.Op) (spelling Spelling, differs bool) {
	row := op.Row()
	body := op.Helpers().Matlab
	if body == "" && row.Domain.IsBounded() {
		outside := fmt.Sprint("a < ", row.Domain.Low)
		if !math.IsInf(row.Domain.High, 1) {
			outside += fmt.Sprint(" | a > ", row.Domain.High)
		}
		body = "a(" + outside + ") = NaN;\ny = " + row.Names.Matlab + "(a);"
	}
	if body == "" {
		return Spelling{}, false
	}
	name := helperName("real_", op)
	return Call(name, op).with("\nfunction y = " + name + "(" + parameters(op, "$1") + ")\n" + indented(body) + "\nend\n"), true
}

// WithoutMatlabHelpers returns a MATLAB file that Function wrote, with MATLAB's own
// functions in place of the helpers that are still as they were written. That is
// the same code to a reader that takes all values to be real.
func WithoutMatlabHelpers(code []byte) []byte {
	if !bytes.HasPrefix(code, []byte("% "+strings.TrimSpace(stamp))) {
		return code
	}
	code = bytes.ReplaceAll(code, []byte("\r\n"), []byte("\n"))
	for op := range graph.OpCount {
		spelling, differs := realMatlabFunction(op)
		if !differs || op.Row().Names.Matlab == "" {
			continue
		}
		definition := strings.ReplaceAll(spelling.helper, "\t", matlabLanguage().indentation())
		if before, after, found := bytes.Cut(code, []byte(definition)); found {
			call := regexp.MustCompile(`\b` + helperName("real_", op) + `\(`)
			code = call.ReplaceAllLiteral(slices.Concat(before, after), []byte(op.Row().Names.Matlab+"("))
		}
	}
	return code
}
