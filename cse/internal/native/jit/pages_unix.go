//go:build unix

package jit

import "golang.org/x/sys/unix"

func allocate(size int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
}

// makeExecutable relies on the system to bring Arm's instruction cache up to date,
// as Linux and macOS do when a page first becomes executable.
func makeExecutable(pages []byte) error { return unix.Mprotect(pages, unix.PROT_READ|unix.PROT_EXEC) }

func release(pages []byte) { _ = unix.Munmap(pages) } // it fails only for pages that are not mapped
