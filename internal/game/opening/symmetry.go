package opening

import (
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/board"
)

// Symmetry is one of the four ways to turn the board that leave Othello's start as it is: none, a half turn, and
// a reflection in either diagonal. They are all that can vary the games of an engine that plays no openings.
// Each one undoes itself.
type Symmetry uint8

// Symmetries is how many there are.
const Symmetries = 4

const halfTurn, reflection Symmetry = 1, 2

// SymmetryOf returns how a colour sees the board in a pairing's pair number rep. Over four pairs each colour sees
// all four ways, and so does the one relative to the other.
func SymmetryOf(rep int64, colour board.Colour) Symmetry {
	return [2][Symmetries]Symmetry{{0, 1, 2, 3}, {0, 2, 3, 1}}[colour][rep%Symmetries]
}

// Square turns a square.
func (s Symmetry) Square(at board.Square) board.Square {
	if s&halfTurn != 0 {
		at ^= 63
	}
	if s&reflection != 0 {
		at = at%8*8 + at/8
	}
	return at
}

// Position turns a position.
func (s Symmetry) Position(p board.Position) board.Position {
	turn := func(discs uint64) (turned uint64) {
		for ; discs != 0; discs &= discs - 1 {
			turned |= s.Square(board.Square(bits.TrailingZeros64(discs))).Bit()
		}
		return turned
	}
	p.Mover, p.Other = turn(p.Mover), turn(p.Other)
	return p
}

// AppendMoves appends each move, turned, to out.
func (s Symmetry) AppendMoves(out, moves []board.Square) []board.Square {
	for _, move := range moves {
		out = append(out, s.Square(move))
	}
	return out
}

// AppendCanonical appends a game from Othello's start to out, turned so that games that differ only by a symmetry
// come out the same.
func AppendCanonical(out, moves []board.Square) []board.Square {
	var best Symmetry
	for s := range Symmetry(Symmetries) {
		if len(moves) > 0 && s.Square(moves[0]) < best.Square(moves[0]) {
			best = s
		}
	}
	return best.AppendMoves(out, moves)
}
