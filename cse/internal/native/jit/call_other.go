//go:build !(amd64 || arm64) || purego

package jit

import "unsafe"

// In this build Targets is empty, so there is no code to call.

func call(uintptr, unsafe.Pointer, unsafe.Pointer, unsafe.Pointer, int, int, int) { panic(errNoCode) }

func callOnStack(uintptr, unsafe.Pointer, unsafe.Pointer) { panic(errNoCode) }

const (
	canCall   = false
	errNoCode = "jit: this build cannot run machine code"
)
