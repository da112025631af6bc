package bitboard

import "testing"

// Portably runs f with the assembly turned off.
func Portably(t testing.TB, f func()) {
	t.Helper()
	if !vector {
		t.Skip("this build or CPU runs no assembly")
	}
	vector = false
	defer func() { vector = true }()
	f()
}
