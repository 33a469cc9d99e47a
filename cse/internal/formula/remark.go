package formula

import (
	"maps"
	"regexp"
	"sync"
)

// Files that people save hold more than formulas: a description beside them, or a program around them.

// A quoted name with no blank, such as Maple's `m[1]`, may well be a formula.
var quotedText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^\\s*(\"([^\"\\\\]|\\\\.)*\"|`[^` ]* [^`]*`)[ \t]*([;:\r\n]|$)")
})

// skipRemark passes over a statement such as Info := "Kerr metric", and returns
// its end, or else 0. No formula may then read that name.
func (r *reader) skipRemark(name string, body int) int {
	if i := r.parser.Skip(body, true); name == "" || i == len(r.text) || r.text[i] != '"' && r.text[i] != '`' || r.words.has(name) {
		return 0
	}
	remark := quotedText().Find(r.text[body:])
	if remark == nil {
		return 0
	}
	if !r.hasRemarks {
		r.formulas, r.hasRemarks = maps.Clone(r.formulas), true
	}
	r.formulas[name] = notANumber("text")
	return body + len(remark)
}

var wolframProgram = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(<\||(Module|Block|With|BeginPackage|Begin)\[)`)
})

// explain gives the cause of a fault in a statement that is a piece of a Mathematica program.
func (r *reader) explain(err error, body int) error {
	if !r.WolframTokens || !wolframProgram().Match(r.text[body:]) {
		return err
	}
	return r.parser.Errorf(r.parser.Skip(body, true), "this starts a program or an association, and only formulas can be read; save those alone, as with Put[formulas, \"file.wl\"]")
}

// Packages that change the meaning of arithmetic, such as Maple's RealDomain, are not among these.
var (
	wolframPreamble = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(Clear|ClearAll|Remove)\[[^\[\]]*\][ \t]*([;\r\n]|$)`)
	})
	maplePreamble = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(restart|with\(\s*(LinearAlgebra|linalg|VectorCalculus|CodeGeneration|codegen|DEtools|plots)\s*\))\s*[;:]`)
	})
)

// skipPreamble passes over a statement such as restart, and returns its end, or
// else 0. It must come before any formula, which it might otherwise undo.
func (r *reader) skipPreamble(start int) int {
	if r.preamble == nil || r.words.count > 0 {
		return 0
	}
	if found := r.preamble().Find(r.text[start:]); found != nil {
		return start + len(found)
	}
	return 0
}

// functionDefinition matches the start of f[x_] := or of Maple's f := (x, y) -> and f := proc.
var functionDefinition = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\pL\d_]+(\[[\pL\d\\\[\]]+_[^=]*\]\s*:?=|\s*:=\s*(proc\s*\(|\(?[\pL\d_, ]+\)?\s*->))`)
})

// refuseDefinition gives the cause of a fault in a statement that defines a function.
func (r *reader) refuseDefinition(start int) error {
	if !r.evaluatesLate || !functionDefinition().Match(r.text[start:]) {
		return nil
	}
	return r.parser.Errorf(start, "this defines a function, and only formulas can be read; assign its formula to a plain name")
}
