package bitboard

import "testing"

// WithoutAssembly runs f with the assembly turned off.
func WithoutAssembly(t testing.TB, f func()) {
	t.Helper()
	if !useAssembly {
		t.Skip("this build or CPU runs no assembly")
	}
	useAssembly = false
	defer func() { useAssembly = true }()
	f()
}
