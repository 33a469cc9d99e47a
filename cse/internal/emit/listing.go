package emit

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/hapax/cse/internal/graph"
)

// A Listing is a C or C++ file that Function wrote, without its frame.
type Listing struct {
	Assignments []byte              // in the order in which they run, without types
	Functions   map[string]graph.Op // the known ones, by their names in the code
	Suffix      string              // of float literals; "f" if it computes in 32 bits
}

// The lines of such a file that are not assignments.
var (
	procedureHead = pattern(`^(static )?void (\w+)\((?:const )?(double|float|int) \*.*\) \{$`)
	parameterType = pattern(`^static void |(const )?\w+ \*| \{$`)
	idleLine      = pattern(`^(|//.*[^\\]|#include <(math\.h|cmath)>|#ifdef __GNUC__|__attribute__\(\(noinline\)\)|#endif|\}` +
		`|(double|float) \w+\([a-z, ]+\);|\(void\)in;|(double|float) work\[\d+\];|int flags\[\d+\];)$`)
)

func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

// ReadListing takes apart a C or C++ file that Function wrote. It fails for any
// other, and for one that has been edited outside its assignments.
func ReadListing(code []byte) (l Listing, ok bool) {
	_, main, found := bytes.Cut(code, []byte("\nvoid "))
	main, _, _ = bytes.Cut(main, []byte("\n"))
	head := procedureHead().FindStringSubmatch("void " + strings.TrimSpace(string(main)))
	if !found || head == nil || !bytes.HasPrefix(code, []byte("// "+strings.TrimSpace(stamp))) {
		return Listing{}, false
	}
	o := Options{Language: "c", Name: head[2], Single: head[3] == "float"}
	if bytes.Contains(code, []byte("<cmath>")) {
		o.Language = "cpp"
	}
	f := newFunction(Program{}, o)
	code = bytes.ReplaceAll(code, []byte("\r\n"), []byte("\n"))
	l = Listing{Functions: map[string]graph.Op{}, Suffix: f.style.suffix}
	for op := range graph.OpCount {
		code = bytes.Replace(code, []byte(f.expand.Replace(f.style.Spellings[op].helper)), nil, 1)
		if name, _, isCall := strings.Cut(f.style.Spellings[op].text, "($1"); isCall {
			l.Functions[name] = op
		}
	}
	l.Assignments, ok = assignmentsOf(string(code), head[3])
	return l, ok
}

// assignmentsOf requires that the function calls each of its parts, in order, and does nothing else.
func assignmentsOf(code, real string) (assignments []byte, ok bool) {
	var parts, calls []string
	functions, definition := 0, "const "+real+" "
	for line := range strings.Lines(code) {
		switch line = strings.TrimSpace(line); {
		case strings.Contains(line, " = ") && strings.HasSuffix(line, ";") && (functions == 0) == (parts != nil):
			line = strings.TrimPrefix(strings.TrimPrefix(line, definition), "const int ")
			assignments = append(append(assignments, line...), '\n')
		case idleLine().MatchString(line):
		case !procedureHead().MatchString(line):
			calls = append(calls, line)
		case strings.HasPrefix(line, "static"):
			parts = append(parts, parameterType().ReplaceAllString(line, "")+";")
		default:
			functions++
		}
	}
	return assignments, functions == 1 && slices.Equal(parts, calls)
}
