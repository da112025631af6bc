package solve

import (
	"context"
	"math/bits"
	"time"

	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
)

const (
	lastEmpties = 5
	checkEvery  = 4096
	corners     = 0x8100000000000081
)

type child struct {
	mover, other, legal uint64
	key, square         int32
}

// searcher is the state of one thread.
type searcher struct {
	table                      *table
	ctx                        context.Context
	deadline                   time.Time
	nodes, nextCheck, maxNodes int64
	stopped                    bool
	children                   [61][64]child
}

func (s *searcher) check() {
	s.nextCheck = min(s.nodes+checkEvery, s.maxNodes)
	// The context's own timer can be late when every core is searching.
	s.stopped = s.nodes >= s.maxNodes || s.ctx.Err() != nil || !s.deadline.IsZero() && time.Now().After(s.deadline)
}

// test gives a bound on the score that is on the same side of line.
func (s *searcher) test(mover, other, legal uint64, line int) int {
	if bits.OnesCount64(^(mover | other)) <= lastEmpties {
		score, nodes := bitboard.Last(mover, other, line)
		s.nodes += nodes
		return score
	}
	if legal == 0 {
		if legal = bitboard.Moves(other, mover); legal == 0 {
			return bitboard.Margin(mover, other)
		}
		return -s.test(other, mover, legal, -line)
	}
	e := s.table.find(mover, other)
	if int(e.low) > line {
		return int(e.low)
	}
	if int(e.high) < line {
		return int(e.high)
	}
	score, _ := s.branch(mover, other, legal, line, e)
	return score
}

func (s *searcher) branch(mover, other, legal uint64, line int, e entry) (score, move int) {
	before := s.nodes
	if s.nodes++; s.nodes >= s.nextCheck {
		s.check()
	}
	list := s.children[bits.OnesCount64(^(mover | other))][:0]
	for ; legal != 0; legal &= legal - 1 {
		square := bits.TrailingZeros64(legal)
		flips := bitboard.Flips(mover, other, square)
		c := child{mover: other ^ flips, other: mover | flips | legal&-legal, square: int32(square)}
		c.legal = bitboard.Moves(c.mover, c.other)
		c.key = int32(bits.OnesCount64(c.legal) + bits.OnesCount64(c.legal&corners) - bits.OnesCount64(legal&-legal&corners))
		if square == int(e.move) {
			c.key = -100
		}
		list = append(list, c)
		for i := len(list) - 1; i > 0 && list[i].key < list[i-1].key; i-- {
			list[i], list[i-1] = list[i-1], list[i]
		}
	}
	score, move = -64, int(list[0].square)
	for i := 0; i < len(list) && score < line && !s.stopped; i++ {
		c := &list[i]
		if v := -s.test(c.mover, c.other, c.legal, -line); v > score && !s.stopped {
			score, move = v, int(c.square)
		}
	}
	if s.stopped {
		return 0, move
	}
	if score > line {
		e.low, e.move = int8(score), uint8(move)
	} else {
		e.high = int8(score)
	}
	e.cost = uint8(bits.Len64(uint64(s.nodes - before)))
	s.table.store(mover, other, e)
	return score, move
}
