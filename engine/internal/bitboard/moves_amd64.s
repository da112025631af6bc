//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "lanes_amd64.h"

// func Moves(mover, other uint64) uint64
TEXT ·Moves(SB), NOSPLIT, $0-24
	JUMP_UNLESS_AVX2(·movesGo)
	PREPARE_MOVES
	VPBROADCASTQ mover+0(FP), Y0
	VPBROADCASTQ other+8(FP), Y1
	MOVES(Y0, Y1)
	VMOVQ        X2, ret+16(FP)
	VZEROUPPER
	RET

// func Flips(mover, other uint64, s int) uint64
TEXT ·Flips(SB), NOSPLIT, $0-32
	JUMP_UNLESS_AVX2(·flipsGo)
	PREPARE
	VPBROADCASTQ mover+0(FP), Y0
	VPBROADCASTQ other+8(FP), Y1
	MOVQ         s+16(FP), AX
	ANDL         $63, AX
	SQUARE_PTR(AX)
	FLIPS(Y0, Y1, AX)
	VMOVQ        X2, ret+24(FP)
	VZEROUPPER
	RET

// func CountReplies(mover, other, legal uint64) uint64
TEXT ·CountReplies(SB), NOSPLIT, $0-32
	JUMP_UNLESS_AVX2(·countRepliesGo)
	PREPARE
	VPBROADCASTQ mover+0(FP), Y0
	VPBROADCASTQ other+8(FP), Y1
	MOVQ         legal+16(FP), BX
	XORL         DX, DX
	TESTQ        BX, BX
	JZ           done

next:
	TZCNTQ  BX, AX
	SQUARE_PTR(AX)
	FLIPS(Y0, Y1, AX)
	PLAY(Y0, Y1, AX, Y7, Y8)
	MOVES(Y7, Y8)
	VMOVQ   X2, AX
	POPCNTQ AX, AX
	CMPQ    AX, $1 // sets the carry flag if there is no reply
	ADCQ    AX, DX
	BLSRQ   BX, BX
	JNZ     next

done:
	MOVQ DX, ret+24(FP)
	VZEROUPPER
	RET
