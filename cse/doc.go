// Package cse turns huge generated formulas into small, fast, verified code.
//
// The work has stages, and a [Program] is what passes between them. [Parse] reads
// one from formula text or a source file, and a [Builder] makes one in code.
// [Program.Optimize] lowers its cost and verifies the result, and [Program.Print]
// writes it as a function in another language, or as formula text.
//
// [Optimize] runs all the stages at once, and can also rewrite a source file where
// it stands. [Count] and [Check] measure and compare without changing anything.
// A fault in an input is an [*Error], which has its position.
package cse
