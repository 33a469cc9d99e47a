//go:build unix && !linux

package run

import (
	"fmt"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/sys/unix"
)

func listProcesses() ([]process, error) {
	listing, err := exec.Command("/bin/ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "state=").Output()
	var all []process
	for line := range strings.Lines(string(listing)) {
		p, state := process{}, ""
		if _, err := fmt.Sscan(line, &p.pid, &p.parent, &state); err == nil && !strings.HasPrefix(state, "Z") {
			p.session, _ = unix.Getsid(p.pid)
			all = append(all, p)
		}
	}
	return all, err
}

// holdsLock cannot tell on these systems.
func holdsLock(int, *os.File) bool { return false }
