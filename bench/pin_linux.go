package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// pin keeps this goroutine, and the programs that it starts, on one core.
func (b *bench) pin() (unpin func()) {
	runtime.LockOSThread()
	var all, one unix.CPUSet
	one.Set(b.core)
	check(unix.SchedGetaffinity(0, &all))
	check(unix.SchedSetaffinity(0, &one))
	return func() {
		check(unix.SchedSetaffinity(0, &all))
		runtime.UnlockOSThread()
	}
}
