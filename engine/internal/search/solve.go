package search

import (
	"context"
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/board"
)

// With this few empty squares, ordering moves costs more than it saves.
const unorderedEmpties = 5

func margin(mover, other uint64) int {
	return board.Position{Mover: mover, Other: other}.Margin(board.Black)
}

// Solve gives the final margin of the side to move under perfect play, and
// whether it finished before ctx ended.
func Solve(ctx context.Context, p board.Position) (int, bool) {
	s := searcher{NewBudget(ctx, Limit{}, 1024)}
	score := s.solve(p.Mover, p.Other, -64, 64)
	return score, !s.spent
}

// solve gives mover's final margin under perfect play, if it lies between
// alpha and beta, and otherwise a value on the same side of them.
func (s *searcher) solve(mover, other uint64, alpha, beta int) int {
	if !s.Spend() {
		return 0
	}
	legal := board.Moves(mover, other)
	if legal == 0 {
		if board.Moves(other, mover) == 0 {
			return margin(mover, other)
		}
		return -s.solve(other, mover, -beta, -alpha)
	}
	if bits.OnesCount64(^(mover | other)) <= unorderedEmpties {
		for ; legal != 0 && alpha < beta; legal &= legal - 1 {
			move := play(mover, other, legal)
			alpha = max(alpha, -s.solve(move.mover, move.other, -beta, -alpha))
		}
		return alpha
	}
	var store [maxMoves]candidate
	for _, move := range order(store[:0], mover, other, legal) {
		if alpha = max(alpha, -s.solve(move.mover, move.other, -beta, -alpha)); alpha >= beta {
			break
		}
	}
	return alpha
}
