package rating

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// NoAnchor puts the mean at zero.
const NoAnchor = -1

// An engine with only a bound is listed where its sweep would have this chance,
// which is about where one more game, drawn, would put it.
const listingChance = 0.65

// Rating is an engine's place in a Table.
type Rating struct {
	// Estimate is empty off the first scale.
	Estimate
	// Scale numbers, from 1, the sets of engines that no result ties to each
	// other. It is 0 for an engine without games.
	Scale int
	// Local is its Elo about the mean of those that it traded points with, if any.
	Local  *float64
	Anchor bool

	// It is listed by order, among the engines of the scale list.
	listScale    int
	listStrength float64
	group        *group
	indexInGroup int // in that
}

// Table is the ratings of a field.
type Table struct{ Ratings []Rating }

// Rate estimates the ratings of n engines. Zero is the anchor, or the mean of
// the largest group that traded points. An engine that swept that group, or was
// swept by it, has no finite best estimate and gets a bound instead. Rate may
// overwrite results.
func Rate(n int, results []Result, anchor int) *Table { return rateField(n, results, anchor, false) }

// RateSteered is Rate for a tournament whose results chose its pairings.
func RateSteered(n int, results []Result, anchor int) *Table {
	return rateField(n, results, anchor, true)
}

func rateField(n int, results []Result, anchor int, steered bool) *Table {
	t := &Table{make([]Rating, n)}
	results = slices.DeleteFunc(results, func(r Result) bool { return r.Pairs == [5]int64{} && r.Singles == [3]int64{} })
	groups := splitIntoGroups(n, results)
	for _, g := range groups {
		if g.fit = fit(len(g.members), g.within, 0); steered {
			g.fit.addPosterior()
		}
		for i, engine := range g.members {
			if t.Ratings[engine].group, t.Ratings[engine].indexInGroup = g, i; len(g.members) > 1 {
				t.Ratings[engine].Local = elo(g.fit.Strength[i])
			}
		}
	}
	references := slices.SortedStableFunc(slices.Values(groups), betterReference)
	if anchor != NoAnchor {
		references = slices.Insert(references, 0, t.Ratings[anchor].group)
	}
	scale := 0
	for _, g := range references {
		if g.scale == 0 && len(g.within)+len(g.across) > 0 {
			scale++
			t.placeOnScale(groups, g, scale, anchor)
		}
	}
	return t
}

// placeOnScale puts a reference group on a scale, with all that are still free and
// that it outranks or that outrank it.
func (t *Table) placeOnScale(groups []*group, main *group, scale, anchor int) {
	zero, origin := 0.0, NoAnchor
	if anchor != NoAnchor && t.Ratings[anchor].group == main {
		origin = t.Ratings[anchor].indexInGroup
		zero = main.fit.Strength[origin]
	}
	placed := map[int]float64{}
	for i, engine := range main.members {
		placed[engine] = main.fit.Strength[i] - zero
	}
	main.scale = scale
	downwards := slices.Clone(groups)
	slices.Reverse(downwards)
	floors, ceilings := sweepBounds(groups, placed, 1, tailChance), sweepBounds(downwards, placed, -1, tailChance)
	order := sweepBounds(groups, placed, 1, listingChance)
	for engine, negated := range sweepBounds(downwards, placed, -1, listingChance) {
		order[engine] = -negated
	}
	maps.Copy(order, placed)
	for engine, value := range order {
		r := &t.Ratings[engine]
		r.listStrength, r.listScale, r.Scale, r.group.scale = value, scale, scale, scale
	}
	if scale > 1 {
		t.listAboveSwept(order)
		return
	}
	for i, engine := range main.members {
		t.Ratings[engine].Estimate = main.fit.estimate(i, origin)
	}

	// A lone reference with a perfect score of its own is no more at zero than
	// its opponents are, so unless it is the anchor, zero goes halfway between them.
	var shift float64
	switch lone := &t.Ratings[main.members[0]].Estimate; {
	case origin != NoAnchor:
		t.Ratings[anchor].Anchor = true
	case len(main.members) > 1:
	case main.below == 0:
		shift = slices.Min(slices.Collect(maps.Values(floors))) / 2
		*lone = Estimate{High: elo(-shift)}
	case main.above == 0:
		shift = -slices.Min(slices.Collect(maps.Values(ceilings))) / 2
		*lone = Estimate{Low: elo(-shift)}
	default:
		*lone = Estimate{Elo: elo(0)}
	}
	for engine, floor := range floors {
		t.Ratings[engine].Low = elo(floor - shift)
	}
	for engine, ceiling := range ceilings {
		t.Ratings[engine].High = elo(-ceiling - shift)
	}
}

// listAboveSwept lists a later scale's engines above any of an earlier one that they have
// swept. That says nothing of their Elo, as those have only an upper bound.
func (t *Table) listAboveSwept(engines map[int]float64) {
	var best *Rating
	var shift float64
	for _, engine := range slices.Sorted(maps.Keys(engines)) {
		for _, r := range t.Ratings[engine].group.across {
			winner, loser := &t.Ratings[r.A], &t.Ratings[r.B]
			if _, points, _ := r.totals(); points == 0 {
				winner, loser = loser, winner
			}
			if needed := loser.listStrength - winner.listStrength + 1; winner == &t.Ratings[engine] && loser.Scale > 0 && loser.Scale < winner.Scale &&
				(best == nil || loser.listScale < best.listScale || loser.listScale == best.listScale && needed > shift) {
				best, shift = loser, needed
			}
		}
	}
	for engine := range engines {
		if r := &t.Ratings[engine]; best != nil {
			r.listScale, r.listStrength = best.listScale, r.listStrength+shift
		}
	}
}

// Ahead orders two engines by scale, and then from the strongest down.
func (t *Table) Ahead(a, b int) int {
	x, y := &t.Ratings[a], &t.Ratings[b]
	return cmp.Or(cmp.Compare(uint(x.listScale-1), uint(y.listScale-1)), cmp.Compare(*elo(y.listStrength), *elo(x.listStrength)))
}

// Above is the chance that a is stronger than b, or nil if the games cannot say.
func (t *Table) Above(a, b int) *float64 {
	x, y := &t.Ratings[a], &t.Ratings[b]
	if f := x.group.fit; x.group == y.group {
		return new(chancePositive(f.leadDistribution(x.indexInGroup, y.indexInGroup)))
	}
	for _, r := range x.group.across {
		if r.A == a && r.B == b {
			return new(r.Superiority())
		} else if r.A == b && r.B == a {
			return new(roundChance(1 - r.Superiority()))
		}
	}
	return nil
}

// sweepBounds gives, for the free engines that outrank the placed ones, the strength
// at which their sweeps would have that chance. With sign -1 it looks at the
// field upside down, and so gives upper bounds, negated. The groups come nearest first.
func sweepBounds(groups []*group, placed map[int]float64, sign, chance float64) map[int]float64 {
	found := map[int]float64{}
	level := func(engine int) (float64, bool) {
		if strength, ok := placed[engine]; ok {
			return sign * strength, true
		}
		bound, ok := found[engine]
		return bound, ok
	}
	for _, g := range groups {
		if g.scale != 0 {
			continue
		}
		var sweeps []sweptOpponent
		for _, r := range g.across {
			winner, loser := r.A, r.B
			if _, points, _ := r.totals(); (points > 0) != (sign > 0) {
				winner, loser = loser, winner
			}
			if opponent, ok := level(loser); ok {
				if member := slices.Index(g.members, winner); member >= 0 {
					sweeps = append(sweeps, sweptOpponent{opponent - sign*g.fit.Strength[member], r.independentUnits()})
				}
			}
		}
		if len(sweeps) == 0 {
			continue
		}
		bound, errors := sweepBound(sweeps, chance), max(0, -math.Sqrt2*math.Erfinv(2*chance-1))
		for i, engine := range g.members {
			found[engine] = bound + sign*g.fit.Strength[i] - errors*g.fit.Deviation(i, NoAnchor)
		}
	}
	return found
}

// sweptOpponent is an opponent that lost every game of so many pairs.
type sweptOpponent struct{ strength, pairs float64 }

// sweepBound is the strength at which all these sweeps would have that chance.
// A pair counts as one trial, since its two games may go together.
func sweepBound(sweeps []sweptOpponent, chance float64) float64 {
	low, high := -1e4, 1e4
	for range 50 {
		middle := (low + high) / 2
		var logChance float64
		for _, s := range sweeps {
			logChance -= s.pairs * math.Log1p(math.Exp(s.strength-middle))
		}
		if logChance < math.Log(chance) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
