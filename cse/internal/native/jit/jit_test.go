//go:build unix || windows

package jit

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"
	"unsafe"

	"example.com/hapax/cse/internal/native/machine"
)

// faults reports whether access touches memory that it may not.
func faults(access func()) (faulted bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { faulted = recover() != nil }()
	access()
	return false
}

func TestLoadedCodeIsReadOnlyAndIsFreed(t *testing.T) {
	const code = "these bytes are never run"
	k, err := Load(machine.Code{Bytes: []byte(code)})
	if err != nil {
		t.Fatal(err)
	}
	pages := (*[len(code)]byte)(unsafe.Add(nil, k.entry))
	// Once freed, the address may be unmapped or hold something else.
	isLoaded := func() (same bool) {
		faults(func() { same = *pages == [len(code)]byte([]byte(code)) })
		return same
	}
	if !isLoaded() {
		t.Fatal("the code is not at the kernel's entry")
	}
	if !faults(func() { pages[0] = 0 }) {
		t.Fatal("the code is writable")
	}
	runtime.KeepAlive(k)
	for deadline := time.Now().Add(time.Minute); isLoaded(); runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatal("the code is still mapped")
		}
	}
}
