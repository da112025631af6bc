// Macros shared by this package's assembly. A vector register holds one bitboard
// four times, in one lane for each axis of the board: the row, one diagonal, the
// column and the other diagonal.

#define STEP1 Y14 // the shift that moves a disc one square along each axis
#define STEP2 Y13
#define STEP4 Y12
#define INNER Y11 // the squares that can be flipped along each axis
#define ONES Y10
#define SQUARES R13 // the address of the Go array squares

// JUMP_UNLESS_AVX2 jumps to a routine's Go version if the assembly is turned off.
#define JUMP_UNLESS_AVX2(fallback) \
	CMPB ·useAssembly(SB), $0; \
	JNE  2(PC);                \
	JMP  fallback(SB)

#define PREPARE_MOVES \
	VMOVDQU ·steps(SB), STEP1;   \
	VPADDQ  STEP1, STEP1, STEP2; \
	VMOVDQU ·inner(SB), INNER

#define PREPARE \
	PREPARE_MOVES;                \
	VPADDQ   STEP2, STEP2, STEP4; \
	VPCMPEQQ ONES, ONES, ONES;    \
	LEAQ     ·squares(SB), SQUARES

// SQUARE_PTR turns a square's number into a pointer to its entry in squares.
#define SQUARE_PTR(at) \
	SHLL $8, at; \
	ADDQ SQUARES, at

// OR_LANES sets every lane of Y2 to the union of its four lanes. It clobbers Y3.
#define OR_LANES \
	VPSHUFD    $0x4e, Y2, Y3;  \
	VPOR       Y3, Y2, Y2;     \
	VPERM2I128 $1, Y2, Y2, Y3; \
	VPOR       Y3, Y2, Y2

// REACH is the Go function reachUp or reachDown, depending on shift: it finds the
// squares just past each run of Y4's discs that starts beside mover. Y5 holds the
// pairs of adjacent discs.
#define REACH(shift, mover, run) \
	shift STEP1, Y4, Y5;     \
	VPAND Y4, Y5, Y5;        \
	shift STEP1, mover, run; \
	VPAND Y4, run, run;      \
	shift STEP1, run, Y6;    \
	VPAND Y4, Y6, Y6;        \
	VPOR  Y6, run, run;      \
	shift STEP2, run, Y6;    \
	VPAND Y5, Y6, Y6;        \
	VPOR  Y6, run, run;      \
	shift STEP2, run, Y6;    \
	VPAND Y5, Y6, Y6;        \
	VPOR  Y6, run, run;      \
	shift STEP1, run, run

// MOVES leaves the legal moves in every lane of Y2. It clobbers Y3 to Y6.
#define MOVES(mover, other) \
	VPAND  INNER, other, Y4;   \
	REACH(VPSLLVQ, mover, Y2); \
	REACH(VPSRLVQ, mover, Y3); \
	VPOR   Y3, Y2, Y2;         \
	OR_LANES;                  \
	VPOR   mover, other, Y3;   \
	VPANDN Y2, Y3, Y2

// FLIPS leaves the flipped discs in every lane of Y2, for a move on the square
// that at points to. It clobbers Y3 to Y6.
//
// A stop is a square on the ray that has no disc of other. Towards lower bits,
// filling down from the stops hides all but the run before the nearest stop. The
// nearest stop is mover's if mover's stops make a larger number than the empty
// stops. Towards higher bits, subtracting one finds the nearest stop.
#define FLIPS(mover, other, at) \
	VMOVDQU  square_down(at), Y4; \
	VPANDN   Y4, other, Y2;       \
	VPAND    Y4, mover, Y5;       \
	VPXOR    Y5, Y2, Y6;          \
	VPCMPGTQ Y6, Y5, Y5;          \
	VPAND    Y4, Y5, Y5;          \
	VPSRLVQ  STEP1, Y2, Y3;       \
	VPOR     Y3, Y2, Y2;          \
	VPSRLVQ  STEP2, Y2, Y3;       \
	VPOR     Y3, Y2, Y2;          \
	VPSRLVQ  STEP4, Y2, Y3;       \
	VPOR     Y3, Y2, Y2;          \
	VPANDN   Y5, Y2, Y2;          \
	VMOVDQU  square_up(at), Y4;   \
	VPANDN   Y4, other, Y3;       \
	VPADDQ   ONES, Y3, Y5;        \
	VPXOR    Y5, Y3, Y3;          \
	VPAND    Y4, Y3, Y3;          \
	VPANDN   Y3, mover, Y5;       \
	VPCMPEQQ Y5, Y3, Y3;          \
	VPANDN   Y5, Y3, Y3;          \
	VPOR     Y3, Y2, Y2;          \
	OR_LANES

// PLAY applies the flips in Y2, and leaves the new position with the sides swapped
// in nextMover and nextOther. It clobbers Y3.
#define PLAY(mover, other, at, nextMover, nextOther) \
	VPOR  square_bit(at), mover, Y3; \
	VPXOR Y2, other, nextMover;      \
	VPOR  Y2, Y3, nextOther
