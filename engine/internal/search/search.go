// Package search is an alpha-beta search with an exact endgame.
package search

import (
	"context"
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

const (
	infinity = 2 * eval.MaxRough
	// Solving costs about as much as a midgame search this many plies shallower.
	solveReach = 6
)

type searcher struct{ Budget }

// Best deepens until the limit is reached or the game is solved. The side to
// move must have a move.
func Best(ctx context.Context, p board.Position, limit Limit) board.Square {
	legal := p.Moves()
	if legal&(legal-1) == 0 || p.Empties() > 60 {
		return board.Square(bits.TrailingZeros64(legal))
	}
	s := searcher{NewBudget(ctx, limit, 256)}
	var store [maxMoves]candidate
	moves := order(store[:0], p.Mover, p.Other, legal)
	for depth := 1; !s.spent && (limit.Depth == 0 || depth <= limit.Depth); depth++ {
		exact := depth > 1 && p.Empties() <= depth+solveReach || p.Empties() <= solveReach
		s.root(moves, depth, exact)
		if exact {
			break
		}
	}
	return moves[0].square
}

// root moves the best candidate to the front. The last best is searched
// first, so even an unfinished pass can only improve on it.
func (s *searcher) root(moves []candidate, depth int, exact bool) int {
	best := -infinity
	for i := range moves {
		move := moves[i]
		var score int
		if exact {
			score = -s.solve(move.mover, move.other, -infinity, -best)
		} else {
			score = -s.midgame(move.mover, move.other, depth-1, -infinity, -best)
		}
		if s.spent {
			break
		}
		if score > best {
			best = score
			copy(moves[1:i+1], moves[:i])
			moves[0] = move
		}
	}
	return best
}

func (s *searcher) midgame(mover, other uint64, depth, alpha, beta int) int {
	if !s.Spend() {
		return 0
	}
	if depth == 0 && mover != 0 {
		return eval.Rough(mover, other)
	}
	legal := board.Moves(mover, other)
	if legal == 0 {
		if board.Moves(other, mover) == 0 {
			return decided(margin(mover, other))
		}
		return -s.midgame(other, mover, depth, -beta, -alpha)
	}
	if depth == 1 {
		for ; legal != 0 && alpha < beta; legal &= legal - 1 {
			move := play(mover, other, legal)
			alpha = max(alpha, -s.midgame(move.mover, move.other, 0, -beta, -alpha))
		}
		return alpha
	}
	var store [maxMoves]candidate
	for _, move := range order(store[:0], mover, other, legal) {
		if alpha = max(alpha, -s.midgame(move.mover, move.other, depth-1, -beta, -alpha)); alpha >= beta {
			break
		}
	}
	return alpha
}

// decided puts a finished game beyond every evaluation.
func decided(margin int) int {
	switch {
	case margin > 0:
		return eval.MaxRough + margin
	case margin < 0:
		return -eval.MaxRough + margin
	}
	return 0
}
