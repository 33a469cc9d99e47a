package fortran

import "example.com/hapax/cse/internal/rewrite/source"

// settleVariables tells the rewriter what else can reach each variable, once all statements have been read.
func (r *reader) settleVariables() {
	decides := map[any]bool{}
	for _, s := range r.scopes {
		for _, v := range s.symbols {
			r.settle(v)
			if v.Decides > 0 && (v.outlives || s.unit.savesAll) {
				decides[v.identity()] = true
			}
		}
	}
	// A decision in one unit, or in one call, may rest on a store in any other.
	for _, s := range r.scopes {
		for _, v := range s.symbols {
			if decides[v.identity()] {
				v.Decide(source.Anywhere)
			}
		}
	}
}

// identity is equal for the symbols by which several units know one variable.
func (s *symbol) identity() any {
	if s.inCommon != "" {
		return s.inCommon
	}
	return s.origin()
}

func (r *reader) settle(v *symbol) {
	s, isTemporary := v.owner, r.file.Promises.IsTemporary(v.name)
	isInModule := v.original != nil || s.keyword == "module" || s.keyword == "submodule"
	isUncertain := v.isUnseen || s.mayDeclare
	mayBeReadElsewhere := v.isDummy || isUncertain || r.outermost.mayImport
	v.Needed = v.Needed || isInModule || v.Storage != source.Local || mayBeReadElsewhere && !isTemporary
	switch {
	case v.isUnseen || isUncertain && !v.isDummy:
		v.Storage = source.Pointer
	case v.inCommon != "" && (isInModule || s.unit.isPastContains):
		v.Storage = max(v.Storage, source.Parameter)
	}
	if v.Extent = source.One; v.isArray || isUncertain {
		v.Extent = source.Many
	}
	if s.unit.unknown != "" || r.macros.mentioned[v.name] {
		v.escape()
	}
}
