package cse

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"example.com/hapax/cse/internal/rewrite/source"
)

// A Preprocessor has what a compiler is told about a file in C, C++, CUDA, OpenCL or Fortran.
type Preprocessor struct {
	IncludeDirs []string // as for -I. A quoted header is first looked for beside the file that includes it.
	Defines     []string // as for -D: NAME, or NAME=VALUE
	Undefines   []string // as for -U: macros that are not defined, unless by Defines or a #define in sight
	Includes    []string // as for -include: headers that come before the first line

	// ReadHeader returns the text of a file, as [os.ReadFile] does. A header
	// that does not exist is no error. If ReadHeader is nil, none is read.
	ReadHeader func(path string) ([]byte, error)
	// ReadDir lists a folder, as [os.ReadDir] does, so that the file of a Fortran
	// module is found in any letter case. It may be nil.
	ReadDir func(path string) ([]fs.DirEntry, error)
}

func (p Preprocessor) forFrontEnd() source.Preprocessor {
	converted := source.Preprocessor{Defines: p.Defines, Undefines: p.Undefines, Forced: p.Includes}
	if p.ReadHeader != nil {
		finder := &headerFinder{p, map[string]*source.Header{}, map[string][]fs.DirEntry{}}
		converted.Find, converted.Spell = finder.find, finder.spell
	}
	return converted
}

// A headerFinder reads each header once, so that a file and its rewrite see the same.
type headerFinder struct {
	Preprocessor
	read   map[string]*source.Header // nil for a path that has none
	listed map[string][]fs.DirEntry  // by folder
}

// spell returns the name of the first file that differs from a name only in letter case, or else that name.
func (f *headerFinder) spell(name, from string) string {
	for _, folder := range append([]string{filepath.Dir(from)}, f.IncludeDirs...) {
		if _, isListed := f.listed[folder]; !isListed && f.ReadDir != nil {
			f.listed[folder], _ = f.ReadDir(folder) // as for a compiler, a folder need not exist
		}
		for _, entry := range f.listed[folder] {
			if strings.EqualFold(entry.Name(), name) {
				return entry.Name()
			}
		}
	}
	return name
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
