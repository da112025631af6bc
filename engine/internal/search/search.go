// Package search chooses moves by a selective search of the pattern evaluation,
// which ends in the solver. It works in integers, and so plays alike on every CPU.
package search

import (
	"cmp"
	"context"
	"math"
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
	"github.com/outflank-reversi/outflank/engine/internal/solve"
)

const trifling = 10

// Searcher is for one goroutine at a time. It remembers nothing from one call to
// the next, so a position and a limit without a time decide its answer.
type Searcher struct {
	Budget
	limit   Limit
	weights *eval.Weights
	table   table
	solver  *solve.Solver
	killers [64]uint64 // the move that last ended a last ply, by empty squares
	cuts    *cuts      // nil for a full-width search
	moves   []node
}

// New makes a searcher, with tables to suit its limit.
func New(limit Limit) *Searcher {
	nodes := limit.expectedNodes()
	return &Searcher{
		limit: limit, weights: eval.Shipped(), table: newTable(nodes), cuts: fittedCuts(),
		solver: solve.New(1 << min(24, max(12, bits.Len64(uint64(nodes))+2))), moves: make([]node, 0, maxMoves),
	}
}

// FullWidth turns ProbCut off, so that scores are those of minimax.
func (s *Searcher) FullWidth() *Searcher {
	s.cuts = nil
	return s
}

// Limit is what it was made for.
func (s *Searcher) Limit() Limit { return s.limit }

// Nodes counts those of the last call.
func (s *Searcher) Nodes() int64 { return cmp.Or(s.limit.Nodes, math.MaxInt64) - s.left }

// Result is a move and what is known of it.
type Result struct {
	Move board.Square
	// Score is the mover's expected final lead, in the units of the evaluation.
	Score int
	// Depth is that of the search that gave Score, and 0 if none did.
	Depth int
	Exact bool
}

// Discs gives Score in discs.
func (r Result) Discs() float64 { return float64(r.Score) / eval.Disc }

func (s *Searcher) begin(ctx context.Context) {
	s.Budget = NewBudget(ctx, s.limit, 256)
	s.check()
	s.table.forget()
	s.solver.Reset()
	clear(s.killers[:])
}

// expand lists the moves of the root, best first at one ply.
func (s *Searcher) expand(p board.Position) {
	s.moves = s.moves[:0]
	for legal := p.Moves(); legal != 0; legal &= legal - 1 {
		c := s.play(p.Mover, p.Other, bits.TrailingZeros64(legal))
		c.rank = c.static
		s.moves = insert(s.moves, c)
	}
}

// placing reports whether the first four discs of Reversi are still to be placed.
func placing(p board.Position) bool { return (p.Mover|p.Other)&bitboard.Centre != bitboard.Centre }

// Best deepens until the limit is reached or the game is solved. The side to
// move must have a move.
func (s *Searcher) Best(ctx context.Context, p board.Position) Result {
	if legal := p.Moves(); legal&(legal-1) == 0 || placing(p) {
		return Result{Move: board.Square(bits.TrailingZeros64(legal))}
	}
	s.begin(ctx)
	if p.Empties() <= trifling {
		s.ignoreTime()
	}
	s.expand(p)
	r := Result{Move: board.Square(s.moves[0].move), Score: -int(s.moves[0].static), Depth: 1}
	for depth := range s.limit.passes(p.Empties()) {
		if s.spent || s.pastHalfway() {
			break
		}
		if depth == toTheEnd && s.limit.mayStop() {
			s.findWin(&r, p.Empties())
		}
		if score, ok := s.aspire(depth, r.Score); ok {
			r.Score, r.Depth, r.Exact = score, min(depth, p.Empties()), depth == toTheEnd
		}
	}
	r.Move = board.Square(s.moves[0].move)
	return r
}

// findWin makes sure of a win or a draw, which costs far less than the exact
// score that may prove out of reach.
func (s *Searcher) findWin(r *Result, empties int) {
	if score := s.root(toTheEnd, -eval.Disc, eval.Disc); !s.spent && score*r.Score <= 0 {
		r.Score, r.Depth = score, empties
	}
}

// aspire searches the root in a window around a guess, and widens it until the
// score lies within.
func (s *Searcher) aspire(depth, guess int) (score int, ok bool) {
	alpha, beta := -infinity, infinity
	reach := 3 * eval.Disc
	if depth > 3 {
		alpha, beta = max(alpha, guess-reach), min(beta, guess+reach)
	}
	for {
		score = s.root(depth, alpha, beta)
		switch {
		case s.spent:
			return 0, false
		case score <= alpha:
			alpha = max(-infinity, score-reach)
		case score >= beta:
			beta = min(infinity, score+reach)
		default:
			return score, true
		}
		reach *= 2
	}
}

// root brings each move that beats alpha and those before it to the front. The
// last best is searched first, so even an unfinished pass can only improve on it.
func (s *Searcher) root(depth, alpha, beta int) int {
	best := -infinity
	for i, c := range s.moves {
		score := s.child(c, depth, alpha, beta, i == 0)
		if s.spent {
			break
		}
		best = max(best, score)
		if score > alpha {
			copy(s.moves[1:i+1], s.moves[:i])
			s.moves[0], alpha = c, score
			if alpha >= beta {
				break
			}
		}
	}
	return best
}
