//go:build !amd64 || purego

package solver

// kernels returns the kernels that this CPU runs, narrowest first.
func kernels() []kernel { return []kernel{portable} }
