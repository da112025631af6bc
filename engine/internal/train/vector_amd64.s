//go:build !purego

#include "textflag.h"

#define JUMP_UNLESS_AVX2(fallback) \
	CMPB ·useAssembly(SB), $0; \
	JNE  2(PC);                \
	JMP  fallback(SB)

// EACH applies an operation to each quarter of a vector, with a register for it.
#define EACH(operation) \
	operation(0, Y0)  \
	operation(32, Y1) \
	operation(64, Y2) \
	operation(96, Y3)

#define LOAD(at, y) VMOVUPS at(AX), y
#define STORE(at, y) VMOVUPS y, at(AX)

// NEXT_ROW points DX to row number R8 of the list in SI, and spreads its scale over Y4.
#define NEXT_ROW \
	MOVL         (SI)(R8*4), DX \
	SHLQ         $7, DX         \
	ADDQ         DI, DX         \
	VBROADCASTSS (BX)(R8*4), Y4 \
	INCQ         R8

#define ADD_ROW(at, y) \
	VMULPS at(DX), Y4, Y5 \
	VADDPS Y5, y, y

// func sumRows(sum *vector, table []vector, rows []int32, scales []float32)
TEXT ·sumRows(SB), NOSPLIT, $0-80
	JUMP_UNLESS_AVX2(·sumRowsPortable)
	MOVQ sum+0(FP), AX
	MOVQ table_base+8(FP), DI
	MOVQ rows_base+32(FP), SI
	MOVQ rows_len+40(FP), CX
	MOVQ scales_base+56(FP), BX
	XORL R8, R8
	EACH(LOAD)
	JMP  test

loop:
	NEXT_ROW
	EACH(ADD_ROW)

test:
	CMPQ R8, CX
	JLT  loop
	EACH(STORE)
	VZEROUPPER
	RET

#define ADD_TO_ROW(at, y) \
	VMULPS  y, Y4, Y5      \
	VADDPS  at(DX), Y5, Y5 \
	VMOVUPS Y5, at(DX)

// func addToRows(step *vector, table []vector, rows []int32, scales []float32)
TEXT ·addToRows(SB), NOSPLIT, $0-80
	JUMP_UNLESS_AVX2(·addToRowsPortable)
	MOVQ step+0(FP), AX
	MOVQ table_base+8(FP), DI
	MOVQ rows_base+32(FP), SI
	MOVQ rows_len+40(FP), CX
	MOVQ scales_base+56(FP), BX
	XORL R8, R8
	EACH(LOAD)
	JMP  test

loop:
	NEXT_ROW
	EACH(ADD_TO_ROW)

test:
	CMPQ R8, CX
	JLT  loop
	VZEROUPPER
	RET

// The comparison 1 is "less than".
#define ADD_WHERE(at, y) \
	VCMPPS $1, at(DI), Y4, y \
	VANDPS at(SI), y, y      \
	VADDPS at(AX), y, y

// func addWhere(sum, v, gate *vector)
TEXT ·addWhere(SB), NOSPLIT, $0-24
	JUMP_UNLESS_AVX2(·addWherePortable)
	MOVQ   sum+0(FP), AX
	MOVQ   v+8(FP), SI
	MOVQ   gate+16(FP), DI
	VXORPS Y4, Y4, Y4
	EACH(ADD_WHERE)
	EACH(STORE)
	VZEROUPPER
	RET

// func prefetch(table []vector, rates []float32, rows []int32)
TEXT ·prefetch(SB), NOSPLIT, $0-72
	MOVQ table_base+0(FP), DI
	MOVQ rates_base+24(FP), BX
	MOVQ rows_base+48(FP), SI
	MOVQ rows_len+56(FP), CX
	JMP  test

loop:
	MOVL       (SI)(CX*4), DX
	PREFETCHT1 (BX)(DX*4)
	SHLQ       $7, DX
	PREFETCHT1 (DI)(DX*1)
	PREFETCHT1 64(DI)(DX*1)

test:
	DECQ CX
	JGE  loop
	RET
