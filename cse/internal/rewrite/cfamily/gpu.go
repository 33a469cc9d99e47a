package cfamily

import (
	"strings"

	"example.com/hapax/cse/internal/rewrite/source"
)

// CUDA is read as C++, and OpenCL as C. What they add is qualifiers, the indexes
// of a thread, and functions whose point is their rounding or their speed. Those
// functions have no effects, and their calls stay as they are written.

const (
	gpuQualifiers source.Set = "__host__ __device__ __global__ __forceinline__ __noinline__ __constant__ __managed__ __shared__" +
		" __kernel __global __local __constant __private "
	threadIndexes source.Set = " threadIdx blockIdx blockDim gridDim warpSize "
	// gpuFunctions are known not to be macros.
	gpuFunctions source.Set = " __syncthreads __syncwarp __threadfence atomicAdd barrier CLK_LOCAL_MEM_FENCE CLK_GLOBAL_MEM_FENCE" +
		" get_global_id get_local_id get_group_id get_global_size get_local_size get_num_groups "
)

// predefine sets up what a dialect has without any header.
func (r *reader) predefine() {
	r.overloadsPlainNames = r.language == CUDA || r.language == OpenCL
	if r.language != OpenCL {
		return
	}
	for _, name := range []string{"kernel", "global", "local", "constant", "private"} {
		r.macros[name] = &macro{isDecoration: true}
	}
	for _, name := range []string{"uint", "ulong", "ushort", "uchar"} {
		r.macros[name] = &macro{asType: &cType{kind: integer}}
	}
}

// isSharedByThreads reports a declaration of a variable that other threads may read and write.
func (r *reader) isSharedByThreads(s specified, d declarator) bool {
	return d.pointers == 0 && (r.specifies(s, " __shared__ __local ") || r.language == OpenCL && r.specifies(s, " local "))
}

// intrinsicKind returns the type of a call of one of the dialect's own
// functions, given the common type of its arguments. It is other for any other name.
func (r *reader) intrinsicKind(name string, arguments kind) kind {
	const (
		overloaded source.Set = " rsqrt rcbrt sinpi cospi exp10 erfinv erfcinv erfcx normcdf min max "
		fastSingle source.Set = " __sinf __cosf __tanf __expf __exp10f __logf __log2f __log10f __powf __fdividef __saturatef fdividef "
		// These end in a rounding mode, such as _rn.
		roundedSingle source.Set = " __fadd __fsub __fmul __fdiv __frcp __fsqrt __frsqrt __fmaf "
		roundedDouble source.Set = " __dadd __dsub __dmul __ddiv __drcp __dsqrt __fma "
		openCL        source.Set = " rsqrt sinpi cospi tanpi exp10 mad clamp mix step smoothstep sign pown powr rootn degrees radians min max "
	)
	stem, mode, _ := strings.Cut(name, "_r")
	isRounded := len(mode) == 1
	switch {
	case r.language == OpenCL && (openCL.Has(name) || isFastOpenCL(name)):
		return arguments
	case r.language != CUDA:
	case overloaded.Has(name) && (arguments != integer || name == "min" || name == "max"):
		return arguments
	case fastSingle.Has(name), isRounded && roundedSingle.Has(stem), strings.HasSuffix(name, "f") && overloaded.Has(name[:len(name)-1]):
		return single
	case isRounded && roundedDouble.Has(stem):
		return double
	}
	return other
}

func isFastOpenCL(name string) bool {
	const fast source.Set = " cos divide exp exp2 exp10 log log2 log10 powr recip rsqrt sin sqrt tan "
	precision, function, _ := strings.Cut(name, "_")
	return (precision == "native" || precision == "half") && fast.Has(function)
}
