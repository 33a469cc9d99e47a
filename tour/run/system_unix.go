//go:build unix

package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// grace is how long a command has between SIGTERM and SIGKILL.
const grace = 3 * time.Second

// A processTree is a command and the processes that it starts. They have a session
// of their own, so that they can be signalled together, and so that one that
// asks for the terminal fails, where in a mere process group it would hang.
//
// They also inherit a lock on a file. A flock belongs to the open file, not to
// a process: if this process is killed, it stays locked until the last of the
// tree has gone, with no process number to go stale.
type processTree struct {
	lock   *os.File
	leader int
}

func newProcessTree(lockName string) (*processTree, error) {
	lock, err := os.OpenFile(lockName, os.O_RDONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	if err := flock(lock, syscall.LOCK_SH); err != nil {
		lock.Close()
		return nil, err
	}
	return &processTree{lock: lock}, nil
}

func (t *processTree) start(cmd *exec.Cmd) error {
	// The file is empty. It goes in twice, because ssh and sudo close all but
	// the standard streams, and scripts redirect those.
	cmd.Stdin, cmd.ExtraFiles = t.lock, []*os.File{t.lock}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	t.leader = cmd.Process.Pid
	return nil
}

// stop asks every process of the tree to end, kills those that are left after the
// grace, and returns once all have gone.
func (t *processTree) stop() error {
	known := map[int]bool{t.leader: true}
	asked := false
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		members, err := t.members(known)
		switch {
		case err != nil:
			syscall.Kill(-t.leader, syscall.SIGKILL)
			return fmt.Errorf("cannot tell whether the command has stopped: %w", err)
		case len(members) == 0:
			return nil
		case time.Since(start) > 2*grace:
			t.lock.Close() // without unlocking it
			return fmt.Errorf("process %d of the command cannot be stopped, and may be driving the rig", members[0])
		}
		for _, pid := range members {
			if time.Since(start) > grace {
				syscall.Kill(pid, syscall.SIGKILL)
			} else if !asked {
				syscall.Kill(pid, syscall.SIGTERM)
			}
		}
		asked = true // processes that start later may be cleaning up
	}
}

// A process is one that is running, and is no zombie.
type process struct{ pid, parent, session int }

// members returns the processes of the tree. A child may leave its process group,
// as timeout(1) does, or even its session. So it follows parents, and the sessions
// that members began, and adds what it finds to known, for when the parents have
// gone. A daemon that was orphaned before is found by the lock.
func (t *processTree) members(known map[int]bool) (members []int, err error) {
	others, err := listProcesses()
	ours, _ := unix.Getsid(0)
	others = slices.DeleteFunc(others, func(p process) bool { return p.session == ours })
	for _, p := range others {
		if !known[p.pid] && holdsLock(p.pid, t.lock) {
			known[p.pid] = true
		}
	}
	for before := -1; before < len(members); {
		before = len(members)
		others = slices.DeleteFunc(others, func(p process) bool {
			belongs := known[p.pid] || known[p.parent] || known[p.session]
			if belongs {
				known[p.pid], members = true, append(members, p.pid)
			}
			return belongs
		})
	}
	return members, err
}

// release unlocks the file for any server that the command has left running.
func (t *processTree) release() {
	flock(t.lock, syscall.LOCK_UN)
	t.lock.Close()
}

// lockIsHeld tells whether any process of a killed run still holds its lock.
func lockIsHeld(lockName string) (bool, error) {
	lock, err := os.OpenFile(lockName, os.O_RDWR, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer lock.Close()
	locked, err := tryLock(lock)
	return !locked, err
}

// tryLock locks a file until it is closed, unless another has it locked.
func tryLock(file *os.File) (bool, error) {
	err := flock(file, syscall.LOCK_EX)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return false, nil
	}
	return err == nil, err
}

func flock(file *os.File, how int) error {
	if err := syscall.Flock(int(file.Fd()), how|syscall.LOCK_NB); err != nil {
		return &fs.PathError{Op: "lock", Path: file.Name(), Err: err}
	}
	return nil
}

func endingOf(exit *exec.ExitError) ending {
	if status := exit.Sys().(syscall.WaitStatus); status.Signaled() {
		return ending{signalled + int(status.Signal()), fmt.Sprintf("ended by signal %d (%v)", int(status.Signal()), status.Signal())}
	}
	return ending{status: exit.ExitCode()}
}

// syncFolder makes the names of new files survive a power cut, on the file
// systems that can.
func syncFolder(name string) {
	if folder, err := os.Open(name); err == nil {
		folder.Sync()
		folder.Close()
	}
}
