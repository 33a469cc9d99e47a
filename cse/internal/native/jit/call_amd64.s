//go:build !purego

// The kernels leave BP and R14 alone, and Go itself restores X15 after assembly.

TEXT ·call(SB), 0, $16-56
	MOVQ entry+0(FP), AX
	MOVQ in+8(FP), DI
	MOVQ out+16(FP), SI
	MOVQ work+24(FP), DX
	MOVQ start+32(FP), CX
	MOVQ end+40(FP), R8
	MOVQ total+48(FP), R9
	CALL AX
	RET

// The frame has maxStackWork bytes, and room to align them.
TEXT ·callOnStack(SB), 0, $8256-24
	MOVQ entry+0(FP), AX
	MOVQ in+8(FP), DI
	MOVQ out+16(FP), SI
	LEAQ 63(SP), DX
	ANDQ $-64, DX
	CALL AX
	RET
