// Bench races hapax against its peers, checks the answers, and prints a
// Markdown table. See docs/performance.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// suites are the groups of jobs. Each file that holds one adds it from init.
var suites []func(*bench)

func main() {
	log.SetFlags(0)
	b := &bench{}
	flag.StringVar(&b.dataFolder, "data", "", "`folder` of public inputs, with sudoku, cse and tour inside")
	flag.StringVar(&b.peerFolder, "peers", "", "`folder` to search for peers before the PATH")
	flag.IntVar(&b.rounds, "rounds", 3, "runs of each contender; the best counts")
	flag.IntVar(&b.core, "core", 0, "the core that one-core jobs are pinned to")
	flag.BoolVar(&b.list, "list", false, "print the jobs' names and run nothing")
	flag.TextVar(&b.only, "only", regexp.MustCompile(""), "run only the jobs whose names match this `regexp`")
	flag.Parse()
	if err := b.runSuites(); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) runSuites() (err error) {
	if b.scratchFolder, err = os.MkdirTemp("", "hapax-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratchFolder)
	if !b.list {
		fmt.Println("| job | hapax | against | its figure | ratio | target | note |\n|---|---|---|---|---|---|---|")
	}
	for _, suite := range suites {
		suite(b)
	}
	if len(b.missing) > 0 {
		fmt.Printf("\nMissing: %s.\n", strings.Join(b.missing, ", "))
	}
	if b.failures > 0 {
		return fmt.Errorf("jobs that failed: %d", b.failures)
	}
	return nil
}

// build compiles hapax with the given build tags, once, and returns its path.
func (b *bench) build(tags string) string {
	path := filepath.Join(b.scratchFolder, "hapax"+tags)
	if _, err := os.Stat(path); err != nil {
		cmd := exec.Command("go", "build", "-tags", tags, "-o", path, "example.com/hapax/cmd/hapax")
		cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		check(cmd.Run())
	}
	return path
}
