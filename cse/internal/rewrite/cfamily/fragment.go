package cfamily

import "example.com/hapax/cse/internal/rewrite/source"

// looksLikeFragment reports whether the file is meant to be included in a
// function: it has a statement outside any, or nothing but declarations.
func (r *reader) looksLikeFragment() bool {
	const afterTarget source.Set = " = += -= *= /= [ . -> "
	onlyDeclares := true
	for i := 0; i < len(r.List); {
		next := r.At(i + 1)
		switch {
		case r.Kind(i) == source.Directive:
			onlyDeclares = false
			i++
			continue
		case takesCondition.Has(r.At(i)), r.At(i) == "{",
			r.Kind(i) == source.Word && (afterTarget.Has(next) || next == "(" && assigns.Has(r.At(r.Next(i+1)))):
			return true
		}
		end := r.statementEnd(i)
		onlyDeclares = onlyDeclares && r.At(end) != "{"
		i = r.Next(end)
	}
	return onlyDeclares
}
