package stream

import (
	"os"

	"golang.org/x/sys/unix"
)

// WidenPipe lets a writer run further ahead of its reader than the usual 64 KiB,
// so that the two work at once. A file that is no pipe is left as it is.
func WidenPipe(file *os.File) {
	const size = 256 << 10 // a wider one no longer stays in the cache
	if raw, err := file.SyscallConn(); err == nil {
		raw.Control(func(fd uintptr) { unix.FcntlInt(fd, unix.F_SETPIPE_SZ, size) })
	}
}
