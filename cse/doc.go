// Package cse turns huge generated formulas into small, fast, verified code.
//
// [Optimize] reads formula text or a source file, lowers its number of
// operations, checks the result against the input, and writes it in one of
// eight languages or in the form that it came in. [Count] and [Check] measure
// and compare without changing anything.
package cse
