// Hapax takes the repetition out of parameter sweeps, Sudoku collections and
// generated formulas. Run "hapax demo" to see each tool at work.
package main

import (
	"os"

	"example.com/hapax/internal/app/cli"
)

func main() {
	os.Exit(cli.Main())
}
