package run

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A processTree is a command and the processes that it starts, in a job object.
// If this process is killed, Windows closes the job, and that ends them all.
type processTree struct{ job windows.Handle }

func newProcessTree(string) (*processTree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	t := &processTree{job}
	if err := t.setLimits(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE); err != nil {
		windows.CloseHandle(job)
		return nil, err
	}
	return t, nil
}

func (t *processTree) setLimits(flags uint32) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = flags
	_, err := windows.SetInformationJobObject(t.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return err
}

func (t *processTree) start(cmd *exec.Cmd) error {
	// Windows hands a batch file to cmd.exe, which no quoting holds back.
	extension := strings.ToLower(filepath.Ext(cmd.Path))
	if (extension == ".bat" || extension == ".cmd") && strings.ContainsAny(strings.Join(cmd.Args[1:], ""), "\"%!^&|<>()\r\n") {
		return errors.New("a batch file would take part of an argument for a command")
	}
	// In a group of its own, it does not see Ctrl-C before we do.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.WithHandle(func(process uintptr) {
		// This fails if the process has already ended, and then nothing is lost.
		windows.AssignProcessToJobObject(t.job, windows.Handle(process))
	})
}

func (t *processTree) stop() error { return windows.TerminateJobObject(t.job, timedOut) }

// release spares any server that the command has left running.
func (t *processTree) release() {
	t.setLimits(0)
	windows.CloseHandle(t.job)
}

func lockIsHeld(string) (bool, error) { return false, nil }

// tryLock locks a file until it is closed, unless another has it locked.
func tryLock(file *os.File) (bool, error) {
	// A lock keeps readers out too, so it is on a byte far past the end.
	place := windows.Overlapped{OffsetHigh: 1 << 30}
	err := windows.LockFileEx(windows.Handle(file.Fd()), windows.LOCKFILE_EXCLUSIVE_LOCK|windows.LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place)
	switch {
	case errors.Is(err, windows.ERROR_LOCK_VIOLATION):
		return false, nil
	case err != nil:
		return false, &fs.PathError{Op: "lock", Path: file.Name(), Err: err}
	}
	return true, nil
}

func endingOf(exit *exec.ExitError) ending { return ending{status: exit.ExitCode()} }

// syncFolder has nothing to do: on NTFS, syncing a file commits its name too.
func syncFolder(string) {}
