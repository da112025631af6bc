package bitboard

import "math/bits"

// Pick chooses a square of a set that is not empty. Given 64 random bits, it
// chooses each square equally often, and alike on every CPU.
func Pick(set, random uint64) int {
	for skip, _ := bits.Mul64(random, uint64(bits.OnesCount64(set))); skip > 0; skip-- {
		set &= set - 1
	}
	return bits.TrailingZeros64(set)
}
