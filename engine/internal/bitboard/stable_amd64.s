//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "lanes_amd64.h"

// FILL extends the squares of run along each axis, as far as the inner squares go.
#define FILL(shift, run) \
	shift STEP1, run, Y6;   \
	VPAND INNER, Y6, Y6;    \
	VPOR  Y6, run, run;     \
	shift STEP1, INNER, Y5; \
	VPAND INNER, Y5, Y5;    \
	shift STEP2, run, Y6;   \
	VPAND Y5, Y6, Y6;       \
	VPOR  Y6, run, run;     \
	shift STEP2, Y5, Y6;    \
	VPAND Y6, Y5, Y5;       \
	shift STEP4, run, Y6;   \
	VPAND Y5, Y6, Y6;       \
	VPOR  Y6, run, run

// func Stable(discs, empty uint64) uint64
TEXT ·Stable(SB), NOSPLIT, $0-24
	JUMP_UNLESS_AVX2(·stableGo)
	PREPARE
	VPBROADCASTQ discs+0(FP), Y0
	VPBROADCASTQ empty+8(FP), Y1
	VMOVDQA      Y1, Y2
	FILL(VPSLLVQ, Y1)
	FILL(VPSRLVQ, Y2)
	VPOR         Y2, Y1, Y1
	VPAND        INNER, Y1, Y1
	VPXOR        Y4, Y4, Y4

grow:
	VPSLLVQ STEP1, Y4, Y2
	VPSRLVQ STEP1, Y4, Y3
	VPOR    Y3, Y2, Y2
	VPANDN  Y1, Y2, Y2
	OR_LANES
	VMOVDQA Y4, Y5
	VPANDN  Y0, Y2, Y4
	VPTEST  X4, X5        // sets the carry flag if no disc was added
	JCC     grow

	VMOVQ X4, ret+16(FP)
	VZEROUPPER
	RET
