// Package examples holds the inputs of "hapax demo".
package examples

import "embed"

// Files are the examples that are built into the command.
//
//go:embed lab.yaml original.txt suspect.txt train.csv test.csv spring.txt
var Files embed.FS
