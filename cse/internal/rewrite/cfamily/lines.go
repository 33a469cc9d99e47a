package cfamily

import (
	"strings"

	"example.com/hapax/cse/internal/rewrite/source"
)

// lineNames give the number of the line on which they are used.
const lineNames source.Set = " __LINE__ __builtin_LINE source_location "

// lineUses returns the offsets of the words whose line number may become a value.
// If any macro in sight has one of lineNames, every macro counts, since it may use that one.
func (r *reader) lineUses() (offsets []int32) {
	inMacro := r.namesInDirectives["__LINE__"] || r.namesInDirectives["__builtin_LINE"] || r.namesInDirectives["source_location"]
	if !inMacro && !strings.Contains(r.Text, "_LINE") && !strings.Contains(r.Text, "source_location") {
		return nil
	}
	// As a default argument, either of the other two gives the line of each call.
	inCalls := r.Contains(0, len(r.List), " __builtin_LINE source_location ")
	for i, token := range r.List {
		isMacro := inMacro && r.macros[r.At(i)] != nil && !r.macros[r.At(i)].isValue
		isCall := inCalls && r.At(i+1) == "(" && !isLibraryFunction(r.At(i))
		if token.Kind() == source.Word && (r.Is(i, lineNames) || isMacro || isCall) || token.Kind() == source.Directive && strings.Contains(r.At(i), "__LINE__") {
			offsets = append(offsets, token.Start)
		}
	}
	return offsets
}
