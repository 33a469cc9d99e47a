package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"example.com/hapax/internal/base/testtool"
)

const projectRoot = "../../.."

// A step is a shell command, and what it must print; "..." matches anything.
type step struct{ command, output string }

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	commandLine  = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n`)
	needsComment = regexp.MustCompile(`<!-- needs: (.*) -->`) // programs that a page runs
	errorMessage = regexp.MustCompile(`(?m)^hapax: `)
)

func TestDocs(t *testing.T) {
	pages, _ := filepath.Glob(projectRoot + "/docs/*.md")
	deeper, _ := filepath.Glob(projectRoot + "/docs/*/*.md")
	for _, page := range append(append(pages, deeper...), projectRoot+"/README.md") {
		t.Run(strings.TrimPrefix(page, projectRoot+"/"), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			for _, needs := range needsComment.FindAllStringSubmatch(string(text), -1) {
				for program := range strings.FieldsSeq(needs[1]) {
					testtool.Find(t, program)
				}
			}
			var steps []step
			for _, block := range consoleBlock.FindAllStringSubmatch(string(text), -1) {
				outputs := commandLine.Split(block[1], -1)[1:]
				for i, command := range commandLine.FindAllStringSubmatch(block[1], -1) {
					steps = append(steps, step{command[1], outputs[i]})
				}
			}
			runSteps(t, steps)
		})
	}
}

func TestHelpExamples(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
		if cmd.HasSubCommands() {
			return
		}
		t.Run(cmd.CommandPath(), func(t *testing.T) {
			t.Parallel()
			if !strings.Contains(cmd.Example, cmd.CommandPath()) {
				t.Fatal("the help has no example")
			}
			runSteps(t, []step{{cmd.Example, "..."}})
		})
	}
	visit(Root())
}

// runSteps runs the steps in one shell, in a copy of the examples folder.
func runSteps(t *testing.T, steps []step) {
	folder, logs := t.TempDir(), t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(projectRoot+"/examples")); err != nil {
		t.Fatal(err)
	}
	// Status 1 is an answer. Anything above it is a failure, unless the page shows the message.
	script := `trap '[ $? -le 1 ] || echo "hapax: the command failed"' ERR` + "\n"
	for i, s := range steps {
		script += fmt.Sprintf("{\n%s\n} >\"$0/%d\" 2>&1\n", s.command, i)
	}
	shell := exec.Command(testtool.Find(t, "bash"), "-c", script+"true", logs)
	shell.Dir = folder
	if said, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	for i, s := range steps {
		log, err := os.ReadFile(filepath.Join(logs, fmt.Sprint(i)))
		if err != nil {
			t.Fatal(err)
		}
		if !s.accepts(string(log)) {
			t.Errorf("$ %s\nprinted:\n%s\nwant:\n%s", s.command, log, s.output)
		}
	}
}

func (s step) accepts(printed string) bool {
	pattern := regexp.QuoteMeta(strings.TrimSpace(s.output))
	pattern = strings.NewReplacer("\\.\\.\\.\n", ".*", `\.\.\.`, ".*").Replace(pattern)
	return regexp.MustCompile("(?s)^"+pattern+"$").MatchString(strings.TrimSpace(printed)) &&
		errorMessage.MatchString(printed) == errorMessage.MatchString(s.output)
}
