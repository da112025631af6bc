// Package bitboard holds the inner loops of move generation and of the endgame
// solver. Each is written twice: in AVX2 assembly, and in portable Go under the
// same name with the suffix Go. The two give the same answers and count the same
// nodes.
//
// A call into assembly is never inlined, so each routine does as much as it can in
// one call. For the same reason the assembly itself tests for AVX2 and jumps to
// the Go version: a test in Go would add a second call.
package bitboard

// UsesAssembly reports whether this build and CPU run the AVX2 assembly.
func UsesAssembly() bool { return useAssembly }
