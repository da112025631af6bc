package bitboard

import "math/bits"

// Margin is mover's lead in a finished game; the winner takes the empty squares.
func Margin(mover, other uint64) int {
	own, theirs := bits.OnesCount64(mover), bits.OnesCount64(other)
	switch {
	case own > theirs:
		return 64 - 2*theirs
	case own < theirs:
		return 2*own - 64
	}
	return 0
}

var quadrants = [4]uint64{0x0f0f0f0f, 0xf0f0f0f0, 0x0f0f0f0f << 32, 0xf0f0f0f0 << 32}

// Odd gives the quadrants that have an odd number of empty squares.
func Odd(empty uint64) (odd uint64) {
	for _, q := range &quadrants {
		odd |= q & -uint64(bits.OnesCount64(empty&q)&1)
	}
	return odd
}

// Last searches the last few squares.
func Last(mover, other uint64, line int) (score int, nodes int64) {
	legal := Moves(mover, other)
	if legal == 0 {
		if Moves(other, mover) == 0 {
			return Margin(mover, other), 1
		}
		score, nodes = Last(other, mover, -line)
		return -score, nodes
	}
	odd := Odd(^(mover | other))
	score, nodes = -64, 1
	for _, set := range [2]uint64{legal & odd, legal &^ odd} {
		for ; set != 0 && score < line; set &= set - 1 {
			flips := Flips(mover, other, bits.TrailingZeros64(set))
			v, n := Last(other^flips, mover|flips|set&-set, -line)
			score, nodes = max(score, -v), nodes+n
		}
	}
	return score, nodes
}
