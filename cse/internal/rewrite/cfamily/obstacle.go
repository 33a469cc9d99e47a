package cfamily

import "example.com/hapax/cse/internal/rewrite/source"

// The causes for leaving a statement that are particular to C and C++.
const (
	opaqueMacro  source.Cause = "a macro is not a plain formula"
	hasDirective source.Cause = "a directive is inside the statement, or applies to it"
	otherTarget  source.Cause = "the result is not a float or a double"
	mixedTypes   source.Cause = "a part is not of the statement's floating type"
	guarded      source.Cause = "a condition guards an element, a call or an integer division"
	mayBeMacro   source.Cause = "a name from a header may be a macro that reads any variable, so temporaries stay"
)
