package bitboard

import "math/bits"

// LastEmpties is how many squares must be empty for Last.
const LastEmpties = 5

const noScore = -66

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

// Quadrant gives the quarter of the board that holds a square.
func Quadrant(s uint8) uint64 { return quadrants[s>>2&1|s>>4&2] }

// Odd gives the quadrants that have an odd number of empty squares. Whoever
// moves first in one tends to move last there too, so its squares are tried first.
func Odd(empty uint64) (odd uint64) {
	for _, q := range &quadrants {
		odd |= q & -uint64(bits.OnesCount64(empty&q)&1)
	}
	return odd
}

func lastGo(mover, other, odd uint64, line int) (score int, nodes int64) {
	score = search(mover, other, odd, line, LastEmpties, &nodes)
	return score, nodes
}

func search(mover, other, odd uint64, line, empties int, nodes *int64) int {
	*nodes++
	if score := turn(mover, other, odd, line, empties, nodes); score != noScore {
		return score
	}
	if empties == 2 {
		line = -65 // the assembly has no register left for it, and tries both
	}
	if score := turn(other, mover, odd, -line, empties, nodes); score != noScore {
		return -score
	}
	return Margin(mover, other)
}

// turn gives noScore if mover must pass.
func turn(mover, other, odd uint64, line, empties int, nodes *int64) int {
	best := noScore
	for rest := ^(mover | other); rest != 0 && best < line; {
		first := rest & odd
		if first == 0 || empties == 2 {
			first = rest
		}
		s, bit := bits.TrailingZeros64(first), first&-first
		rest ^= bit
		switch flips := flipsGo(mover, other, s); {
		case flips == 0:
		case empties == 2:
			*nodes++
			best = max(best, -finish(other^flips, mover|flips|bit))
		default:
			best = max(best, -search(other^flips, mover|flips|bit, odd^Quadrant(uint8(s)), -line, empties-1, nodes))
		}
	}
	return best
}

// finish scores a board with one empty square.
func finish(mover, other uint64) int {
	empty := ^(mover | other)
	s := bits.TrailingZeros64(empty)
	if flips := flipsGo(mover, other, s); flips != 0 {
		return 2*bits.OnesCount64(mover|flips|empty) - 64
	}
	if flips := flipsGo(other, mover, s); flips != 0 {
		return 2*bits.OnesCount64(mover^flips) - 64
	}
	return Margin(mover, other)
}
