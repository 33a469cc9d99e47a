//go:build !windows

package cli

import "syscall"

const errClosedPipe = syscall.EPIPE
