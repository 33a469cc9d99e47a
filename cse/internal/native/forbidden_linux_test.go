package native

import (
	"os"
	"os/exec"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/hapax/cse/internal/native/prim"
)

// The test runs in a child process, which gives up the right to make memory executable.
func TestInterpretsWhereCodeIsForbidden(t *testing.T) {
	const inChild = "HAPAX_TEST_FORBID_CODE"
	target := bestTarget(t)
	if runtime.GOARCH != "amd64" {
		t.Skip("an emulator could not start the child")
	}
	if os.Getenv(inChild) == "" {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v")
		child.Env = append(os.Environ(), inChild+"=1")
		said, err := child.CombinedOutput()
		if t.Logf("%s", said); err != nil {
			t.Fatal(err)
		}
		return
	}
	if err := unix.Prctl(unix.PR_SET_MDWE, unix.PR_MDWE_REFUSE_EXEC_GAIN, 0, 0, 0); err != nil {
		t.Skip("this kernel cannot forbid it:", err)
	}
	b := prim.NewBuilder(prim.Float64)
	r, err := Load(Program{Program: b.Finish(b.Sqrt(b.Input(0))), Inputs: 1}, target)
	if err != nil || r.Target != nil {
		t.Fatalf("got %v and %v, want an interpreter", r, err)
	}
	point := []float64{9}
	if Call(r, point, point); point[0] != 3 {
		t.Errorf("got %v, want 3", point[0])
	}
}
