//go:build !purego

// The kernels leave R18 to R29 and the stack pointer alone.

TEXT ·call(SB), 0, $16-56
	MOVD entry+0(FP), R16
	MOVD in+8(FP), R0
	MOVD out+16(FP), R1
	MOVD work+24(FP), R2
	MOVD start+32(FP), R3
	MOVD end+40(FP), R4
	MOVD total+48(FP), R5
	CALL (R16)
	RET

// The frame has maxStackWork bytes, and room to align them above the saved link register.
TEXT ·callOnStack(SB), 0, $8272-24
	MOVD entry+0(FP), R16
	MOVD in+8(FP), R0
	MOVD out+16(FP), R1
	ADD  $(8+63), RSP, R2
	AND  $-64, R2
	CALL (R16)
	RET
