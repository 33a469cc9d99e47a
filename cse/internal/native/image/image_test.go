package image_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"example.com/hapax/cse/internal/native"
	"example.com/hapax/cse/internal/native/arm64"
	"example.com/hapax/cse/internal/native/image"
	"example.com/hapax/cse/internal/native/machine"
	"example.com/hapax/cse/internal/native/prim"
	"example.com/hapax/cse/internal/native/x86"
	"example.com/hapax/internal/base/testtool"
)

func run(t *testing.T, words ...string) string {
	t.Helper()
	out, err := exec.Command(testtool.Find(t, words[0]), words[1:]...).Output()
	if err != nil {
		t.Fatalf("%v: %v", words, err)
	}
	return string(out)
}

// linked returns the image of x*y, with kernels that ask for a work area of at least some size.
func linked(t *testing.T, c image.Convention, target *machine.Target, workSize int) image.Image {
	b := prim.NewBuilder(prim.Float64)
	p := native.Program{Program: b.Finish(b.Mul(b.Input(0), b.Input(1))), Inputs: 2}
	call, err := p.Call(target)
	if err != nil {
		t.Fatal(err)
	}
	batch, err := p.Batch(target)
	if err != nil {
		t.Fatal(err)
	}
	call.WorkSize, batch.WorkSize = max(call.WorkSize, workSize), max(batch.WorkSize, workSize)
	return image.Link(c, call, batch)
}

func TestACProgramRunsTheImage(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the compilers and emulators are those of Linux on x86-64")
	}
	haswell := []string{"qemu-x86_64-static", "-cpu", "Haswell"}
	for name, s := range map[string]struct {
		convention         image.Convention
		target             *machine.Target
		compiler, emulator []string
	}{
		"System V":  {image.SystemV, x86.AVX2, []string{"gcc"}, haswell},
		"Microsoft": {image.Microsoft, x86.AVX2, []string{"gcc", "-DMS_ABI"}, haswell},
		"AAPCS64":   {image.AAPCS64, arm64.NEON, []string{"aarch64-linux-gnu-gcc", "-static"}, []string{"qemu-aarch64-static"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			loader, file := filepath.Join(t.TempDir(), "loader"), filepath.Join(t.TempDir(), "image")
			run(t, append(s.compiler, "-O2", "-o", loader, "testdata/loader.c", "-lm")...)
			for workSize, onHeap := range map[int]int{0: 0, 30_000: 0, 1 << 20: 1} {
				code := linked(t, s.convention, s.target, workSize)
				if err := os.WriteFile(file, code.Bytes, 0o600); err != nil {
					t.Fatal(err)
				}
				got := run(t, slices.Concat(s.emulator, []string{loader, file, fmt.Sprint(code.Call), fmt.Sprint(code.Batch)})...)
				if want := fmt.Sprint("0.3; 0.0 0.2 0.3 0.0; kept 16, flags 0, leaked 0, heap ", onHeap); got != want {
					t.Errorf("with a work area of %d:\n got %s\nwant %s", workSize, got, want)
				}
			}
		})
	}
}
