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

// As ADD_PRODUCTS and ADD_ROW, with a whole row in one register.
#define ADD_PRODUCTS_512(offset, sums) \
	VMULPD.BCST offset(SI), Z8, Z10; \
	VADDPD      Z10, sums, sums

#define ADD_ROW_512(sums) \
	VADDPD  (DI), sums, sums; \
	VMOVUPD sums, (DI);       \
	LEAQ    (DI)(BX*8), DI

// func addTileAVX512(c *float64, stride int, x, y *float64, depth int)
TEXT ·addTileAVX512(SB), NOSPLIT, $0-40
	MOVQ c+0(FP), DI
	MOVQ stride+8(FP), BX
	MOVQ x+16(FP), SI
	MOVQ y+24(FP), DX
	MOVQ depth+32(FP), CX
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3

next:
	VMOVUPD (DX), Z8
	ADD_PRODUCTS_512(0, Z0)
	ADD_PRODUCTS_512(8, Z1)
	ADD_PRODUCTS_512(16, Z2)
	ADD_PRODUCTS_512(24, Z3)
	ADDQ $64, SI
	ADDQ $64, DX
	DECQ CX
	JNZ  next

	ADD_ROW_512(Z0)
	ADD_ROW_512(Z1)
	ADD_ROW_512(Z2)
	ADD_ROW_512(Z3)
	VZEROUPPER
	RET

// Adds four values of the column at AX, times the entry's value in Y8, to their sums.
#define ADD_WEIGHTED(offset, sums) \
	VMULPD offset(AX), Y8, Y9; \
	VADDPD Y9, sums, sums

// func weightedSumAVX(sum, columns *stripColumn, entries *Entry, count int)
TEXT ·weightedSumAVX(SB), NOSPLIT, $0-32
	MOVQ sum+0(FP), DI
	MOVQ columns+8(FP), DX
	MOVQ entries+16(FP), SI
	MOVQ count+24(FP), CX
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3
	VXORPD Y4, Y4, Y4
	VXORPD Y5, Y5, Y5
	VXORPD Y6, Y6, Y6
	VXORPD Y7, Y7, Y7

next:
	MOVQ (SI), AX
	SHLQ $8, AX // a column has 256 bytes
	ADDQ DX, AX
	VBROADCASTSD 8(SI), Y8
	ADD_WEIGHTED(0, Y0)
	ADD_WEIGHTED(32, Y1)
	ADD_WEIGHTED(64, Y2)
	ADD_WEIGHTED(96, Y3)
	ADD_WEIGHTED(128, Y4)
	ADD_WEIGHTED(160, Y5)
	ADD_WEIGHTED(192, Y6)
	ADD_WEIGHTED(224, Y7)
	ADDQ $16, SI
	DECQ CX
	JNZ  next

	VMOVUPD Y0, (DI)
	VMOVUPD Y1, 32(DI)
	VMOVUPD Y2, 64(DI)
	VMOVUPD Y3, 96(DI)
	VMOVUPD Y4, 128(DI)
	VMOVUPD Y5, 160(DI)
	VMOVUPD Y6, 192(DI)
	VMOVUPD Y7, 224(DI)
	VZEROUPPER
	RET
