package bitboard

import "math/bits"

// LastEmpties is the number of empty squares that SolveLast requires.
const LastEmpties = 5

const noScore = -66

// Margin returns mover's lead in a finished game. The winner takes the empty
// squares.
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

// Quadrant returns the quarter of the board that holds a square.
func Quadrant(s uint8) uint64 { return quadrants[s>>2&1|s>>4&2] }

// OddQuadrants returns the quadrants that have an odd number of empty squares, for
// parity move ordering. Whoever moves first in such a quadrant tends to move last
// there too, so its squares are tried first.
func OddQuadrants(empty uint64) (odd uint64) {
	for _, q := range &quadrants {
		odd |= q & -uint64(bits.OnesCount64(empty&q)&1)
	}
	return odd
}

func solveLastGo(mover, other, odd uint64, threshold int) (score int, nodes int64) {
	score = searchLast(mover, other, odd, threshold, LastEmpties, &nodes)
	return score, nodes
}

func searchLast(mover, other, odd uint64, threshold, empties int, nodes *int64) int {
	*nodes++
	if score := tryMoves(mover, other, odd, threshold, empties, nodes); score != noScore {
		return score
	}
	if empties == 2 {
		// The assembly has no register left for the threshold here, so it tries
		// both squares. The node counts must match.
		threshold = -65
	}
	if score := tryMoves(other, mover, odd, -threshold, empties, nodes); score != noScore {
		return -score
	}
	return Margin(mover, other)
}

// tryMoves returns the best score of mover's moves, stopping at the first above
// threshold. It returns noScore if mover must pass.
func tryMoves(mover, other, odd uint64, threshold, empties int, nodes *int64) int {
	best := noScore
	for rest := ^(mover | other); rest != 0 && best < threshold; {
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
			best = max(best, -scoreLastSquare(other^flips, mover|flips|bit))
		default:
			best = max(best, -searchLast(other^flips, mover|flips|bit, odd^Quadrant(uint8(s)), -threshold, empties-1, nodes))
		}
	}
	return best
}

// scoreLastSquare returns mover's final margin on a board with one empty square.
func scoreLastSquare(mover, other uint64) int {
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
