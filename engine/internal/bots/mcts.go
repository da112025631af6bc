package bots

import (
	"context"
	"math"
	"math/bits"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/search"
)

// maxTreeNodes caps the tree at 32 MB. Once it is full, playouts go on from its
// leaves.
const maxTreeNodes = 1 << 20

// MCTS plays by Monte Carlo tree search. Limit.Nodes counts playouts, and
// Limit.Depth bounds the depth of the tree.
type MCTS struct {
	Random
	Limit search.Limit
	Rules board.Rules
	tree  []node
}

type node struct {
	untried            uint64
	visits, halfPoints uint32 // halfPoints are won by the side that moved here
	child, sibling     int32  // indices into the tree; 0 for none, since the root is nobody's child
	move               board.Square
	side               board.Colour
}

// Move returns the most visited move.
func (m *MCTS) Move(ctx context.Context, p board.Position) board.Square {
	legal := p.Moves()
	move := board.Square(bits.TrailingZeros64(legal))
	if legal&(legal-1) == 0 {
		return move
	}
	m.tree = append(m.tree[:0], node{untried: legal})
	for budget := search.NewBudget(ctx, m.Limit, 8); budget.Spend() && m.tree[0].visits < math.MaxInt32; {
		m.simulate(0, p, 0)
	}
	var most uint64
	for c := m.tree[0].child; c != 0; c = m.tree[c].sibling {
		if merit := uint64(m.tree[c].visits)<<32 | uint64(m.tree[c].halfPoints); merit > most {
			most, move = merit, m.tree[c].move
		}
	}
	return move
}

// simulate runs one playout through the node at index at, updates the statistics
// on the way, and returns the final position.
func (m *MCTS) simulate(at int32, p board.Position, depth int) board.Position {
	n := m.tree[at]
	atMaxDepth := m.Limit.Depth > 0 && depth >= m.Limit.Depth
	switch {
	case depth > 0 && n.visits == 0, atMaxDepth:
		p = m.playout(p)
	case n.untried != 0 && len(m.tree) < maxTreeNodes:
		child, next := m.expand(at, p)
		p = m.simulate(child, next, depth+1)
	case n.child != 0:
		child := m.selectChild(at)
		next, _ := p.Follow(m.tree[child].move)
		p = m.simulate(child, next, depth+1)
	default:
		p = m.playout(p)
	}
	m.tree[at].visits++
	m.tree[at].halfPoints += uint32(1 + max(-1, min(1, m.Rules.Margin(p, n.side))))
	return p
}

func (m *MCTS) expand(at int32, p board.Position) (int32, board.Position) {
	parent, child := &m.tree[at], int32(len(m.tree))
	move := m.pick(parent.untried)
	next, _ := p.Follow(move)
	n := node{untried: next.Moves(), sibling: parent.child, move: move, side: next.Turn.Opponent()}
	if n.untried == 0 {
		n.untried = next.Pass().Moves()
	}
	parent.untried &^= move.Bit()
	parent.child = child
	m.tree = append(m.tree, n)
	return child, next
}

// selectChild applies UCB1. A bit length stands in for the logarithm, because
// math.Log may round differently from one CPU to another.
func (m *MCTS) selectChild(at int32) (best int32) {
	log, top := float64(bits.Len32(m.tree[at].visits)), -1.0
	for c := m.tree[at].child; c != 0; c = m.tree[c].sibling {
		visits := float64(m.tree[c].visits)
		if value := float64(m.tree[c].halfPoints)/visits + math.Sqrt(log/visits); value > top {
			best, top = c, value
		}
	}
	return best
}

func (m *MCTS) playout(p board.Position) board.Position {
	for {
		moves := p.Moves()
		if moves == 0 {
			p = p.Pass()
			moves = p.Moves()
			if moves == 0 {
				return p
			}
		}
		p, _ = p.Play(m.pick(moves))
	}
}
