// Macros that find the entries of a position. SI points to the indexer, and R14 to
// the entries.

// ROW adds one row's contribution to the pattern indices in a, b and c. discs
// points to a bitboard.
#define ROW(row, discs, a, b, c) \
	MOVBQZX (row)(discs), DX                             \
	IMUL3Q  $96, DX, DX                                  \
	VPADDW  (indexer_rows+row*256*96+0)(SI)(DX*1), a, a  \
	VPADDW  (indexer_rows+row*256*96+32)(SI)(DX*1), b, b \
	VPADDW  (indexer_rows+row*256*96+64)(SI)(DX*1), c, c

#define ROWS(row) \
	ROW(row, AX, Y0, Y1, Y2) \
	ROW(row, BX, Y3, Y4, Y5)

// ENTRIES combines both sides' digits into the pattern indices of sixteen lanes,
// and stores their table entries.
#define ENTRIES(at, own, theirs, half) \
	VPADDW       own, theirs, theirs \
	VPADDW       own, theirs, own    \
	VPMOVZXWD    half, Y6            \
	VEXTRACTI128 $1, own, half       \
	VPMOVZXWD    half, Y7            \
	VPADDD       (at)(CX), Y6, Y6    \
	VPADDD       (at+32)(CX), Y7, Y7 \
	VMOVDQU      Y6, (at)(R14)       \
	VMOVDQU      Y7, (at+32)(R14)

// QUADRANTS counts a bitboard's squares in each quadrant, and moves each
// quadrant's corner to bit 0. Y11 to Y14 hold the constants, and Y10 is zero.
#define QUADRANTS(from, count, corner) \
	VPBROADCASTQ from, corner        \
	VPSRLVQ      Y11, corner, count  \
	VPSRLVQ      Y12, corner, corner \
	VPAND        Y13, count, count   \
	VPSHUFB      count, Y14, count   \
	VPSADBW      Y10, count, count

// DIGIT appends a digit to the index in R13: the number of squares that are in
// mask, capped at most.
#define DIGIT(squares, mask, most) \
	MOVQ    squares, DX         \
	ANDQ    mask, DX            \
	POPCNTQ DX, DX              \
	MOVL    $most, R8           \
	CMPL    DX, R8              \
	CMOVLGT R8, DX              \
	IMUL3L  $(most+1), R13, R13 \
	ADDL    DX, R13

// PATTERN_ENTRIES takes pointers to the mover's discs in AX, and to the other's in BX.
#define PATTERN_ENTRIES \
	LEAQ  indexer_first(SI), CX \
	VPXOR Y0, Y0, Y0            \
	VPXOR Y1, Y1, Y1            \
	VPXOR Y2, Y2, Y2            \
	VPXOR Y3, Y3, Y3            \
	VPXOR Y4, Y4, Y4            \
	VPXOR Y5, Y5, Y5            \
	ROWS(0)                     \
	ROWS(1)                     \
	ROWS(2)                     \
	ROWS(3)                     \
	ROWS(4)                     \
	ROWS(5)                     \
	ROWS(6)                     \
	ROWS(7)                     \
	ENTRIES(0, Y0, Y3, X0)      \
	ENTRIES(64, Y1, Y4, X1)     \
	ENTRIES(128, Y2, Y5, X2)

// QUADRANT_ENTRIES and COUNT_ENTRIES follow countEntries. R9 has the empty squares,
// R10 the moves and R11 the replies.
#define QUADRANT_ENTRIES \
	VMOVQ   R9, X1                           \
	VPXOR   Y10, Y10, Y10                    \
	VMOVDQU ·quadrantVectors+0(SB), Y11      \
	VMOVDQU ·quadrantVectors+32(SB), Y12     \
	VMOVDQU ·quadrantVectors+64(SB), Y13     \
	VMOVDQU ·quadrantVectors+96(SB), Y14     \
	QUADRANTS(X1, Y0, Y1)                    \
	VMOVQ   R10, X3                          \
	QUADRANTS(X3, Y2, Y3)                    \
	VMOVQ   R11, X5                          \
	QUADRANTS(X5, Y4, Y5)                    \
	VPMINUD ·quadrantVectors+128(SB), Y2, Y2 \
	VPMINUD ·quadrantVectors+128(SB), Y4, Y4 \
	VPAND   ·quadrantVectors+160(SB), Y3, Y3 \
	VPAND   ·quadrantVectors+160(SB), Y5, Y5 \
	VPSLLQ  $8, Y0, Y0                       \
	VPSLLQ  $5, Y2, Y2                       \
	VPSLLQ  $2, Y4, Y4                       \
	VPADDQ  Y3, Y3, Y3                       \
	VPOR    Y2, Y0, Y0                       \
	VPOR    Y5, Y4, Y4                       \
	VPOR    Y3, Y0, Y0                       \
	VPOR    Y4, Y0, Y0                       \
	VPADDQ  ·quadrantVectors+192(SB), Y0, Y0 \
	VPSHUFD $8, Y0, Y0                       \
	VPERMQ  $8, Y0, Y0                       \
	VMOVDQU X0, (entries_counts+16)(R14)     \
	VZEROUPPER

// In COUNT_ENTRIES, R12 gets the squares that are not beside an empty corner.
#define COUNT_ENTRIES \
	POPCNTQ R9, R8                           \
	ANDL    $63, R8                          \
	LEAL    const_firstEmpties(R8), DX       \
	MOVL    DX, (entries_counts+0)(R14)      \
	ANDL    $1, R8                           \
	SHLL    $6, R8                           \
	POPCNTQ R10, DX                          \
	LEAL    const_firstMoves(R8)(DX*1), DX   \
	MOVL    DX, (entries_counts+4)(R14)      \
	POPCNTQ R11, DX                          \
	LEAL    const_firstReplies(R8)(DX*1), DX \
	MOVL    DX, (entries_counts+8)(R14)      \
	MOVQ $0x8100000000000081, CX             \
	ANDQ CX, R9                              \
	LEAQ (R9)(R9*1), R12                     \
	MOVQ R9, DX                              \
	SHRQ $1, DX                              \
	ORQ  DX, R12                             \
	MOVQ $0x4200000000000042, DX             \
	ANDQ DX, R12                             \
	ORQ  R12, R9                             \
	MOVQ R9, DX                              \
	SHLQ $8, DX                              \
	SHRQ $8, R9                              \
	ORQ  DX, R12                             \
	ORQ  R9, R12                             \
	NOTQ R12                                 \
	XORL R13, R13                            \
	DIGIT(R10, R12, 15)                      \
	DIGIT(R11, R12, 15)                      \
	DIGIT(R10, CX, 2)                        \
	DIGIT(R11, CX, 2)                        \
	ADDL $const_firstSafe, R13               \
	MOVL R13, (entries_counts+12)(R14)

#define FIND_ENTRIES \
	PATTERN_ENTRIES  \
	MOVQ (AX), R9    \
	ORQ  (BX), R9    \
	NOTQ R9          \
	QUADRANT_ENTRIES \
	COUNT_ENTRIES
