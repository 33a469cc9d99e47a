//go:build unix

package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// grace is how long a command has between SIGTERM and SIGKILL.
const grace = 3 * time.Second

// A family is a command and the processes that it starts. They have a session
// of their own, so that they can be signalled together, and so that one that
// asks for the terminal fails, where in a mere process group it would hang.
//
// They also inherit a lock on a file. A flock belongs to the open file, not to
// a process: if this process is killed, it stays locked until the last of the
// family has gone, with no process number to go stale.
type family struct {
	lock   *os.File
	leader int
}

func newFamily(lockName string) (*family, error) {
	lock, err := os.OpenFile(lockName, os.O_RDONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	if err := flock(lock, syscall.LOCK_SH); err != nil {
		lock.Close()
		return nil, err
	}
	return &family{lock: lock}, nil
}

func (f *family) start(cmd *exec.Cmd) error {
	// The file is empty. It goes in twice, because ssh and sudo close all but
	// the standard streams, and scripts redirect those.
	cmd.Stdin, cmd.ExtraFiles = f.lock, []*os.File{f.lock}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	f.leader = cmd.Process.Pid
	return nil
}

// stop asks the family to end, and kills what is left of it after the grace.
func (f *family) stop(leaderExited <-chan struct{}) {
	syscall.Kill(-f.leader, syscall.SIGTERM)
	deadline := time.Now().Add(grace)
	select {
	case <-leaderExited:
	case <-time.After(grace):
	}
	// The lock tells when the rest have ended. Asking after the process group
	// would count zombies too, which in a container may never be reaped.
	f.lock.Close()
	for ; time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if survives, _ := familySurvives(f.lock.Name()); !survives {
			break
		}
	}
	syscall.Kill(-f.leader, syscall.SIGKILL)
	os.Remove(f.lock.Name()) // we can no longer unlock it for a server that has left the family
}

// release unlocks the file for any server that the command has left running.
// After stop, the file is closed and this does nothing.
func (f *family) release() {
	flock(f.lock, syscall.LOCK_UN)
	f.lock.Close()
}

// familySurvives tells whether any process of a killed run still holds its lock.
func familySurvives(lockName string) (bool, error) {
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
