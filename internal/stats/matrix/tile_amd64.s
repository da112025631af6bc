//go:build !purego

#include "textflag.h"

// Adds one value of x, times the row of y in Y8 and Y9, to a row's sums.
#define ADD_PRODUCTS(offset, left, right) \
	VBROADCASTSD offset(SI), Y10; \
	VMULPD       Y8, Y10, Y11;    \
	VMULPD       Y9, Y10, Y12;    \
	VADDPD       Y11, left, left; \
	VADDPD       Y12, right, right

// Adds a row's sums to c, and goes on to c's next row.
#define ADD_ROW(left, right) \
	VADDPD  (DI), left, left;     \
	VADDPD  32(DI), right, right; \
	VMOVUPD left, (DI);           \
	VMOVUPD right, 32(DI);        \
	LEAQ    (DI)(BX*8), DI

// func addTileAVX(c *float64, stride int, x, y *float64, depth int)
TEXT ·addTileAVX(SB), NOSPLIT, $0-40
	MOVQ c+0(FP), DI
	MOVQ stride+8(FP), BX
	MOVQ x+16(FP), SI
	MOVQ y+24(FP), DX
	MOVQ depth+32(FP), CX
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3
	VXORPD Y4, Y4, Y4
	VXORPD Y5, Y5, Y5
	VXORPD Y6, Y6, Y6
	VXORPD Y7, Y7, Y7

next:
	VMOVUPD (DX), Y8
	VMOVUPD 32(DX), Y9
	ADD_PRODUCTS(0, Y0, Y1)
	ADD_PRODUCTS(8, Y2, Y3)
	ADD_PRODUCTS(16, Y4, Y5)
	ADD_PRODUCTS(24, Y6, Y7)
	ADDQ $64, SI
	ADDQ $64, DX
	DECQ CX
	JNZ  next

	ADD_ROW(Y0, Y1)
	ADD_ROW(Y2, Y3)
	ADD_ROW(Y4, Y5)
	ADD_ROW(Y6, Y7)
	VZEROUPPER
	RET
