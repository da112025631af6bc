package solve

import (
	"context"
	"math/bits"
	"time"

	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
)

// Each technique pays for itself from so many empty squares.
const (
	tableEmpties     = 8
	believeEmpties   = 9  // a rehearsal's cut-offs
	farEmpties       = 12 // below this, a table that stays in the CPU's cache
	lookAheadEmpties = 12 // looking up every child before searching any
	evalEmpties      = 12 // ranking moves by evaluation
	forkEmpties      = 14 // sharing moves with other threads
	guessEmpties     = 17 // ranking them by a short search
)

const (
	// Stable discs are counted only if the line would be missed by more than
	// this were all the other side's discs stable.
	stableSlack = 16
	checkEvery  = 4096 // nodes
)

// searcher is the state of one thread.
type searcher struct {
	far   *table // of all threads
	near  table
	crew  *crew // nil on one thread
	fork  *fork // whose move this thread is searching
	doubt uint8 // 0 except in a rehearsal

	ctx                        context.Context
	deadline                   time.Time
	nodes, nextCheck, maxNodes int64
	stopped                    bool // scores mean nothing from now on

	levels [64]level // by empty squares
}

type level struct {
	children bitboard.Children
	fork     fork
}

// node is a position with its legal moves and its odd quadrants.
type node struct {
	mover, other, legal, odd uint64
}

func (n node) child(c *bitboard.Child) node {
	return node{c.Mover, c.Other, c.Legal, n.odd ^ bitboard.Quadrant(c.Square)}
}

func (n node) pass() node { return node{n.other, n.mover, bitboard.Moves(n.other, n.mover), n.odd} }

func (s *searcher) poll() {
	if s.nodes >= s.nextCheck {
		s.check()
	}
}

func (s *searcher) check() {
	s.nextCheck = min(s.nodes+checkEvery, s.maxNodes)
	// The context's own timer can be late when every core is searching.
	s.stopped = s.stopped || s.nodes >= s.maxNodes || s.fork.abandoned() ||
		s.ctx.Err() != nil || !s.deadline.IsZero() && time.Now().After(s.deadline)
}

func (s *searcher) table(empties int) *table {
	if empties < farEmpties {
		return &s.near
	}
	return s.far
}

// test gives a bound on the score that is on the same side of line. Scores are
// even and lines are odd, so the two are never equal.
func (s *searcher) test(n node, empties, line int) int {
	if 64-2*bits.OnesCount64(n.other)+stableSlack < line {
		if most := 64 - 2*bits.OnesCount64(bitboard.Stable(n.other, ^(n.mover|n.other))); most < line {
			s.nodes++
			return most
		}
	}
	if empties == bitboard.LastEmpties {
		score, nodes := bitboard.Last(n.mover, n.other, n.odd, line)
		s.nodes += nodes
		return score
	}
	if n.legal == 0 {
		n = n.pass()
		if n.legal == 0 {
			s.nodes++
			return -bitboard.Margin(n.mover, n.other)
		}
		return -s.test(n, empties, -line)
	}
	s.nodes++
	if empties < tableEmpties {
		list, score := s.expand(n, empties), -64
		for i := 0; i < len(list) && score < line; i++ {
			score = max(score, -s.test(n.child(takeBest(list)), empties-1, -line))
		}
		return score
	}
	known := s.table(empties).find(n.mover, n.other, s.doubt)
	if int(known.low) > line {
		return int(known.low)
	}
	if int(known.high) < line {
		return int(known.high)
	}
	if s.doubt > 0 && empties >= believeEmpties {
		if score, sure := s.believe(n, empties, line); sure {
			return score
		}
	}
	return s.prove(n, empties, line, known).score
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

// prove is test for a position that has a move, and stores what it finds.
func (s *searcher) prove(n node, empties, line int, known entry) result {
	before, best := s.nodes, result{-65, noMove}
	s.poll()
	rest := n
	if known.move != noMove {
		// This move is often enough, and then the others need not even be made.
		first := n
		first.legal = 1 << (known.move & 63)
		rest.legal ^= first.legal
		best.add(-s.test(n.child(&s.expand(first, empties)[0]), empties-1, -line), known.move)
	}
	if best.score < line && !s.stopped {
		best = s.try(rest, empties, line, best)
	}
	if s.stopped {
		return best
	}
	if best.score > line {
		known.low, known.move = int8(best.score), best.move
	} else {
		known.high = int8(best.score)
	}
	known.worth = worth(s.nodes-before, s.doubt)
	s.table(empties).store(n.mover, n.other, known)
	return best
}

// try searches the moves of n until one passes the line.
func (s *searcher) try(n node, empties, line int, best result) result {
	list := s.expand(n, empties)
	if empties >= lookAheadEmpties {
		t := s.table(empties - 1)
		for i := range list {
			if score := -int(t.find(list[i].Mover, list[i].Other, s.doubt).high); score > line {
				return result{score, list[i].Square}
			}
		}
	}
	if empties >= evalEmpties && len(list) > 1 {
		s.rank(n, list, empties, line)
	}
	for left := len(list); left > 0 && best.score < line && !s.stopped; left-- {
		if s.crew != nil && empties >= forkEmpties && best.move != noMove && left > 1 {
			return s.share(n, list, left, empties, line, best)
		}
		c := takeBest(list)
		best.add(-s.test(n.child(c), empties-1, -line), c.Square)
	}
	return best
}
