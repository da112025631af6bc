// Package bitboard holds the inner loops of move generation and of the
// solver. Each is written twice: in AVX2 assembly, and in portable Go under
// the same name with Go at its end. The two give the same answers and count
// the same nodes.
//
// A call into assembly is never inlined, so each routine does as much as it
// can in one call. For the same reason the assembly itself tests for AVX2 and
// jumps to its twin: a test in Go would put a second call in front of it.
package bitboard

// Vector reports whether the assembly is in use.
func Vector() bool { return vector }
