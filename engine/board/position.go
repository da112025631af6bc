package board

import (
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
)

// Rules names a rule set. They differ only in how a game starts and in who wins it.
type Rules string

const (
	// Othello starts with four discs on the diagonals, and Black moves first.
	Othello Rules = "othello"
	// Reversi starts empty. White moves first, and the first four discs go on
	// the centre squares in turn, without captures.
	Reversi Rules = "reversi"
	// AntiOthello is played as Othello, but the side with the fewest discs wins.
	AntiOthello Rules = "anti-othello"
)

// Start returns the position before the first move.
func (r Rules) Start() Position {
	if r == Reversi {
		return Position{Turn: White}
	}
	return Position{Mover: 0x0000000810000000, Other: 0x0000001008000000, Turn: Black}
}

// Margin returns side's lead in a game that ends at p. Under all rules the winner's
// is positive, and the empty squares add to it. So under AntiOthello it says how many
// discs fewer side has.
func (r Rules) Margin(p Position, side Colour) int {
	if r == AntiOthello {
		return -p.Margin(side)
	}
	return p.Margin(side)
}

// Position is a board and the side to move.
type Position struct {
	Mover uint64 // the discs of the side to move
	Other uint64 // the discs of the other side
	Turn  Colour // the side to move
}

// Moves returns the legal moves as a bitboard. If there are none, the side to move
// must pass.
func (p Position) Moves() uint64 {
	if free := bitboard.Centre &^ (p.Mover | p.Other); free != 0 {
		return free
	}
	return Moves(p.Mover, p.Other)
}

// Play returns the position after a move on s, and whether the move is legal. For
// an illegal move it returns p unchanged.
func (p Position) Play(s Square) (Position, bool) {
	bit, taken := s.Bit(), p.Mover|p.Other
	if bit&^taken == 0 {
		return p, false
	}
	var flips uint64
	if bitboard.Centre&^taken != 0 {
		if bit&bitboard.Centre == 0 {
			return p, false
		}
	} else {
		flips = Flips(p.Mover, p.Other, s)
		if flips == 0 {
			return p, false
		}
	}
	return Position{Mover: p.Other ^ flips, Other: p.Mover | flips | bit, Turn: p.Turn.Opponent()}, true
}

// Pass returns the same board with the other side to move. It does not check that
// a pass is legal.
func (p Position) Pass() Position {
	return Position{Mover: p.Other, Other: p.Mover, Turn: p.Turn.Opponent()}
}

// Follow is Play for a list of moves that leaves passes out: if the side to move
// has no move, that side passes and its opponent plays s.
func (p Position) Follow(s Square) (Position, bool) {
	next, ok := p.Play(s)
	if !ok && p.Moves() == 0 {
		if next, ok := p.Pass().Play(s); ok {
			return next, true
		}
	}
	return next, ok
}

// Over reports whether neither side can move.
func (p Position) Over() bool { return p.Moves() == 0 && p.Pass().Moves() == 0 }

// Empties counts the empty squares.
func (p Position) Empties() int { return bits.OnesCount64(^(p.Mover | p.Other)) }

// Margin returns side's lead in discs, with the empty squares going to the leader.
// Rules.Margin says who has won.
func (p Position) Margin(side Colour) int {
	lead := bitboard.Margin(p.Mover, p.Other)
	if side != p.Turn {
		return -lead
	}
	return lead
}

// String returns the 64 squares from a1 (X black, O white, - empty), a space, and
// the side to move.
func (p Position) String() string {
	mover, other := "XO"[p.Turn&1], "OX"[p.Turn&1]
	text := make([]byte, 0, 66)
	for s := range Square(64) {
		switch {
		case p.Mover&s.Bit() != 0:
			text = append(text, mover)
		case p.Other&s.Bit() != 0:
			text = append(text, other)
		default:
			text = append(text, '-')
		}
	}
	return string(append(text, ' ', mover))
}
