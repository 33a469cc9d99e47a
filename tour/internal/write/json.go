package write

import (
	"context"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/hapax/tour/internal/axis"
	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/exact"
	"example.com/hapax/tour/internal/planner"
)

// JSONLines writes an object for each point.
func JSONLines(ctx context.Context, w io.Writer, p *planner.Plan) error {
	return writeObjects(ctx, w, p, "{", "}\n")
}

// JSONArray writes one array of those objects. It is all on one line, since that is
// what a step of a CI job can hand to the next.
func JSONArray(ctx context.Context, w io.Writer, p *planner.Plan) error {
	one := big.NewInt(1)
	_, err := io.WriteString(w, "[")
	if err == nil {
		err = writeObjects(ctx, w, p.Slice(new(big.Int), one), "{", "}")
	}
	if err == nil {
		err = writeObjects(ctx, w, p.Slice(one, nil), ",{", "}")
	}
	if err == nil {
		_, err = io.WriteString(w, "]\n")
	}
	return err
}

func writeObjects(ctx context.Context, w io.Writer, p *planner.Plan, opening, closing string) error {
	keys, bare := make([][]byte, len(p.Columns)), make([]bool, len(p.Columns))
	for i, c := range p.Columns {
		keys[i], bare[i] = append(appendString([]byte{','}, c.Name), ':'), isBare(c)
	}
	keys[0] = append([]byte(opening), keys[0][1:]...)
	return writeRows(ctx, w, p, rowLayout{cell: func(row []byte, column int, value coord.Value) []byte {
		if row = append(row, keys[column]...); bare[column] {
			row = p.Columns[column].AppendText(row, value)
		} else {
			row = appendString(row, p.Columns[column].Text(value))
		}
		if column == len(keys)-1 {
			row = append(row, closing...)
		}
		return row
	}})
}

func appendString(text []byte, s string) []byte {
	text, _ = jsontext.AppendQuote(text, s) // it mends invalid UTF-8, which is its only error
	return text
}

// isBare reports whether a column goes without quotes. It has one type: booleans,
// or numbers if a reader would change none of them, or else strings.
func isBare(c *axis.Column) bool {
	switch {
	case c.Numeric() && c.Choice:
		return false
	case c.Range != nil:
		return rangeSurvives(c.Range)
	}
	return NeedNoQuotes(c.Texts)
}

// NeedNoQuotes reports whether the values of a column are all booleans, or all numbers that survive.
func NeedNoQuotes(texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return text != "true" && text != "false" }) ||
		!slices.ContainsFunc(texts, func(text string) bool { return !exact.IsNumber(text) || !survives(text) })
}

// maxSafeInteger is the largest whole number that a float64 tells from the next.
const maxSafeInteger = 1<<53 - 1

// rangeSurvives reports whether a float64 holds all the digits of a range's numbers.
func rangeSurvives(r *axis.Range) bool {
	const safeDigits, maxDecimals = 15, 300
	limit := exact.Int(maxSafeInteger)
	if r.Decimals > 0 {
		limit = exact.Ten(safeDigits)
	}
	return r.Decimals < maxDecimals && r.First.Abs().Cmp(limit) <= 0 && r.Scaled(r.Count-1).Abs().Cmp(limit) <= 0
}

// survives reports whether a number comes back from a reader that keeps it as a
// float64. These do not: 007, 3.10, and 9007199254740993.
func survives(text string) bool {
	_, fraction, _ := strings.Cut(text, ".")
	padded := strings.HasSuffix(fraction, "0") && strings.Trim(fraction, "0") != "" && !strings.ContainsAny(fraction, "eE")
	float, err := strconv.ParseFloat(text, 64)
	if padded || err != nil || !jsontext.Value(text).IsValid() {
		return false
	}
	// A float is often printed with 17 digits, where fewer would do.
	typed, _, _ := exact.Parse(text)
	shortest, _, _ := exact.Parse(strconv.FormatFloat(float, 'g', -1, 64))
	longest, _, _ := exact.Parse(strconv.FormatFloat(float, 'g', 17, 64))
	isInteger := !strings.ContainsAny(text, ".eE")
	return (typed.Cmp(shortest) == 0 || typed.Cmp(longest) == 0) && (!isInteger || math.Abs(float) <= maxSafeInteger)
}
