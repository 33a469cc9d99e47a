// Package disassemble lets tests read machine code through binutils' objdump.
package disassemble

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/hapax/internal/base/testtool"
)

// Check fails the test unless the code is the given instructions. Program is the
// objdump to run, and machine its name for the processor.
func Check(t *testing.T, program, machine string, code []byte, want []string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "code")
	if err := os.WriteFile(path, code, 0o600); err != nil {
		t.Fatal(err)
	}
	listing, err := exec.Command(testtool.Find(t, program), "-D", "-b", "binary", "-m", machine, "--no-show-raw-insn", path).Output()
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for line := range strings.Lines(string(listing)) {
		if _, text, found := strings.Cut(line, ":\t"); found {
			text, _, _ = strings.Cut(strings.TrimPrefix(text, "{evex} "), "//")
			got = append(got, strings.Join(strings.Fields(text), " "))
		}
	}
	if len(got) != len(want) {
		t.Errorf("%d instructions, want %d", len(got), len(want))
	}
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Errorf("instruction %d is %q, want %q", i, got[i], want[i])
		}
	}
}
