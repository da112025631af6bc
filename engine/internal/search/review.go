package search

import (
	"context"
	"math/bits"
	"slices"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// Review is the score of a move that was played, beside that of the best move. Both
// come from searches to one depth, so that their errors are alike.
// If no move beats the played move, Best equals Played.
type Review struct{ Played, Best Result }

// ReviewGame reviews moves[i] in before[i], for each i. Each position must follow from
// the one before it, after any pass. Positions with at most solveEmpties empty squares
// are solved. It returns false if the limit or ctx ended a search.
//
// It goes backwards, so that the solver knows the played move's score already, and
// finds much of each tree in its table.
func (s *Searcher) ReviewGame(ctx context.Context, before []board.Position, moves []board.Square, solveEmpties int) ([]Review, bool) {
	all := make([]Review, len(moves))
	s.begin(ctx)
	for i, p := range slices.Backward(before) {
		played := Result{Move: moves[i]}
		if i+1 < len(all) {
			next := all[i+1].Best
			played.Score, played.Depth, played.Exact = -next.Score, next.Depth, next.Exact
			if before[i+1].Turn == p.Turn {
				played.Score = next.Score
			}
		}
		switch forced := bits.OnesCount64(p.Moves()) == 1; {
		case centreIsOpen(p), forced && played.Depth > 0:
			all[i] = Review{played, played}
		case p.Empties() <= solveEmpties:
			all[i] = s.reviewBySolving(p, played)
		default:
			s.begin(ctx)
			all[i] = s.reviewBySearching(p, moves[i])
		}
		if s.spent {
			return nil, false
		}
	}
	return all, true
}

// reviewBySolving asks the solver only whether a move beats the played move, and by
// how much. It solves the played move first, unless its score is exact already.
func (s *Searcher) reviewBySolving(p board.Position, played Result) Review {
	if !played.Exact {
		played.Score = -s.solve(s.play(p.Mover, p.Other, int(played.Move)), -infinity, infinity)
	}
	played.Depth, played.Exact = p.Empties(), true
	r := Review{played, played}
	if floor := played.Score / eval.Disc; floor < 64 && !s.spent {
		move, score, ok := s.solver.Best(s.ctx, p.Mover, p.Other, floor, 64, 0)
		s.spent = !ok
		if score > floor {
			r.Best.Move, r.Best.Score = move, score*eval.Disc
		}
	}
	return r
}

// reviewBySearching scores the played move at each depth, and then tries to beat it
// with the other moves. Most of those fail a null-window search, which costs little.
func (s *Searcher) reviewBySearching(p board.Position, move board.Square) Review {
	s.listRootMoves(p)
	own := s.play(p.Mover, p.Other, int(move))
	others := slices.DeleteFunc(s.rootMoves, func(c node) bool { return c.move == own.move })
	r := Review{Played: Result{Move: move, Score: -int(own.static), Depth: 1}}
	r.Best = r.Played
	if len(others) > 0 && others[0].static < own.static {
		r.Best.Move, r.Best.Score = board.Square(others[0].move), -int(others[0].static)
	}
	for depth := range s.limit.selectiveDepths(p.Empties()) {
		r.Played = s.scoreMove(own, depth, r.Played.Score)
		r.Best = r.Played
		for i, c := range others {
			if score := s.searchChild(c, depth, r.Best.Score, infinity, false); score > r.Best.Score {
				copy(others[1:i+1], others[:i])
				others[0], r.Best.Move, r.Best.Score = c, board.Square(c.move), score
			}
		}
	}
	return r
}

// scoreMove searches the move that leads to c in a window around guess, and widens
// the window until the score lies within it.
func (s *Searcher) scoreMove(c node, depth, guess int) Result {
	width := 3 * eval.Disc
	alpha, beta := max(-infinity, guess-width), min(infinity, guess+width)
	for ; ; width *= 2 {
		switch score := s.searchChild(c, depth, alpha, beta, true); {
		case s.spent || alpha < score && score < beta:
			empties := bits.OnesCount64(^(c.mover | c.other)) + 1
			return Result{Move: board.Square(c.move), Score: score, Depth: min(depth, empties), Exact: depth == solveDepth}
		case score <= alpha:
			alpha = max(-infinity, score-width)
		default:
			beta = min(infinity, score+width)
		}
	}
}

// ScoreMove scores one legal move of p, with no regard to the others. It returns false
// if the limit or ctx ended the search.
func (s *Searcher) ScoreMove(ctx context.Context, p board.Position, move board.Square) (Result, bool) {
	if centreIsOpen(p) {
		return Result{Move: move}, true
	}
	s.begin(ctx)
	c := s.play(p.Mover, p.Other, int(move))
	r := Result{Move: move, Score: -int(c.static), Depth: 1}
	for depth := range s.limit.selectiveDepths(p.Empties()) {
		r = s.scoreMove(c, depth, r.Score)
	}
	return r, !s.spent
}
