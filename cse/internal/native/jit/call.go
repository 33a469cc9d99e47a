//go:build (amd64 || arm64) && !purego

package jit

import "unsafe"

// call enters code by the convention of C.
//
//go:noescape
func call(entry uintptr, in, out, work unsafe.Pointer, start, end, total int)

// callOnStack is like call, with a work area in its own frame, which Go does not clear.
//
//go:noescape
func callOnStack(entry uintptr, in, out unsafe.Pointer)

const canCall = true
