package opening

import (
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// listedPlies is the most capturing plies for which random openings are drawn from a list of all positions, as
// from a book. Random walks that short would soon repeat a position.
const listedPlies = 8

// longestListed is listedPlies, plus the plies that fill the centre if the rules start with an empty board.
func longestListed(rules board.Rules) int { return listedPlies + rules.Start().Empties() - 60 }

// randomWalk appends random legal moves, and reports false if the game is over after them.
func (s *Source) randomWalk(moves []board.Square, seed uint64) ([]board.Square, bool) {
	p := s.rules.Start()
	for range s.plies {
		legal := nextMoves(p)
		seed = spec.Mix(seed)
		for skip, _ := bits.Mul64(seed, uint64(bits.OnesCount64(legal))); skip > 0; skip-- {
			legal &= legal - 1
		}
		move := board.Square(bits.TrailingZeros64(legal))
		p, _ = p.Follow(move)
		moves = append(moves, move)
	}
	return moves, !p.Over()
}

// nextMoves returns the legal moves of the side to move or, if that side must pass, of its opponent.
func nextMoves(p board.Position) uint64 {
	if legal := p.Moves(); legal != 0 {
		return legal
	}
	return p.Pass().Moves()
}

// listAll returns a book with one opening for each position that is reached after the given number of plies.
func listAll(rules board.Rules, plies int) *Book {
	book, seen := new(Book), positionSet{}
	var visit func(p board.Position, moves []board.Square)
	visit = func(p board.Position, moves []board.Square) {
		if !seen.add(p) || p.Over() {
			return
		}
		if len(moves) == plies {
			book.add(moves)
			return
		}
		for legal := nextMoves(p); legal != 0; legal &= legal - 1 {
			move := board.Square(bits.TrailingZeros64(legal))
			next, _ := p.Follow(move)
			visit(next, append(moves, move))
		}
	}
	visit(rules.Start(), make([]board.Square, 0, plies))
	return book
}
