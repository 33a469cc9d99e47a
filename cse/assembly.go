package cse

import (
	"example.com/hapax/cse/internal/emit"
	"example.com/hapax/cse/internal/native/arm64"
	"example.com/hapax/cse/internal/native/assembly"
	"example.com/hapax/cse/internal/native/machine"
	"example.com/hapax/cse/internal/native/x86"
)

// processors has the target of each language that is machine code.
var processors = map[Language]*machine.Target{AVX2: x86.AVX2, AVX512: x86.AVX512, ARM64: arm64.NEON}

// checkTarget refuses a language that is unknown, or a name that it cannot take.
func checkTarget(target emit.Options) error {
	if processors[Language(target.Language)] == nil {
		return target.Check(string(AVX2), string(AVX512), string(ARM64))
	}
	target.Language = string(C) // in which the function is declared
	return target.Check()
}

// assembly returns the program as an assembly file.
func (p *Program) assembly(target emit.Options) ([]byte, error) {
	if err := checkTarget(target); err != nil {
		return nil, err
	}
	lowered, err := p.lower()
	if err != nil {
		return nil, err
	}
	return lowered.Assembly(assembly.File{
		Target: processors[Language(target.Language)], Name: target.Name,
		Inputs: p.inputs, Results: p.results, Remarks: p.layout.remarks(),
	})
}
