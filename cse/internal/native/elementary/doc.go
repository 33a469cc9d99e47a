// Package elementary defines the elementary and special functions as straight-line code
// in the primitive operations, once for every processor, width and format.
//
// Most follow one plan. A range reduction uses the function's identities to bring the
// argument into a short interval, a minimax polynomial approximates the function there,
// and the reduction is undone. Arguments for which that fails, such as infinities and
// subnormals, are patched by a routine that runs only when some lane needs it.
//
// Errors are within 2 units in the last place (ulp), or 4 for the error and gamma
// functions. Special values are those of C. docs/architecture/cse-functions.md has the
// methods and the measured errors.
package elementary

//go:generate go run ./generate coefficients.go
