// Package hapax holds the inputs of "hapax demo". The module's three libraries
// are below it, and do not import each other:
//
//   - [example.com/hapax/tour] orders a parameter sweep for the least changeover.
//   - [example.com/hapax/sudoku] finds disguised copies of puzzles.
//   - [example.com/hapax/cse] turns generated formulas into small, verified code.
package hapax

import "embed"

// Demo has the files that are built into the command, in the folder "examples".
//
//go:embed examples/lab.yaml examples/original.txt examples/suspect.txt
//go:embed examples/train.csv examples/test.csv examples/spring.txt examples/pendulum.txt
var Demo embed.FS
