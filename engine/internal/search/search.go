// Package search chooses moves by a selective alpha-beta search of the
// evaluation, and hands endgames to the solver. It works in integers, and so plays
// alike on every CPU.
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

// alwaysSolveEmpties is the size of endgame that is solved even when the time is
// up, because it takes only microseconds.
const alwaysSolveEmpties = 10

// Searcher searches positions, for one goroutine at a time. Under a depth or
// nodes it remembers nothing from one call to the next, so unless time is limited too
// its answer depends only on the position and the limit.
type Searcher struct {
	Budget
	limit Limit
	method
	table     table
	scores    scoreCache
	solver    *solve.Solver
	killers   [64]uint64 // the latest move to cause a cut-off in lastPly, by empty squares
	rootMoves []node
	lists     [64][maxMoves]node // room for the moves of a node, by its empty squares
	// lastEmpties is that of the last position given to Best. More than that means a new game.
	lastEmpties int
}

// New makes a searcher, with tables to suit its limit.
func New(limit Limit) *Searcher {
	if limit.Depth == 0 {
		return newSearcher(limit, budgetMethod())
	}
	return newSearcher(limit, depthMethod())
}

// NewOnPatterns makes the weaker searcher that the levels play by. Under a
// depth, its moves and scores are the same in every release.
func NewOnPatterns(depth int) *Searcher { return newSearcher(Limit{Depth: depth}, patternMethod()) }

func newSearcher(limit Limit, m method) *Searcher {
	nodes := limit.expectedNodes()
	return &Searcher{
		limit: limit, method: m, table: newTable(nodes), scores: newScoreCache(nodes),
		solver: solve.New(1 << min(24, max(12, bits.Len64(uint64(nodes))+2))), rootMoves: make([]node, 0, maxMoves),
	}
}

// Limit returns the limit that the Searcher was made with.
func (s *Searcher) Limit() Limit { return s.limit }

// Nodes returns the number of nodes that the last search spent.
func (s *Searcher) Nodes() int64 { return cmp.Or(s.limit.Nodes, math.MaxInt64) - s.nodesLeft }

// Result is a move and its score.
type Result struct {
	Move board.Square
	// Score is the mover's expected final lead, with eval.Disc to a disc.
	Score int
	// Depth is the depth of the search that found Score, or 0 if there was no search.
	Depth int
	// Exact is true if Score is the solver's result under perfect play.
	Exact bool
}

// Discs returns Score in discs.
func (r Result) Discs() float64 { return float64(r.Score) / eval.Disc }

func (s *Searcher) begin(ctx context.Context) {
	s.Budget = NewBudget(ctx, s.limit, 256)
	s.checkLimits()
	s.table.reset(s.limit.onlyTime())
	if !s.limit.onlyTime() {
		s.solver.Reset()
	}
	clear(s.killers[:])
}

// listRootMoves fills rootMoves with the moves of p, best first by static
// evaluation.
func (s *Searcher) listRootMoves(p board.Position) {
	s.rootMoves = s.rootMoves[:0]
	for legal := p.Moves(); legal != 0; legal &= legal - 1 {
		c := s.play(p.Mover, p.Other, bits.TrailingZeros64(legal))
		c.rank = c.static
		s.rootMoves = insertByRank(s.rootMoves, c)
	}
}

// centreIsOpen reports whether some of Reversi's first four discs are still to be
// placed.
func centreIsOpen(p board.Position) bool { return (p.Mover|p.Other)&bitboard.Centre != bitboard.Centre }

// Best finds a move by iterative deepening, until the limit is reached or the game
// is solved. The side to move must have a move.
func (s *Searcher) Best(ctx context.Context, p board.Position) Result {
	if legal := p.Moves(); legal&(legal-1) == 0 || centreIsOpen(p) {
		return Result{Move: board.Square(bits.TrailingZeros64(legal))}
	}
	s.begin(ctx)
	// The solver's table keeps its costliest entries, so those of earlier games would fill it.
	if p.Empties() > s.lastEmpties {
		s.solver.Reset()
	}
	s.lastEmpties = p.Empties()
	if p.Empties() <= alwaysSolveEmpties {
		s.ignoreTime()
	}
	s.listRootMoves(p)
	r := Result{Move: board.Square(s.rootMoves[0].move), Score: -int(s.rootMoves[0].static), Depth: 1}
	for depth := range s.limit.selectiveDepths(p.Empties()) {
		if s.spent || s.pastHalfway() {
			break
		}
		if depth == solveDepth && s.limit.mayStopEarly() {
			s.solveWinLossDraw(&r, p.Empties())
		}
		if score, ok := s.aspirationSearch(depth, r.Score); ok {
			r.Score, r.Depth, r.Exact = score, min(depth, p.Empties()), depth == solveDepth
		}
	}
	r.Move = board.Square(s.rootMoves[0].move)
	return r
}

// solveWinLossDraw brings a move that secures a win or a draw to the front, and
// corrects r if its score has the wrong sign. This costs far less than the exact
// score, which the limit may not allow.
func (s *Searcher) solveWinLossDraw(r *Result, empties int) {
	if score := s.searchRoot(solveDepth, -eval.Disc, eval.Disc); !s.spent && score*r.Score <= 0 {
		r.Score, r.Depth = score, empties
	}
}

// aspirationSearch searches the root in an aspiration window around guess, and
// widens the window until the score lies within it. ok is false if the budget ran
// out.
func (s *Searcher) aspirationSearch(depth, guess int) (score int, ok bool) {
	alpha, beta := -infinity, infinity
	width := 3 * eval.Disc
	if depth > 3 {
		alpha, beta = max(alpha, guess-width), min(beta, guess+width)
	}
	for {
		score = s.searchRoot(depth, alpha, beta)
		switch {
		case s.spent:
			return 0, false
		case score <= alpha:
			alpha = max(-infinity, score-width)
		case score >= beta:
			beta = min(infinity, score+width)
		default:
			return score, true
		}
		width *= 2
	}
}

// searchRoot searches rootMoves, and brings each new best move to the front. The
// best move so far is searched first, so even an unfinished iteration can only
// improve the choice.
func (s *Searcher) searchRoot(depth, alpha, beta int) int {
	best := -infinity
	for i, c := range s.rootMoves {
		score := s.searchChild(c, depth, alpha, beta, i == 0)
		if s.spent {
			break
		}
		best = max(best, score)
		if score > alpha {
			copy(s.rootMoves[1:i+1], s.rootMoves[:i])
			s.rootMoves[0], alpha = c, score
			if alpha >= beta {
				break
			}
		}
	}
	return best
}
