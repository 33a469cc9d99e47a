package matlab

import "example.com/hapax/cse/internal/rewrite/source"

const (
	opensBlock  source.Set = " if for parfor while switch try function classdef spmd do unwind_protect "
	closesBlock source.Set = " end endif endfor endparfor endwhile endswitch end_try_catch endfunction endclassdef until" +
		" end_unwind_protect endproperties endmethods endevents endenumeration "
	loops       source.Set = " for parfor while do "
	standsAlone source.Set = " else otherwise try do unwind_protect unwind_protect_cleanup "
	keywords               = opensBlock + closesBlock + standsAlone + " elseif case catch "
	// These are keywords only directly within classdef.
	classSections source.Set = " properties methods events enumeration "
)

// A statement is a range of tokens, without its terminator.
type statement struct {
	from, to  int
	workspace *workspace
	block     string // the keyword of the innermost block around it
	inTry     bool
	inLoop    bool
}

// split finds the statements. A keyword starts one even without a terminator before it.
func (r *reader) split() []statement {
	var statements []statement
	for from := 0; from < len(r.List); {
		to := from
		if !terminators.Has(r.At(from)) {
			to = r.Next(from)
			isWhole := standsAlone.Has(r.At(from)) || closesBlock.Has(r.At(from)) && r.At(from) != "until"
			for !isWhole && to < len(r.List) && !r.endsStatement(to) {
				to = r.Next(to)
			}
			statements = append(statements, statement{from: from, to: to})
		}
		from = max(to, from+1)
	}
	return statements
}

func (r *reader) endsStatement(i int) bool {
	if r.Kind(i) == source.Word {
		return r.At(i-1) != "." && keywords.Has(r.At(i))
	}
	return r.Kind(i) == source.Sign && terminators.Has(r.At(i))
}

// opens reports whether a statement opens a block, within one of the given keyword.
func (r *reader) opens(s statement, within string) bool {
	word := r.At(s.from)
	isSection := within == "classdef" && classSections.Has(word) || within == "function" && word == "arguments"
	return opensBlock.Has(word) || isSection && r.Find(s.from, s.to, " = ") == s.to
}

// functionsEnd reports whether the file closes its functions. If it does not,
// each ends where the next begins.
func (r *reader) functionsEnd(statements []statement) bool {
	var open []string
	for _, s := range statements {
		within := ""
		if len(open) > 0 {
			within = open[len(open)-1]
		}
		if closesBlock.Has(r.At(s.from)) && len(open) > 0 {
			if within == "function" {
				return true
			}
			open = open[:len(open)-1]
		} else if r.opens(s, within) {
			open = append(open, r.At(s.from))
		}
	}
	return false
}

// place tells each statement its workspace and its block.
func (r *reader) place(statements []statement) {
	functionsEnd := r.functionsEnd(statements)
	open := []statement{{workspace: r.newWorkspace(true)}} // what holds within each open block
	for i := range statements {
		s, word := &statements[i], r.At(statements[i].from)
		if word == "function" && !functionsEnd {
			open = open[:1]
		}
		within := open[len(open)-1]
		if word == "function" {
			if within.workspace.isScript {
				within.workspace = r.newWorkspace(false)
			} else { // a nested function shares its parent's variables
				within.workspace.isOpen = true
			}
		}
		within.inLoop = within.inLoop || loops.Has(word)
		s.workspace, s.block, s.inTry, s.inLoop = within.workspace, within.block, within.inTry, within.inLoop
		if closesBlock.Has(word) && len(open) > 1 {
			open = open[:len(open)-1]
		} else if r.opens(*s, within.block) {
			within.block, within.inTry = word, within.inTry || word == "try" || word == "unwind_protect"
			open = append(open, within)
		}
	}
}
