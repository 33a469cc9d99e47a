//go:build unix

package cli

import (
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A rig is a folder in which real runs are started and killed.
type rig struct {
	*testing.T
	folder string
}

func newRig(t *testing.T) rig {
	t.Parallel()
	return rig{t, t.TempDir()}
}

// start runs a shell command that ends in "exec hapax", with its messages in the file "said".
func (r rig) start(command string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", command+" 2>said")
	cmd.Dir = r.folder
	if err := cmd.Start(); err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() { cmd.Process.Kill() })
	return cmd
}

func (r rig) expect(cmd *exec.Cmd, status int, message string) {
	r.Helper()
	cmd.Wait()
	if got := cmd.ProcessState.ExitCode(); got != status || !strings.Contains(r.read("said"), message) {
		r.Fatalf("exit status %d, want %d and %q:\n%s", got, status, message, r.read("said"))
	}
}

func (r rig) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(r.folder, name))
	return string(text)
}

func (r rig) await(what string, ready func() bool) {
	r.Helper()
	for start := time.Now(); !ready(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			r.Fatalf("gave up waiting for %s:\n%s", what, r.read("said"))
		}
	}
}

func (r rig) awaitFile(name string) { r.await(name, func() bool { return r.read(name) != "" }) }

// awaitQuiet waits until no command of a killed run is left.
func (r rig) awaitQuiet() {
	for _, name := range []string{"r.jsonl", "r.jsonl.lock"} {
		if file, err := os.Open(filepath.Join(r.folder, name)); err == nil {
			syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
			syscall.Flock(int(file.Fd()), syscall.LOCK_UN)
			file.Close()
		}
	}
}

// results returns the sorted records without their times, and with side files read in.
func (r rig) results() []string {
	var records []string
	for line := range strings.Lines(r.read("r.jsonl")) {
		var record map[string]any
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			r.Fatalf("%v: %s", err, line)
		}
		record["started_at"], record["seconds"], record["file"] = nil, nil, r.read(record["file"].(string))
		text, _ := json.Marshal(record)
		records = append(records, string(text))
	}
	slices.Sort(records)
	return records
}

// compareWithUnbroken runs the sweep in another folder, and expects the same results.
func (r rig) compareWithUnbroken(sweep string) {
	unbroken := rig{r.T, r.TempDir()}
	unbroken.expect(unbroken.start(sweep), 0, "")
	if got, want := r.results(), unbroken.results(); !slices.Equal(got, want) {
		r.Errorf("got\n%.2000s\nwant\n%.2000s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// Each point reports the rig's settings, so one that is missed after a kill shows.
const rigSweep = `exec hapax tour run x=1:8:1 y=a,b,c,d,e,f --results r.jsonl ` +
	`--on 'x=sh -c "echo {x} >x"' --on 'y=sh -c "echo {y} >y"' ` +
	`-- sh -c 'echo >>ran; read x <x; read y <y; echo "$x $y"'`

func TestRunSurvivesKills(t *testing.T) {
	r := newRig(t)
	random := rand.New(rand.NewPCG(1, 1))
	kills := 0
	for ; ; kills++ {
		before := len(r.read("ran"))
		cmd := r.start(rigSweep)
		if kills%4 > 0 { // the others are killed as they start up
			r.await("a point", func() bool { return len(r.read("ran")) > before || r.read("said") != "" })
		}
		time.Sleep(time.Duration(random.IntN(6000)) * time.Microsecond)
		cmd.Process.Kill()
		if cmd.Wait() == nil || strings.Count(r.read("r.jsonl"), "\n") == 48 {
			break
		}
		r.awaitQuiet()
		// Anything may happen to a rig that is left alone.
		os.WriteFile(filepath.Join(r.folder, "x"), []byte("drifted\n"), 0o666)
		if kills%3 == 0 && strings.HasSuffix(r.read("r.jsonl"), "\n") {
			os.WriteFile(filepath.Join(r.folder, "r.jsonl"), []byte(r.read("r.jsonl")+`{"hapax":1,"point":{"x`), 0o666)
		}
	}
	r.compareWithUnbroken(rigSweep)
	if ran := len(r.read("ran")); kills == 0 || ran > 48+kills {
		t.Errorf("48 points ran %d times, with %d kills", ran, kills)
	}
}

// A limit on the size of files tears a write just as a full disk does.
func TestRunSurvivesAFullDisk(t *testing.T) {
	for name, sweep := range map[string]string{
		"results":   rigSweep,
		"side file": `exec hapax tour run n=10,100000,20 --results r.jsonl -- sh -c 'yes | head -c {n}'`,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.expect(r.start("ulimit -f 8; "+sweep), 2, "earlier results are safe")
			if len(r.results()) == 0 {
				t.Error("nothing was kept")
			}
			r.expect(r.start(sweep), 0, "done earlier")
			r.compareWithUnbroken(sweep)
		})
	}
}

// Its second point waits until the file "go" exists, as a grandchild with no standard input.
const waitingSweep = `exec hapax tour run x=1,2 --finally 'sh -c "echo >>parked"' --results r.jsonl -- ` +
	`sh -c '[ {x} = 1 ] || (echo >waiting; until [ -e go ]; do sleep 0.05; done) </dev/null; true'`

func (r rig) letGo() { os.WriteFile(filepath.Join(r.folder, "go"), nil, 0o666) }

func TestRunRefusesToShareTheRig(t *testing.T) {
	r := newRig(t)
	defer r.awaitQuiet()
	defer r.letGo()
	first := r.start(waitingSweep)
	r.awaitFile("waiting")
	r.expect(r.start(waitingSweep), 2, "another run is using this file")
	first.Process.Kill()
	first.Wait()
	r.expect(r.start(waitingSweep), 2, "still running")
	if r.read("parked") != "" {
		t.Error("a refused run parked the rig")
	}
	r.letGo()
	r.awaitQuiet()
	r.expect(r.start(waitingSweep), 0, "ran 1 point, 1 done earlier")
}

func TestRunIsNotBlockedByAServerThatASetterLeft(t *testing.T) {
	r := newRig(t)
	defer r.letGo()
	// The command's parent is hapax.
	const sweep = `exec hapax tour run x=1 --results r.jsonl ` +
		`--on 'x=sh -c "while [ -e r.jsonl ] && [ ! -e go ]; do sleep 0.1; done &"' ` +
		`-- sh -c '[ -e killed ] || {{ : >killed; exec 0<&- 3<&-; kill -9 $PPID; }}'`
	r.expect(r.start(sweep), -1, "")
	r.expect(r.start(sweep), 0, "ran 1 point")
}

func TestRunDoesNotBlameAPointForAShutdown(t *testing.T) {
	r := newRig(t)
	const sweep = `exec hapax tour run x=1 --results r.jsonl -- sh -c '[ -e down ] || {{ : >down; kill $PPID $$; }}'`
	r.expect(r.start(sweep), exitInterrupted, "ran 0 points, 1 left")
	r.expect(r.start(sweep), 0, "ran 1 point")
}

func TestTimeoutStopsChildrenThatLeaveTheirGroup(t *testing.T) {
	// Each holds the lock on "rig" while it runs, and leaves "overlap" if another has it.
	const drive = `flock -n rig sh -c "echo >>began; sleep 30" || [ $? != 1 ] || echo >overlap`
	for name, launch := range map[string]string{
		"own group":   `timeout 60 sh drive; true`,
		"own session": `setsid -w sh drive </dev/null 3<&-; true`,
		"orphan":      `(setsid sh drive &); sleep 30`,
	} {
		t.Run(name, func(t *testing.T) {
			if runtime.GOOS != "linux" {
				t.Skip("it needs util-linux")
			}
			r := newRig(t)
			os.WriteFile(filepath.Join(r.folder, "drive"), []byte(drive), 0o666)
			r.expect(r.start(`exec hapax tour run x=1,2 --timeout 1 --results r.jsonl -- sh -c '`+launch+`'`), 1, "2 failed")
			if r.read("began") == "" || r.read("overlap") != "" {
				t.Errorf("began %q, overlap %q", r.read("began"), r.read("overlap"))
			}
			r.expect(r.start("exec flock -n rig true"), 0, "")
		})
	}
}

func TestTimeoutSparesAServerThatASetterLeft(t *testing.T) {
	r := newRig(t)
	defer r.letGo()
	r.expect(r.start(`exec hapax tour run x=1 --timeout 0.1 --results r.jsonl `+
		`--on 'x=sh -c "(while [ -e r.jsonl ] && [ ! -e go ]; do sleep 0.05; done; echo >alive) &"' -- sleep 30`), 1, "1 failed")
	r.letGo()
	r.awaitFile("alive")
}

func TestInterruptStopsChildrenAndLosesNothing(t *testing.T) {
	for name, prelude := range map[string]string{"willing": "", "stubborn": `trap "" TERM; `} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			defer r.letGo()
			// Reading this ends only when every process that can write to it has.
			if err := syscall.Mkfifo(filepath.Join(r.folder, "alive"), 0o666); err != nil {
				t.Fatal(err)
			}
			sweep := strings.Replace(waitingSweep, "(echo >waiting;", "("+prelude+"[ -e go ] || exec 9>alive;", 1)
			cmd := r.start(sweep)
			alive, err := os.Open(filepath.Join(r.folder, "alive"))
			if err != nil {
				t.Fatal(err)
			}
			defer alive.Close()
			cmd.Process.Signal(os.Interrupt)
			r.expect(cmd, exitInterrupted, "ran 1 point, 1 left")
			alive.SetDeadline(time.Now().Add(10 * time.Second))
			if _, err := alive.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
				t.Errorf("a grandchild lives on: %v", err)
			}
			if r.read("parked") != "\n" {
				t.Error("the rig was not parked once")
			}
			r.letGo()
			r.expect(r.start(sweep), 0, "ran 1 point, 1 done earlier")
		})
	}
}
