package source

// A Preprocessor has what a compiler would be told about headers and macros.
type Preprocessor struct {
	Defines []string // as for -D: NAME, or NAME=VALUE
	Forced  []string // headers that count as included before the first line
	// Find looks for a header that a file includes, in quotes or in angle
	// brackets. It returns a nil header if there is none. If Find is nil, no header is read.
	Find func(name, from string, isQuoted bool) (*Header, error)
}

// A Header is a file that is read only for what it declares.
type Header struct {
	Path string
	Text []byte
}
