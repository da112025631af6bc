package rating

import (
	"math"
	"slices"
)

// Rate estimates the ratings of n engines. Those of the largest group that
// traded points have mean zero. An engine that swept that group, or was swept
// by it, has no finite best estimate and gets a bound instead. Rate may
// overwrite results.
func Rate(n int, results []Result) []Estimate {
	estimates := make([]Estimate, n)
	results = slices.DeleteFunc(results, func(r Result) bool { return r.Pairs == [5]int64{} })
	if len(results) == 0 {
		return estimates
	}
	groups := split(n, results)
	main := reference(groups)
	strength, deviation := fit(len(main.members), main.within)
	placed := map[int]float64{}
	for i, engine := range main.members {
		placed[engine] = strength[i]
		estimates[engine] = interval(strength[i], deviation[i])
	}
	floors := bounds(groups, placed, 1)
	slices.Reverse(groups)
	ceilings := bounds(groups, placed, -1)

	// A lone reference with a perfect score of its own is no more at zero than
	// its opponents are, so zero goes halfway between them.
	var shift float64
	if len(main.members) == 1 {
		lone := main.members[0]
		estimates[lone] = Estimate{Elo: elo(0)}
		if main.below == 0 {
			shift = nearest(floors) / 2
			estimates[lone] = Estimate{High: elo(-shift)}
		} else if main.above == 0 {
			shift = -nearest(ceilings) / 2
			estimates[lone] = Estimate{Low: elo(-shift)}
		}
	}
	for engine, floor := range floors {
		estimates[engine].Low = elo(floor - shift)
	}
	for engine, ceiling := range ceilings {
		estimates[engine].High = elo(-ceiling - shift)
	}
	return estimates
}

func nearest(bounds map[int]float64) float64 {
	least := math.Inf(1)
	for _, bound := range bounds {
		least = min(least, bound)
	}
	return least
}

// bounds gives lower bounds for the engines that outrank the placed ones.
// With sign -1 it looks at the field upside down, and so gives upper bounds,
// negated. The groups come nearest first.
func bounds(groups []*group, placed map[int]float64, sign float64) map[int]float64 {
	found := map[int]float64{}
	level := func(engine int) (float64, bool) {
		if strength, ok := placed[engine]; ok {
			return sign * strength, true
		}
		bound, ok := found[engine]
		return bound, ok
	}
	for _, g := range groups {
		if _, ok := placed[g.members[0]]; ok {
			continue
		}
		strength, deviation := fit(len(g.members), g.within)
		var sweeps []swept
		for _, r := range g.across {
			winner, loser := r.A, r.B
			if _, points := r.tally(); (points > 0) != (sign > 0) {
				winner, loser = loser, winner
			}
			member := slices.Index(g.members, winner)
			if opponent, ok := level(loser); ok && member >= 0 {
				sweeps = append(sweeps, swept{opponent - sign*strength[member], r.evidence()})
			}
		}
		if len(sweeps) == 0 {
			continue
		}
		bound := sweepBound(sweeps)
		for i, engine := range g.members {
			found[engine] = bound + sign*strength[i] - z95*deviation[i]
		}
	}
	return found
}

// swept is an opponent that lost every game of so many pairs.
type swept struct{ strength, pairs float64 }

// sweepBound is the strength below which all these sweeps would be a 2.5%
// chance. A pair counts as one trial, since its two games may go together.
func sweepBound(sweeps []swept) float64 {
	low, high := -1e4, 1e4
	for range 50 {
		middle := (low + high) / 2
		var logChance float64
		for _, s := range sweeps {
			logChance -= s.pairs * math.Log1p(math.Exp(s.strength-middle))
		}
		if logChance < math.Log(tail) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
