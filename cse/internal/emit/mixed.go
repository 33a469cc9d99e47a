package emit

import (
	"bytes"
	"math"
	"regexp"
	"sync"

	"example.com/hapax/cse/internal/graph"
)

// A function of mixed precision computes in 64 bits. It widens its inputs and narrows
// its results, and calls the functions that the user supplies with 32 bits too.

// conversions take the value $1 from 32 bits to 64, and back.
type conversions struct{ widen, narrow string }

var noConversions = conversions{"$1", "$1"}

// checkConstantResults refuses a number that would overflow as it is narrowed, as compilers do.
func (f *function) checkConstantResults() error {
	for _, root := range f.Roots {
		if f.Mixed && f.Graph.Op(root) == graph.Number && math.Abs(f.Graph.Value(root).Float) > math.MaxFloat32 {
			return f.Graph.Value(root).FitsSingle()
		}
	}
	return nil
}

var cSingleType = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^//.*|\bfloat\b`) })

// WithoutCConversions returns a C or C++ file that Function wrote as it would be with 64 bits
// throughout, if it has mixed precision. That is the same code to a reader of formulas.
func WithoutCConversions(code []byte) []byte {
	if !bytes.Contains(code, []byte("] = (float)(")) {
		return code
	}
	code = bytes.ReplaceAll(bytes.ReplaceAll(code, []byte("(float)("), []byte("(")), []byte("(double)"), nil)
	return cSingleType().ReplaceAllFunc(code, func(found []byte) []byte {
		if found[0] == '/' { // a comment, which may name an input called float
			return found
		}
		return []byte("double")
	})
}
