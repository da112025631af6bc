// Package solve is the endgame solver: it finds the result of a position under
// perfect play.
//
// A score is the final margin of the side to move, with the empty squares going to
// the winner. The four centre squares must be taken.
package solve

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// NoMove stands for a pass, or for the move in a finished game.
const NoMove board.Square = noMove

const maxSmallTableBytes = 1 << 18

// Solver solves endgames, for one goroutine at a time. It keeps its transposition
// table until Reset. On one thread, its answers and node counts depend only on the
// table's size and on the calls since Reset, on any CPU.
type Solver struct {
	// Deadline, if set, is used in place of the context's deadline. It saves the
	// caller from allocating a context for each move.
	Deadline time.Time

	mainTable table
	threads   []*searcher // the first runs on the caller's goroutine
}

// New makes a one-thread solver whose transposition table takes at most
// tableBytes. A megabyte is enough for 20 empty squares.
func New(tableBytes int) *Solver { return NewThreaded(tableBytes, 1) }

// NewThreaded makes a solver that searches on several threads. It finds the same
// scores as one thread, but its node counts and its choice among equally good
// moves vary.
func NewThreaded(tableBytes, threads int) *Solver {
	s := &Solver{mainTable: newTable(tableBytes)}
	var pool *threadPool
	if threads > 1 {
		pool, s.mainTable.shared = new(threadPool), true
	}
	for range threads {
		s.threads = append(s.threads, &searcher{mainTable: &s.mainTable, smallTable: newTable(min(tableBytes, maxSmallTableBytes)), pool: pool})
	}
	return s
}

// Reset empties the transposition tables, in constant time.
func (s *Solver) Reset() {
	s.mainTable.reset()
	for _, t := range s.threads {
		t.smallTable.reset()
	}
}

// Nodes counts the positions that the last call of Score or Best visited.
func (s *Solver) Nodes() (nodes int64) {
	for _, t := range s.threads {
		nodes += t.nodes
	}
	return nodes
}

// Score returns the exact score if it is strictly between alpha and beta.
// Otherwise it returns a bound: an upper bound of alpha or less, or a lower bound
// of beta or more. With -64 and 64 the result is always exact.
//
// Score gives up, with ok false, when ctx ends or soon after a thread has visited
// maxNodes nodes. A maxNodes of 0 sets no bound.
func (s *Solver) Score(ctx context.Context, mover, other uint64, alpha, beta int, maxNodes int64) (score int, ok bool) {
	_, score, ok = s.Best(ctx, mover, other, alpha, beta, maxNodes)
	return score, ok
}

// Best is like Score, and also returns a move that achieves the score. If the
// score is alpha or less, or ok is false, the move is only the most promising so
// far.
func (s *Solver) Best(ctx context.Context, mover, other uint64, alpha, beta int, maxNodes int64) (move board.Square, score int, ok bool) {
	deadline := s.Deadline
	if deadline.IsZero() {
		deadline, _ = ctx.Deadline()
	}
	for _, t := range s.threads {
		t.ctx, t.deadline, t.maxNodes = ctx, deadline, cmp.Or(maxNodes, math.MaxInt64)
		t.nodes, t.nextCheck, t.stopped = 0, 0, false
	}
	t, empty := s.threads[0], ^(mover | other)
	n, empties := node{mover, other, bitboard.Moves(mover, other), bitboard.OddQuadrants(empty)}, bits.OnesCount64(empty)
	if t.pool != nil && empties >= splitEmpties {
		defer t.pool.startHelpers(s.threads[1:])()
	}
	t.nodes++
	if n.legal != 0 {
		best := t.solve(n, empties, alpha, beta)
		return board.Square(best.move), best.score, !t.stopped
	}
	n = n.pass()
	if n.legal == 0 {
		return NoMove, bitboard.Margin(mover, other), true
	}
	best := t.solve(n, empties, -beta, -alpha)
	return NoMove, -best.score, !t.stopped
}

// solve runs ever less selective searches, ending with the exact search. The side
// to move must have a move.
func (s *searcher) solve(n node, empties, alpha, beta int) result {
	best := result{0, noMove}
	if empties >= evalOrderEmpties {
		best.score = s.evaluate(n.mover, n.other) / eval.Disc
	}
	for selectivity := maxSelectivity; selectivity >= 0 && !s.stopped; selectivity-- {
		if empties >= selectivities[selectivity].empties {
			s.selectivity = uint8(selectivity)
			best = s.mtdf(n, empties, alpha, beta, best)
		}
	}
	if best.move == noMove {
		best.move = takeBest(s.expand(n, empties)).Square
	}
	return best
}

// mtdf is MTD(f): it closes in on the score with null-window searches, each with
// its threshold just beyond the bound last found. The first threshold is just
// below the guess, because failing high takes one move and failing low takes them
// all.
func (s *searcher) mtdf(n node, empties, alpha, beta int, guess result) result {
	known := unknown
	known.move = guess.move
	for threshold := (guess.score - 1) | 1; ; {
		threshold = min(max(threshold, alpha|1), (beta-1)|1)
		threshold = min(max(threshold, int(known.low)+1), int(known.high)-1)
		best := s.searchAndStore(n, empties, threshold, known)
		if s.stopped {
			return result{0, known.move}
		}
		beyond := best.score >= beta
		if best.score > threshold {
			known.low, known.move, threshold = int8(best.score), best.move, best.score+1
		} else {
			known.high, threshold, beyond = int8(best.score), best.score-1, best.score <= alpha
		}
		if beyond || known.low >= known.high {
			return result{best.score, known.move}
		}
	}
}
