package search

import (
	"context"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// Within reports whether the minimax value of the evaluation, up to 60 plies
// deep, is from low to high for the side to move. That costs far less than
// finding the value. The answer means nothing once ctx has ended.
func Within(ctx context.Context, p board.Position, depth, low, high int) bool {
	s := prover{searcher: searcher{NewBudget(ctx, Limit{}, 1024)}}
	return s.reaches(p.Mover, p.Other, depth, low) && !s.reaches(p.Mover, p.Other, depth, high+1)
}

// prover orders moves by evaluation. In the opening that takes half the time
// of counting replies, but a player that did so would break ties differently.
type prover struct {
	searcher
	killers [61]uint64 // the move that last reached its goal at each depth
}

// reaches reports whether the value is at least goal.
func (s *prover) reaches(mover, other uint64, depth, goal int) bool {
	if depth == 0 && mover != 0 {
		return eval.Rough(mover, other) >= goal
	}
	legal := board.Moves(mover, other)
	if legal == 0 || !s.Spend() {
		return s.midgame(mover, other, depth, goal-1, goal) >= goal
	}
	if killer := legal & s.killers[depth]; killer != 0 {
		if s.succeeds(play(mover, other, killer), depth, goal) {
			return true
		}
		legal &^= killer
	}
	if depth == 1 {
		for ; legal != 0; legal &= legal - 1 {
			if s.succeeds(play(mover, other, legal), depth, goal) {
				return true
			}
		}
		return false
	}
	var store [maxMoves]candidate
	for _, move := range orderByScore(store[:0], mover, other, legal) {
		if s.succeeds(move, depth, goal) {
			return true
		}
	}
	return false
}

func (s *prover) succeeds(move candidate, depth, goal int) bool {
	if s.reaches(move.mover, move.other, depth-1, 1-goal) {
		return false
	}
	s.killers[depth] = move.square.Bit()
	return true
}

// orderByScore is order with the opponent's evaluation in place of its replies.
func orderByScore(list []candidate, mover, other, legal uint64) []candidate {
	for ; legal != 0; legal &= legal - 1 {
		move := play(mover, other, legal)
		move.replies = int16(eval.Rough(move.mover, move.other))
		list = append(list, move)
		for i := len(list) - 1; i > 0 && list[i].replies < list[i-1].replies; i-- {
			list[i], list[i-1] = list[i-1], list[i]
		}
	}
	return list
}
