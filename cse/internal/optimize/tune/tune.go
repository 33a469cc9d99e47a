package tune

import (
	"fmt"
	"os"
	"strconv"
	"syscall"
)

func Int(name string, v int) int {
	if n, err := strconv.Atoi(os.Getenv(name)); err == nil {
		return n
	}
	return v
}

var verbose = Int("V", 0) > 0

func Log(args ...any) {
	if verbose {
		var r syscall.Rusage
		syscall.Getrusage(0, &r)
		fmt.Fprintf(os.Stderr, "  [%.2f] %s", float64(r.Utime.Nano()+r.Stime.Nano())/1e9, fmt.Sprintln(args...))
	}
}
