//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "lanes_amd64.h"

// R11 counts the children, and R12 adds up the current child's penalties.
//
// func Expand(mover, other, legal, odd uint64, children *Children) (n int)
TEXT ·Expand(SB), NOSPLIT, $0-48
	JUMP_UNLESS_AVX2(·expandGo)
	PREPARE
	VPBROADCASTQ mover+0(FP), Y0
	VPBROADCASTQ other+8(FP), Y1
	MOVQ         legal+16(FP), BX
	MOVQ         odd+24(FP), R10
	MOVQ         children+32(FP), DI
	MOVQ         $const_Corners, R8
	MOVQ         $const_innerColumns, R9
	XORL         R11, R11
	TESTQ        BX, BX
	JZ           done

next:
	TZCNTQ BX, SI
	MOVB   SI, Child_Square(DI)
	SHRXQ  SI, R10, R12
	ANDL   $1, R12
	IMULL  $-const_oddBonus, R12
	SQUARE_PTR(SI)
	ADDL   square_penalty(SI), R12
	FLIPS(Y0, Y1, SI)
	PLAY(Y0, Y1, SI, Y7, Y8)
	MOVES(Y7, Y8)
	VMOVQ  X7, CX
	VMOVQ  X8, DX
	MOVQ   CX, Child_Mover(DI)
	MOVQ   DX, Child_Other(DI)

	// Penalise the empty squares beside the discs of the side that moved.
	ORQ     DX, CX
	MOVQ    DX, AX
	ANDQ    R9, AX
	LEAQ    (AX)(AX*1), SI
	SHRQ    $1, AX
	ORQ     SI, DX
	ORQ     AX, DX
	MOVQ    DX, AX
	MOVQ    DX, SI
	SHLQ    $8, AX
	SHRQ    $8, SI
	ORQ     AX, DX
	ORQ     SI, DX
	ANDNQ   DX, CX, DX
	POPCNTQ DX, DX
	IMULL   $const_frontierPenalty, DX
	ADDL    DX, R12

	// Penalise the opponent's replies, and those on corners twice.
	VMOVQ   X2, AX
	MOVQ    AX, Child_Legal(DI)
	POPCNTQ AX, CX
	ANDQ    R8, AX
	POPCNTQ AX, AX
	ADDL    CX, AX
	IMULL   $const_replyPenalty, AX
	ADDL    R12, AX
	IMULL   $const_RankUnit, AX
	ADDL    R11, AX
	MOVL    AX, Child_Rank(DI)

	INCL  R11
	ADDQ  $Child__size, DI
	BLSRQ BX, BX
	JNZ   next

done:
	MOVQ R11, n+40(FP)
	VZEROUPPER
	RET
