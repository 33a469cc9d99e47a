// Package testtool finds the outside programs that some tests run.
package testtool

import (
	"os"
	"os/exec"
	"testing"
)

// Find returns the path of a program. If there is none it calls Missing.
func Find(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		Missing(t, program)
	}
	return path
}

// Missing skips the test, naming what it lacks. CI sets HAPAX_REQUIRE_TOOLS,
// which makes that a failure.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("HAPAX_REQUIRE_TOOLS") != "" {
		t.Fatalf("%s is not installed", what)
	}
	t.Skipf("%s is not installed", what)
}
