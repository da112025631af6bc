package search

import "github.com/outflank-reversi/outflank/engine/internal/eval"

// This file is Michael Buro's Multi-ProbCut: a node is not searched if its
// evaluation, or else a shallow search, predicts a score well outside the window.

//go:generate go run ./fit probcut_fits.go

// residual is the mean and standard deviation of a deep score minus its
// prediction, with eval.Disc to a disc.
type residual struct{ bias, deviation int }

// probCutFit has the residuals of the static evaluation and of the shallow search,
// for one depth and stage of the game.
type probCutFit struct{ static, shallow residual }

// MaxFittedDepth is the greatest depth in the ProbCut table. Deeper searches reuse
// the deepest fit of the same parity.
const MaxFittedDepth = 10

// fitTable has a row for each ten counts of empty squares, and a column for each
// depth.
type fitTable [6][MaxFittedDepth + 1]probCutFit

// confidences says how many hundredths of a standard deviation a prediction must lie
// outside the window to cut a node off. The static evaluation has one for the last
// plies, and one wherever a shallow search could be tried next.
type confidences struct{ lastPlies, static, shallow int }

// ShallowDepth returns the depth of the search that predicts a search to depth, or
// 0 for none. The two have the same parity, because a search overrates the side
// that moves last.
func ShallowDepth(depth int) int {
	if depth < 3 {
		return 0
	}
	return depth/4*2 + depth%2
}

// predictingDepth is ShallowDepth for any search, one to endingDepth included.
func predictingDepth(depth, empties int) int {
	if depth == endingDepth {
		return endingEffort(empties) / 4 * 2
	}
	return ShallowDepth(depth)
}

// cutMargin is how far below or above beta a prediction must be to cut a node off,
// as offsets from beta.
type cutMargin struct{ below, above int }

func (m cutMargin) cutsOff(predicted, beta int) (score int, ok bool) {
	if predicted >= beta+m.above {
		return beta, true
	}
	return beta - 1, predicted < beta+m.below
}

// interpolateMargin returns the margin at the given tenths of the way between two
// residuals.
func interpolateMargin(from, to residual, tenths, confidence int) cutMargin {
	bias := from.bias + (to.bias-from.bias)*tenths/10
	width := (from.deviation + (to.deviation-from.deviation)*tenths/10) * confidence / 100
	return cutMargin{-width - bias, width - bias}
}

type nodeMargins struct{ static, shallow cutMargin }

// marginTable has the ProbCut margins by depth and by empty squares.
type marginTable [solveDepth][61]nodeMargins

func newMargins(fits *fitTable, c confidences) *marginTable {
	all := new(marginTable)
	for depth := range all {
		fitted, static := min(depth, MaxFittedDepth-depth%2), c.static
		if ShallowDepth(depth) == 0 {
			static = c.lastPlies
		}
		for empties := range all[depth] {
			// A row is taken as exact at its middle count.
			at := min(max(empties-5, 0), 49)
			from, to := fits[at/10][fitted], fits[at/10+1][fitted]
			all[depth][empties] = nodeMargins{interpolateMargin(from.static, to.static, at%10, static), interpolateMargin(from.shallow, to.shallow, at%10, c.shallow)}
		}
	}
	for empties := range all[endingDepth] {
		all[endingDepth][empties] = endingMargins
	}
	return all
}

// probCut tries to cut n off with a shallow null-window search, on the side of
// beta where the static evaluation lies.
func (s *Searcher) probCut(n node, m cutMargin, depth, beta int) (score int, ok bool) {
	if int(n.static) >= beta {
		bound := beta + m.above
		return beta, bound < 64*eval.Disc && s.search(n, depth, bound-1, bound) >= bound
	}
	bound := beta + m.below
	return beta - 1, bound > -64*eval.Disc && s.search(n, depth, bound-1, bound) < bound
}
