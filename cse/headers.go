package cse

import (
	"errors"
	"io/fs"
	"path/filepath"

	"example.com/hapax/cse/internal/rewrite/source"
)

// A Preprocessor has what a compiler is told about a file in C, C++, CUDA, OpenCL or Fortran.
type Preprocessor struct {
	IncludeDirs []string // as for -I. A quoted header is first looked for beside the file that includes it.
	Defines     []string // as for -D: NAME, or NAME=VALUE
	Includes    []string // as for -include: headers that come before the first line

	// ReadHeader returns the text of a file, as [os.ReadFile] does. A header
	// that does not exist is no error. If ReadHeader is nil, none is read.
	ReadHeader func(path string) ([]byte, error)
}

func (p Preprocessor) forFrontEnd() source.Preprocessor {
	converted := source.Preprocessor{Defines: p.Defines, Forced: p.Includes}
	if p.ReadHeader != nil {
		converted.Find = (&headerFinder{p, map[string]*source.Header{}}).find
	}
	return converted
}

// A headerFinder reads each header once, so that a file and its rewrite see the same.
type headerFinder struct {
	Preprocessor
	read map[string]*source.Header // nil for a path that has none
}

func (f *headerFinder) find(name, from string, isQuoted bool) (*source.Header, error) {
	folders := f.IncludeDirs
	if filepath.IsAbs(name) {
		folders = []string{""}
	} else if isQuoted {
		folders = append([]string{filepath.Dir(from)}, folders...)
	}
	for _, folder := range folders {
		path := filepath.Join(folder, name)
		if _, tried := f.read[path]; !tried {
			text, err := f.ReadHeader(path)
			if f.read[path] = nil; err == nil {
				f.read[path] = &source.Header{Path: path, Text: text}
			} else if !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
		if header := f.read[path]; header != nil {
			return header, nil
		}
	}
	return nil, nil
}
