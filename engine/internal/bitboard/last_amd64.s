//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "lanes_amd64.h"

// The search of the last five empty squares. There is a routine for each number of
// empty squares, so that the CPU predicts the branches of each separately. A
// routine takes the mover in Y0, the opponent in Y1 and the registers named below,
// and returns the score in AX.
#define EMPTY R8
#define ODD R9
#define THRESHOLD R10
#define NODES R11
#define LINE_FLIPS R12
#define ZERO Y9

#define SWAP_SIDES \
	VMOVDQA Y0, Y2; \
	VMOVDQA Y1, Y0; \
	VMOVDQA Y2, Y1

// MARGIN leaves in AX the final margin of a game that has ended with the given
// number of empty squares.
#define MARGIN(empties) \
	VMOVQ   X0, AX;                     \
	POPCNTQ AX, AX;                     \
	LEAQ    (empties-64)(AX)(AX*1), AX; \
	LEAQ    empties(AX), BX;            \
	LEAQ    -empties(AX), CX;           \
	TESTQ   AX, AX;                     \
	CMOVQGT BX, AX;                     \
	CMOVQLT CX, AX

// COUNT_FLIPS counts the flips if the side with discs plays on the last empty
// square. R8 and R9 point into lineFlips for that square's column and row. It
// clobbers AX, BX and Y3.
#define COUNT_FLIPS(discs, at, count) \
	VPSHUFB   square_spread(at), discs, Y3; \
	VPAND     square_lines(at), Y3, Y3;     \
	VPCMPEQB  ZERO, Y3, Y3;                 \
	VPMOVMSKB Y3, AX;                       \
	MOVBLZX   AL, BX;                       \
	MOVBLZX   (R8)(BX*1), count;            \
	MOVBLZX   AH, BX;                       \
	ADDB      (R9)(BX*1), count;            \
	SHRL      $16, AX;                      \
	MOVBLZX   AL, BX;                       \
	ADDB      (R9)(BX*1), count;            \
	SHRL      $8, AX;                       \
	ADDB      (R9)(AX*1), count

// PLAY_LAST_TWO plays the square first and then the square second. It leaves the
// mover's final disc count in discs, or -1 if first is illegal. It works out all
// three ways for the game to end and picks one without a branch, since the CPU
// could not predict that branch.
#define PLAY_LAST_TWO(first, second, discs) \
	FLIPS(Y0, Y1, first);              \
	PLAY(Y0, Y1, first, Y7, Y8);       \
	MOVQ    square_column(second), R8; \
	MOVQ    square_row(second), R9;    \
	ADDQ    LINE_FLIPS, R8;            \
	ADDQ    LINE_FLIPS, R9;            \
	COUNT_FLIPS(Y7, second, CX);       \
	COUNT_FLIPS(Y8, second, DX);       \
	VMOVQ   X8, discs;                 \
	POPCNTQ discs, discs;              \
	MOVQ    discs, BX;                 \
	SHRL    $5, BX;                    \ // nobody can move: the winner gains the square
	LEAQ    1(DX), AX;                 \ // the opponent passes, and the mover plays the last square
	TESTL   DX, DX;                    \
	CMOVQEQ BX, AX;                    \
	NEGQ    CX;                        \ // the opponent plays the last square
	CMOVQNE CX, AX;                    \
	ADDQ    AX, discs;                 \
	VMOVQ   X2, AX;                    \
	CMPQ    AX, $1;                    \
	SBBQ    AX, AX;                    \ // -1 if nothing flipped
	ORQ     AX, discs;                 \
	LEAQ    1(NODES)(AX*1), NODES

// TRY_OTHER_ORDER plays the last two squares in reverse order, keeps the higher
// disc count in R14, and leaves its score in AX. It sets the sign flag if both
// orders are illegal.
#define TRY_OTHER_ORDER \
	PLAY_LAST_TWO(DI, SI, R10);  \
	CMPQ    R10, R14;            \
	CMOVQGT R10, R14;            \
	LEAQ    -64(R14)(R14*1), AX; \
	TESTQ   R14, R14

TEXT last2<>(SB), NOSPLIT, $0
	INCQ   NODES
	TZCNTQ EMPTY, SI
	BLSRQ  EMPTY, DI
	TZCNTQ DI, DI
	SQUARE_PTR(SI)
	SQUARE_PTR(DI)
	PLAY_LAST_TWO(SI, DI, R14)
	LEAQ   -64(R14)(R14*1), AX
	CMPQ   AX, THRESHOLD
	JGT    done
	TRY_OTHER_ORDER
	JS     pass

done:
	RET

pass:
	SWAP_SIDES
	PLAY_LAST_TWO(SI, DI, R14)
	TRY_OTHER_ORDER
	JNS negate
	MARGIN(2)

negate:
	NEGQ AX
	RET

// SEARCH tries a move on each empty square, which with so few squares is quicker
// than generating the legal moves. BX has the squares still to try, and fewer is
// the routine for one empty square less.
#define SEARCH(empties, fewer) \
	INCQ         NODES;                       \
	MOVQ         $1, sign-8(SP);              \
	MOVQ         EMPTY, empty-16(SP);         \
	MOVQ         ODD, parity-24(SP);          \
	turn:                                     \
	VMOVQ        X0, own-32(SP);              \
	VMOVQ        X1, theirs-40(SP);           \
	MOVQ         THRESHOLD, bound-48(SP);     \
	MOVQ         $const_noScore, best-56(SP); \
	MOVQ         EMPTY, BX;                   \
	try:                                      \
	MOVQ         BX, SI;                      \
	ANDQ         ODD, SI;                     \
	CMOVQEQ      BX, SI;                      \
	TZCNTQ       SI, SI;                      \
	BTRQ         SI, BX;                      \
	SQUARE_PTR(SI);                           \
	FLIPS(Y0, Y1, SI);                        \
	VPTEST       X2, X2;                      \
	JZ           next;                        \
	MOVQ         BX, rest-64(SP);             \
	PLAY(Y0, Y1, SI, Y0, Y1);                 \
	XORQ         square_bit(SI), EMPTY;       \
	XORQ         square_quadrant(SI), ODD;    \
	NEGQ         THRESHOLD;                   \
	CALL         fewer(SB);                   \
	NEGQ         AX;                          \
	MOVQ         bound-48(SP), THRESHOLD;     \
	CMPQ         AX, THRESHOLD;               \
	JGT          done;                        \
	CMPQ         AX, best-56(SP);             \
	CMOVQLT      best-56(SP), AX;             \
	MOVQ         AX, best-56(SP);             \
	VPBROADCASTQ own-32(SP), Y0;              \
	VPBROADCASTQ theirs-40(SP), Y1;           \
	MOVQ         empty-16(SP), EMPTY;         \
	MOVQ         parity-24(SP), ODD;          \
	MOVQ         rest-64(SP), BX;             \
	next:                                     \
	TESTQ        BX, BX;                      \
	JNZ          try;                         \
	MOVQ         best-56(SP), AX;             \
	CMPQ         AX, $const_noScore;          \
	JEQ          pass;                        \
	done:                                     \
	IMULQ        sign-8(SP), AX;              \
	RET;                                      \
	pass:                                     \
	SWAP_SIDES;                               \
	NEGQ         THRESHOLD;                   \
	NEGQ         sign-8(SP);                  \
	JS           turn;                        \
	MARGIN(empties);                          \
	RET

TEXT last3<>(SB), NOSPLIT, $64
	SEARCH(3, last2<>)

TEXT last4<>(SB), NOSPLIT, $64
	SEARCH(4, last3<>)

TEXT last5<>(SB), NOSPLIT, $64
	SEARCH(5, last4<>)

// func SolveLast(mover, other, odd uint64, threshold int) (score int, nodes int64)
TEXT ·SolveLast(SB), NOSPLIT|NOFRAME, $0-48
	JUMP_UNLESS_AVX2(·solveLastGo)
	PREPARE
	VPXOR        ZERO, ZERO, ZERO
	LEAQ         ·lineFlips(SB), LINE_FLIPS
	VPBROADCASTQ mover+0(FP), Y0
	VPBROADCASTQ other+8(FP), Y1
	MOVQ         mover+0(FP), EMPTY
	ORQ          other+8(FP), EMPTY
	NOTQ         EMPTY
	MOVQ         odd+16(FP), ODD
	MOVQ         threshold+24(FP), THRESHOLD
	XORL         NODES, NODES
	CALL         last5<>(SB)
	MOVQ         AX, score+32(FP)
	MOVQ         NODES, nodes+40(FP)
	VZEROUPPER
	RET
