package run

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

func listProcesses() ([]process, error) {
	entries, err := os.ReadDir("/proc")
	var all []process
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// It fails if the process has ended meanwhile. The fields follow its name, in brackets.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		p, state, group := process{pid: pid}, "", 0
		_, err = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &p.parent, &group, &p.session)
		if err == nil && state != "Z" && state != "X" {
			all = append(all, p)
		}
	}
	return all, err
}

// holdsLock reports whether a process has inherited a lock. A server that an
// earlier command left running has the same file open, but unlocked.
func holdsLock(pid int, lock *os.File) bool {
	for _, descriptor := range []int{0, 3} {
		// Unlike a stat of the file, this cannot hang on a network.
		theirs, err := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", pid, descriptor))
		if err != nil || filepath.Base(theirs) != filepath.Base(lock.Name()) {
			continue
		}
		ours, _ := os.Readlink(fmt.Sprint("/proc/self/fd/", lock.Fd()))
		info, _ := os.ReadFile(fmt.Sprintf("/proc/%d/fdinfo/%d", pid, descriptor))
		if theirs == ours && bytes.Contains(info, []byte("\nlock:")) {
			return true
		}
	}
	return false
}
