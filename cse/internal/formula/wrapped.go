package formula

import "bytes"

// unwrapped mends the numbers and names that Mathematica and Maple cut in two, with
// a backslash, at the end of a line. Each such break moves on to a place between
// tokens, so that the text keeps its length and its number of lines.
func unwrapped(text []byte, comment string) []byte {
	if !bytes.Contains(text, []byte("\\\n")) && !bytes.Contains(text, []byte("\\\r")) {
		return text
	}
	mended := make([]byte, 0, len(text))
	var breaks []byte // those that wait for their place
	for line := range bytes.Lines(text) {
		content, isCut := bytes.CutSuffix(bytes.TrimRight(line, "\r\n"), []byte(`\`))
		if isCut = isCut && (comment == "" || !bytes.Contains(line, []byte(comment))); !isCut {
			content = line
		}
		for _, c := range content {
			if len(breaks) > 0 && startsToken(mended, c) {
				mended, breaks = append(mended, breaks...), breaks[:0]
			}
			mended = append(mended, c)
		}
		breaks = append(breaks, line[len(content):]...)
	}
	return append(mended, breaks...)
}

// startsToken reports whether c certainly does not belong to the last token of a text.
func startsToken(before []byte, c byte) bool {
	if c == '+' || c == '-' {
		return !bytes.ContainsAny(before[max(len(before)-1, 0):], "eE^")
	}
	return c <= ' ' || c == ',' || c == '/'
}
