// Package asm holds the generators of Hapax's vector kernels, one folder each.
// It is a module of its own so that users never download avo. Run
// "go generate ./..." here to write the assembly files again.
package asm
