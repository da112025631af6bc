package search

import (
	"sync"

	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// This is Michael Buro's Multi-ProbCut: a node is not searched if its evaluation,
// or else a shallow search, says that it will likely fall outside the window.

//go:generate go run ./fit cuts.go

// guess is how a deep score differs from a cheap one, in the units of a score.
type guess struct{ bias, deviation int }

// fit has the two guesses at one depth and stage of the game.
type fit struct{ static, shallow guess }

// FittedDepth is that of the deepest fits, which serve deeper searches too.
const FittedDepth = 10

// A guess decides a node if it is so many hundredths of a deviation outside the
// window. The evaluation must be surer where a shallow search can still be asked.
const (
	sure  = 100
	surer = 180
)

// Shallow is the depth that stands in for a deeper one, or 0 for none. It has the
// same parity, as whoever moves last in a search is flattered.
func Shallow(depth int) int {
	if depth < 3 {
		return 0
	}
	return depth/4*2 + depth%2
}

// margin is how far below or above beta a cheap score decides a node.
type margin struct{ below, above int }

func (m margin) decides(cheap, beta int) (score int, ok bool) {
	if cheap >= beta+m.above {
		return beta, true
	}
	return beta - 1, cheap < beta+m.below
}

// marginBetween interpolates, tenths of the way from one guess to another.
func marginBetween(from, to guess, tenths, sureness int) margin {
	bias := from.bias + (to.bias-from.bias)*tenths/10
	reach := (from.deviation + (to.deviation-from.deviation)*tenths/10) * sureness / 100
	return margin{-reach - bias, reach - bias}
}

type cut struct{ static, shallow margin }

// cuts is indexed by depth and by empty squares.
type cuts [toTheEnd][61]cut

var fittedCuts = sync.OnceValue(func() *cuts {
	all := new(cuts)
	for depth := range all {
		fitted, static := min(depth, FittedDepth-depth%2), surer
		if Shallow(depth) == 0 {
			static = sure
		}
		for empties := range all[depth] {
			// Each row of fits covers ten empty squares, and holds at their middle.
			at := min(max(empties-5, 0), 49)
			from, to := fits[at/10][fitted], fits[at/10+1][fitted]
			all[depth][empties] = cut{marginBetween(from.static, to.static, at%10, static), marginBetween(from.shallow, to.shallow, at%10, sure)}
		}
	}
	return all
})

// probe makes a shallow search on the side of beta where the evaluation lies.
func (s *Searcher) probe(n node, m margin, depth, beta int) (score int, ok bool) {
	if int(n.static) >= beta {
		line := beta + m.above
		return beta, line < 64*eval.Disc && s.search(n, depth, line-1, line) >= line
	}
	line := beta + m.below
	return beta - 1, line > -64*eval.Disc && s.search(n, depth, line-1, line) < line
}
