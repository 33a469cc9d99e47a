package bridge

import (
	"errors"
	"fmt"
	"slices"

	"example.com/hapax/internal/base/diag"
)

// byIndex rewords a fault in Python's own data, which a library has read as a file with an
// item on each line and one of the given names: "points:3" becomes "points[2]".
func byIndex(err error, names ...string) error {
	at, ok := errors.AsType[*diag.Error](err)
	if !ok || at.Line == 0 || !slices.Contains(names, at.File) {
		return err
	}
	return faultOfItem(at.File, at.Line-1, at)
}

// faultOfItem reports err as the fault of one item of a list, in place of any position that it has.
func faultOfItem(name string, index int, err error) error {
	if at, ok := errors.AsType[*diag.Error](err); ok {
		cause := *at
		cause.File, cause.Line, cause.Column, cause.Excerpt = "", 0, 0, ""
		err = &cause
	}
	return fmt.Errorf("%s[%d]: %w", name, index, err)
}
