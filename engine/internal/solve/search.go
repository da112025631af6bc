package solve

import (
	"context"
	"math/bits"
	"time"

	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
)

// Each technique is used from this many empty squares, where it starts to save
// more time than it costs.
const (
	tableEmpties       = 8  // the transposition table
	probCutEmpties     = 9  // a selective search's cut-offs
	mainTableEmpties   = 12 // the main table, in place of the thread's small table
	childLookupEmpties = 12 // enhanced transposition cut-offs
	evalOrderEmpties   = 12 // move ordering by evaluation
	splitEmpties       = 14 // splitting the moves among threads
	searchOrderEmpties = 17 // move ordering by a shallow search
)

const (
	// The stability cut-off is tried only if the best possible score would be more
	// than this many discs below the threshold, were all the opponent's discs stable.
	stableSlack = 16
	checkEvery  = 4096 // nodes between checks of the limits
)

// searcher is the state of one thread.
type searcher struct {
	mainTable   *table      // transposition table shared by all threads
	smallTable  table       // for the last plies; it stays in the CPU's cache
	pool        *threadPool // nil if the solver has one thread
	splitPoint  *splitPoint // the split point whose move this thread is searching
	selectivity uint8       // index into selectivities; 0 in an exact search

	ctx                        context.Context
	deadline                   time.Time
	nodes, nextCheck, maxNodes int64
	stopped                    bool // once true, the scores returned are meaningless

	frames [64]frame // indexed by empty squares
}

// frame is the preallocated memory for one ply of the search.
type frame struct {
	children   bitboard.Children
	splitPoint splitPoint
}

// node is a position, with its legal moves and the quadrants that have an odd
// number of empty squares.
type node struct {
	mover, other, legal, odd uint64
}

func (n node) child(c *bitboard.Child) node {
	return node{c.Mover, c.Other, c.Legal, n.odd ^ bitboard.Quadrant(c.Square)}
}

func (n node) pass() node { return node{n.other, n.mover, bitboard.Moves(n.other, n.mover), n.odd} }

func (s *searcher) poll() {
	if s.nodes >= s.nextCheck {
		s.checkLimits()
	}
}

func (s *searcher) checkLimits() {
	s.nextCheck = min(s.nodes+checkEvery, s.maxNodes)
	// The context's own timer can be late when every core is searching.
	s.stopped = s.stopped || s.nodes >= s.maxNodes || s.splitPoint.cancelled() ||
		s.ctx.Err() != nil || !s.deadline.IsZero() && time.Now().After(s.deadline)
}

func (s *searcher) tableFor(empties int) *table {
	if empties < mainTableEmpties {
		return &s.smallTable
	}
	return s.mainTable
}

// nullWindow is a fail-soft null-window search. It returns a lower bound above
// threshold, or an upper bound below threshold. Scores are even and thresholds are
// odd, so the two are never equal.
func (s *searcher) nullWindow(n node, empties, threshold int) int {
	if 64-2*bits.OnesCount64(n.other)+stableSlack < threshold {
		if most := 64 - 2*bits.OnesCount64(bitboard.Stable(n.other, ^(n.mover|n.other))); most < threshold {
			s.nodes++
			return most
		}
	}
	if empties == bitboard.LastEmpties {
		score, nodes := bitboard.SolveLast(n.mover, n.other, n.odd, threshold)
		s.nodes += nodes
		return score
	}
	if n.legal == 0 {
		n = n.pass()
		if n.legal == 0 {
			s.nodes++
			return -bitboard.Margin(n.mover, n.other)
		}
		return -s.nullWindow(n, empties, -threshold)
	}
	s.nodes++
	if empties < tableEmpties {
		list, score := s.expand(n, empties), -64
		for i := 0; i < len(list) && score < threshold; i++ {
			score = max(score, -s.nullWindow(n.child(takeBest(list)), empties-1, -threshold))
		}
		return score
	}
	known := s.tableFor(empties).find(n.mover, n.other, s.selectivity)
	if int(known.low) > threshold {
		return int(known.low)
	}
	if int(known.high) < threshold {
		return int(known.high)
	}
	if s.selectivity > 0 && empties >= probCutEmpties {
		if score, cutOff := s.probCut(n, empties, threshold); cutOff {
			return score
		}
	}
	return s.searchAndStore(n, empties, threshold, known).score
}

// result is the best of the moves searched so far.
type result struct {
	score int
	move  uint8
}

func (r *result) add(score int, move uint8) {
	if score > r.score {
		r.score, r.move = score, move
	}
}

// searchAndStore does the work of nullWindow for a position that has a move, and
// stores the result in the transposition table. known is the position's entry so
// far.
func (s *searcher) searchAndStore(n node, empties, threshold int, known entry) result {
	before, best := s.nodes, result{-65, noMove}
	s.poll()
	rest := n
	if known.move != noMove {
		// The table's move often causes a cut-off, and then the other moves need not even
		// be generated.
		first := n
		first.legal = 1 << (known.move & 63)
		rest.legal ^= first.legal
		best.add(-s.nullWindow(n.child(&s.expand(first, empties)[0]), empties-1, -threshold), known.move)
	}
	if best.score < threshold && !s.stopped {
		best = s.searchMoves(rest, empties, threshold, best)
	}
	if s.stopped {
		return best
	}
	if best.score > threshold {
		known.low, known.move = int8(best.score), best.move
	} else {
		known.high = int8(best.score)
	}
	known.cost = packCost(s.nodes-before, s.selectivity)
	s.tableFor(empties).store(n.mover, n.other, known)
	return best
}

// searchMoves orders the moves of n and searches them until a score is above
// threshold.
func (s *searcher) searchMoves(n node, empties, threshold int, best result) result {
	list := s.expand(n, empties)
	if empties >= childLookupEmpties {
		t := s.tableFor(empties - 1)
		for i := range list {
			if score := -int(t.find(list[i].Mover, list[i].Other, s.selectivity).high); score > threshold {
				return result{score, list[i].Square}
			}
		}
	}
	if empties >= evalOrderEmpties && len(list) > 1 {
		s.rankMoves(n, list, empties, threshold)
	}
	for left := len(list); left > 0 && best.score < threshold && !s.stopped; left-- {
		if s.pool != nil && empties >= splitEmpties && best.move != noMove && left > 1 {
			return s.split(n, list, left, empties, threshold, best)
		}
		c := takeBest(list)
		best.add(-s.nullWindow(n.child(c), empties-1, -threshold), c.Square)
	}
	return best
}
