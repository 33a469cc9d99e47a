package fortran

import (
	"strings"
)

// macros is what the preprocessor's lines define. Macros are not expanded: a
// statement that has one stays as it is.
type macros struct {
	defined   map[string]bool
	mentioned map[string]bool // in a definition, so any statement with a macro may use them
}

func newMacros() macros { return macros{map[string]bool{}, map[string]bool{}} }

func (m macros) define(definition string) {
	for at, name := range names(strings.ToLower(strings.TrimSpace(definition))) {
		if at == 0 {
			m.defined[name] = true
		} else {
			m.mentioned[name] = true
		}
	}
}

// maxIncludes bounds the files that are read for one, which may include itself.
const maxIncludes = 1000

// withIncludes returns the statements of a text, and after each INCLUDE or
// #include those of the file that it names.
func (r *reader) withIncludes(scanned *scanner, depth int) (all []*statement) {
	for _, s := range scanned.statements {
		s.offset, s.isIncluded = len(r.code), depth > 0
		r.code, all = append(r.code, s.code...), append(all, s)
		word, rest := cutName(strings.TrimSpace(s.code))
		if s.role == preprocessor && word == "define" {
			r.macros.define(rest)
		}
		if s.role == preprocessor && word == "include" || s.role == other && s.code == `include""` {
			if included := r.scanOther(quoted(scanned.text[s.Start:s.End]), r.form); included != nil {
				s.role, all = preprocessor, append(all, r.withIncludes(included, depth+1)...)
			} else {
				s.role = missingInclude
			}
		}
	}
	return all
}

// quoted returns what is between the first quotes of a line.
func quoted(line string) string {
	_, name, _ := strings.Cut(strings.NewReplacer(`'`, `"`, "<", `"`, ">", `"`).Replace(line), `"`)
	name, _, _ = strings.Cut(name, `"`)
	return name
}

// scanOther scans another file, or returns nil if it is not found or makes no sense.
func (r *reader) scanOther(name string, form Form) *scanner {
	if r.includes++; r.file.Preprocessor.Find == nil || r.includes > maxIncludes {
		return nil
	}
	header, _ := r.file.Preprocessor.Find(name, r.file.Name, true)
	if header == nil {
		return nil
	}
	scanned, err := scanFile(name, string(header.Text), form)
	if err != nil {
		return nil
	}
	return scanned
}

// module returns the scope of a module, or nil if it is out of sight. One that is
// not in this file is looked for in a file of its own name, as it is spelled.
func (r *reader) module(name, spelled string) *scope {
	if module, known := r.modules[name]; known {
		return module
	}
	r.modules[name] = nil
	for _, file := range []string{spelled + ".f90", spelled + ".F90", name + ".f90", name + ".F90", name + ".f", name + ".F"} {
		if scanned := r.scanOther(file, ByName); scanned != nil {
			if r.survey(r.withIncludes(scanned, 1)) != nil {
				r.modules[name] = nil
			}
			break
		}
	}
	return r.modules[name]
}
