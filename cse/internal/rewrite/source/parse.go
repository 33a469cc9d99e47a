package source

import (
	"errors"
	"strings"

	"example.com/hapax/cse/internal/syntax"
)

// ErrSyntax is the reason for leaving code that the parser cannot read.
var ErrSyntax = errors.New("it has syntax that is not supported in a formula")

// NewParser returns a parser whose errors are cheap, as most only become notes.
func NewParser(text []byte, dialect *syntax.Dialect, builder syntax.Builder) *syntax.Parser {
	parser := syntax.NewParser("", text, dialect, builder)
	parser.Quiet = true
	return parser
}

// Parse reads the expression that fills a span. What the parser did not expect
// may well be valid in the language, so that is only ErrSyntax.
func Parse(parser *syntax.Parser, at Span) (syntax.Value, error) {
	value, err := parser.Expression(int(at.Start), int(at.End))
	if err == nil && value.End != at.End || err != nil && strings.HasPrefix(err.Error(), "expected ") {
		err = ErrSyntax
	}
	return value, err
}
