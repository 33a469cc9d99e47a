package results

import (
	"bytes"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// LongestOutput is the most bytes of a command's output that a record holds.
const LongestOutput = 64 << 10

// deepestOutput is well within what readers of JSON accept.
const deepestOutput = 100

// SetOutput stores what a command printed: parsed, if it is a JSON object, and
// otherwise as text. It returns false if that is not text, and needs a side file.
func (r *Record) SetOutput(printed []byte) bool {
	if !utf8.Valid(printed) || bytes.IndexByte(printed, 0) >= 0 {
		return false
	}
	if object := jsontext.Value(bytes.TrimPrefix(printed, []byte("\uFEFF"))); isPortableObject(object) {
		r.Output = object
	} else {
		r.Text = string(printed)
	}
	return true
}

// isPortableObject tells whether a value is an object that pandas and DuckDB
// can both read. One that they cannot would make them refuse the whole file.
func isPortableObject(value jsontext.Value) bool {
	if value.Kind() != '{' || !value.IsValid() {
		return false
	}
	tokens := jsontext.NewDecoder(bytes.NewBuffer(value))
	for {
		token, err := tokens.ReadToken()
		if err != nil {
			return err == io.EOF
		}
		if tokens.StackDepth() > deepestOutput || token.Kind() == '0' && !fitsIn64Bits(token.String()) {
			return false
		}
	}
}

// fitsIn64Bits tells whether a number fits a float, and its whole digits an
// integer, which is how pandas reads them.
func fitsIn64Bits(number string) bool {
	_, floatErr := strconv.ParseFloat(number, 64)
	_, wholeErr := strconv.ParseInt(number[:strings.IndexAny(number+".", ".eE")], 10, 64)
	return floatErr == nil && wholeErr == nil
}
