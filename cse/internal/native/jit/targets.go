package jit

import (
	"runtime"

	"golang.org/x/sys/cpu"

	"example.com/hapax/cse/internal/native/arm64"
	"example.com/hapax/cse/internal/native/machine"
	"example.com/hapax/cse/internal/native/x86"
)

// Targets returns the targets whose code this program can run, the fastest first.
// It heeds GODEBUG, so cpu.avx512f=off there holds a program to AVX2.
func Targets() (targets []*machine.Target) {
	if !canCall {
		return nil
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL {
		targets = append(targets, x86.AVX512)
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		targets = append(targets, x86.AVX2)
	}
	if runtime.GOARCH == "arm64" {
		targets = append(targets, arm64.NEON)
	}
	return targets
}
