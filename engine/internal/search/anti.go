package search

import (
	"context"
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// AntiSearcher is a Searcher for anti-othello. It shares no inner loop with that,
// since the trained evaluation, ProbCut and the solver's cut-offs all assume that the
// most discs win. It is a full-width alpha-beta search of eval.AntiHeuristic.
type AntiSearcher struct {
	Budget
	limit Limit
	table table
}

// NewAnti makes a searcher, with a table to suit its limit.
func NewAnti(limit Limit) *AntiSearcher {
	return &AntiSearcher{limit: limit, table: newTable(limit.expectedNodes())}
}

// Best finds a move by iterative deepening, until the limit is reached or the game
// is solved. The side to move must have a move. The score is in discs only if it is
// Exact.
func (s *AntiSearcher) Best(ctx context.Context, p board.Position) Result {
	legal := p.Moves()
	if legal&(legal-1) == 0 || centreIsOpen(p) {
		return Result{Move: board.Square(bits.TrailingZeros64(legal))}
	}
	s.Budget = NewBudget(ctx, s.limit, 256)
	s.checkLimits()
	s.table.reset(false)
	var buffer [maxMoves]node
	moves := s.children(buffer[:0], node{mover: p.Mover, other: p.Other}, legal, noMove, 1)
	r := Result{Score: -int(moves[0].static), Depth: 1}
	for depth := range s.limit.depths(p.Empties()) {
		if s.spent || s.pastHalfway() {
			break
		}
		if score := s.searchRoot(moves, depth); !s.spent {
			r.Score, r.Depth, r.Exact = score, min(depth, p.Empties()), depth == solveDepth
		}
	}
	r.Move = board.Square(moves[0].move)
	return r
}

// searchRoot brings each new best move to the front. The best move so far is
// searched first, so even an unfinished iteration can only improve the choice.
func (s *AntiSearcher) searchRoot(moves []node, depth int) int {
	best := -infinity
	for i, c := range moves {
		score := s.searchChild(c, depth, best, infinity, i == 0)
		if s.spent {
			break
		}
		if score > best {
			copy(moves[1:i+1], moves[:i])
			moves[0], best = c, score
		}
	}
	return best
}

// searchChild returns the score of the move that leads to c, for the side that
// plays it. Any move but the first gets a null window at first.
func (s *AntiSearcher) searchChild(c node, depth, alpha, beta int, first bool) int {
	if depth != solveDepth {
		depth--
	}
	if !first && beta-alpha > 1 {
		if score := -s.search(c, depth, -alpha-1, -alpha); score <= alpha || score >= beta {
			return score
		}
	}
	return -s.search(c, depth, -beta, -alpha)
}

// search is fail-soft. A pass does not count as a ply. Once the budget is spent, the
// result is meaningless.
func (s *AntiSearcher) search(n node, depth, alpha, beta int) int {
	legal := bitboard.Moves(n.mover, n.other)
	switch {
	case legal == 0 && bitboard.Moves(n.other, n.mover) == 0:
		return eval.Disc * board.AntiOthello.Margin(board.Position{Mover: n.mover, Other: n.other}, board.Black)
	case depth == 0 || s.spent:
		return int(n.static)
	case legal == 0:
		return -s.search(node{mover: n.other, other: n.mover, static: -n.static}, depth, -beta, -alpha)
	}
	key := hashKey(n.mover, n.other)
	known := s.table.find(key)
	if int(known.depth) >= depth {
		if int(known.low) >= beta || known.low == known.high {
			return int(known.low)
		} else if int(known.high) <= alpha {
			return int(known.high)
		}
	}
	var buffer [maxMoves]node
	best, move := -infinity, noMove
	for i, c := range s.children(buffer[:0], n, legal, known.move, depth) {
		if score := s.searchChild(c, depth, max(alpha, best), beta, i == 0); score > best {
			best, move = score, int(c.move)
			if best >= beta {
				break
			}
		}
	}
	s.table.store(key, depth, alpha, beta, best, move)
	return best
}

// children appends the positions after n's moves to list, each of which counts as a
// node. The move first leads. The rest follow by their evaluation or, when solving,
// with the fewest replies first, since those have the smallest trees.
func (s *AntiSearcher) children(list []node, n node, legal uint64, first uint8, depth int) []node {
	for ; legal != 0; legal &= legal - 1 {
		s.Spend()
		move := bits.TrailingZeros64(legal)
		flips := bitboard.Flips(n.mover, n.other, move)
		c := node{mover: n.other ^ flips, other: n.mover | flips | 1<<move, move: uint8(move)}
		c.static = int16(max(1-64*eval.Disc, min(64*eval.Disc-1, eval.AntiHeuristic(c.mover, c.other))))
		c.rank = c.static
		if c.move == first {
			c.rank = -infinity
		} else if depth == solveDepth {
			c.rank += int16(eval.Disc * bits.OnesCount64(bitboard.Moves(c.mover, c.other)))
		}
		list = insertByRank(list, c)
	}
	return list
}
