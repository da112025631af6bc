//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// ADD_VECTOR adds the vector of the entry at an offset to a and b.
#define ADD_VECTOR(at, a, b) \
	MOVL   (at)(SI), DX       \
	SHLQ   $6, DX             \
	VPADDW (DI)(DX*1), a, a   \
	VPADDW 32(DI)(DX*1), b, b

#define ADD_FOUR(at, a, b) \
	ADD_VECTOR(at, a, b)    \
	ADD_VECTOR(at+4, a, b)  \
	ADD_VECTOR(at+8, a, b)  \
	ADD_VECTOR(at+12, a, b)

// MOVE_ROW adds a row's part of the move patterns' indices to Y2, Y3 and Y6. BX points
// to the moveIndexer, and AX to the empty squares, the moves and the replies.
#define MOVE_ROW(row) \
	MOVBLZX (row)(AX), DX                    \
	MOVBLZX (row+8)(AX), R9                  \
	MOVBLZX (row+16)(AX), R10                \
	SHLL    $5, DX                           \
	SHLL    $5, R9                           \
	SHLL    $5, R10                          \
	VPADDW  (row*256*32)(BX)(DX*1), Y2, Y2   \
	VPADDW  (row*256*32)(BX)(R9*1), Y3, Y3   \
	VPADDW  (row*256*32)(BX)(R10*1), Y6, Y6

// ADD_MOVES adds the vector of a move pattern to Y2 and Y3. Its index is in the stack
// frame, and R8 points to the move patterns' vectors.
#define ADD_MOVES(corner, lane) \
	MOVWLZX (64+8*corner+2*lane)(SP), DX                          \
	SHLL    $6, DX                                                \
	VPADDW  (lane*const_moveShapeEntries*64)(R8)(DX*1), Y2, Y2    \
	VPADDW  (lane*const_moveShapeEntries*64+32)(R8)(DX*1), Y3, Y3

// CORNER adds the positive parts of a corner's units to Y4 and Y5. Y0 and Y1 have the
// shared vectors' sum, and Y15 is zero.
#define CORNER(corner) \
	VMOVDQA Y0, Y2                                 \
	VMOVDQA Y1, Y3                                 \
	ADD_FOUR(48*corner, Y2, Y3)                    \
	ADD_FOUR(48*corner+16, Y2, Y3)                 \
	ADD_FOUR(48*corner+32, Y2, Y3)                 \
	ADD_VECTOR(entries_counts+16+4*corner, Y2, Y3) \
	ADD_MOVES(corner, 0)                           \
	ADD_MOVES(corner, 1)                           \
	ADD_MOVES(corner, 2)                           \
	ADD_MOVES(corner, 3)                           \
	VPMAXSW Y15, Y2, Y2                            \
	VPMAXSW Y15, Y3, Y3                            \
	VPADDW  Y2, Y4, Y4                             \
	VPADDW  Y3, Y5, Y5

// TWO_INPUTS adds two inputs, from the stack frame, to the hidden units in Y0 to Y3.
#define TWO_INPUTS(i) \
	VPBROADCASTD (4*(i))(SP), Y6                     \
	VPMADDWD     (Head_Hidden+128*(i))(CX), Y6, Y7    \
	VPMADDWD     (Head_Hidden+128*(i)+32)(CX), Y6, Y8 \
	VPMADDWD     (Head_Hidden+128*(i)+64)(CX), Y6, Y9 \
	VPMADDWD     (Head_Hidden+128*(i)+96)(CX), Y6, Y6 \
	VPADDD       Y7, Y0, Y0                           \
	VPADDD       Y8, Y1, Y1                           \
	VPADDD       Y9, Y2, Y2                           \
	VPADDD       Y6, Y3, Y3

#define EIGHT_INPUTS(i) \
	TWO_INPUTS(i)   \
	TWO_INPUTS(i+1) \
	TWO_INPUTS(i+2) \
	TWO_INPUTS(i+3)

// OUTPUT weighs the sixteen hidden units in a and b, and leaves the products in a.
#define OUTPUT(at, a, b) \
	VPSRAD    $const_hiddenShift, a, a   \
	VPSRAD    $const_hiddenShift, b, b   \
	VPACKSSDW b, a, a                    \
	VPERMQ    $0xd8, a, a                \
	VPMAXSW   Y15, a, a                  \
	VPMADDWD  (Head_Output+at)(CX), a, a

// func forwardAVX2(vectors, ofMoves *Vector, h *Head, e *entries, l *moveIndexer, empty, moves, replies uint64) int32
TEXT ·forwardAVX2(SB), NOSPLIT, $96-68
	MOVQ  vectors+0(FP), DI
	MOVQ  ofMoves+8(FP), R8
	MOVQ  h+16(FP), CX
	MOVQ  e+24(FP), SI
	MOVQ  l+32(FP), BX
	LEAQ  empty+40(FP), AX
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3
	VPXOR Y6, Y6, Y6
	MOVE_ROW(0)
	MOVE_ROW(1)
	MOVE_ROW(2)
	MOVE_ROW(3)
	MOVE_ROW(4)
	MOVE_ROW(5)
	MOVE_ROW(6)
	MOVE_ROW(7)
	VPADDW  Y3, Y2, Y2
	VPADDW  Y6, Y6, Y6
	VPADDW  Y6, Y2, Y2
	VMOVDQU Y2, 64(SP)

	VPXOR Y15, Y15, Y15
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y4, Y4, Y4
	VPXOR Y5, Y5, Y5
	ADD_FOUR(entries_counts, Y0, Y1)
	CORNER(0)
	CORNER(1)
	CORNER(2)
	CORNER(3)

	VMOVDQU Y4, 0(SP)
	VMOVDQU Y5, 32(SP)
	VMOVDQU (Head_Bias+0)(CX), Y0
	VMOVDQU (Head_Bias+32)(CX), Y1
	VMOVDQU (Head_Bias+64)(CX), Y2
	VMOVDQU (Head_Bias+96)(CX), Y3
	EIGHT_INPUTS(0)
	EIGHT_INPUTS(4)
	EIGHT_INPUTS(8)
	EIGHT_INPUTS(12)

	OUTPUT(0, Y0, Y1)
	OUTPUT(32, Y2, Y3)
	VPMADDWD     (Head_Direct+0)(CX), Y4, Y4
	VPMADDWD     (Head_Direct+32)(CX), Y5, Y5
	VPADDD       Y2, Y0, Y0
	VPADDD       Y5, Y4, Y4
	VPADDD       Y4, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0x4e, X0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0xb1, X0, X1
	VPADDD       X1, X0, X0
	VMOVD        X0, AX
	VZEROUPPER
	MOVL         AX, ret+64(FP)
	RET
