//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "entries_amd64.h"

// ADD_TWO adds the weights of two lanes to AX and BX. A gather instruction would
// be slower.
#define ADD_TWO(a, b) \
	MOVL (a)(SP), DX    \
	MOVL (b)(SP), R8    \
	ADDW (DI)(DX*2), AX \
	ADDW (DI)(R8*2), BX

#define ADD_EIGHT(at) \
	ADD_TWO(at, at+4)     \
	ADD_TWO(at+8, at+12)  \
	ADD_TWO(at+16, at+20) \
	ADD_TWO(at+24, at+28)

// func findAVX2(l *indexer, e *entries, mover, other, moves, replies uint64)
TEXT ·findAVX2(SB), NOSPLIT, $0-48
	MOVQ l+0(FP), SI
	MOVQ e+8(FP), R14
	LEAQ mover+16(FP), AX
	LEAQ other+24(FP), BX
	MOVQ moves+32(FP), R10
	MOVQ replies+40(FP), R11
	FIND_ENTRIES
	RET

// func sumAVX2(l *indexer, table *int16, mover, other, moves, replies uint64) int16
TEXT ·sumAVX2(SB), NOSPLIT, $224-50
	MOVQ l+0(FP), SI
	MOVQ SP, R14
	LEAQ mover+16(FP), AX
	LEAQ other+24(FP), BX
	MOVQ moves+32(FP), R10
	MOVQ replies+40(FP), R11
	FIND_ENTRIES
	MOVQ table+8(FP), DI
	XORL AX, AX
	XORL BX, BX
	ADD_EIGHT(0)
	ADD_EIGHT(32)
	ADD_EIGHT(64)
	ADD_EIGHT(96)
	ADD_EIGHT(128)
	ADD_EIGHT(160)
	ADD_EIGHT(192)
	ADDW BX, AX
	MOVW AX, ret+48(FP)
	RET
