package rating

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// NoAnchor takes the place of an anchor engine, and puts the mean rating at zero.
const NoAnchor = -1

// sweepRule places an engine at the strength at which winning all its trials would have the given chance.
type sweepRule struct {
	chance float64
	trials func(*Result) float64
}

var (
	// A pair counts as one trial, since its two games may be correlated.
	forInterval = sweepRule{tailChance, (*Result).independentUnits}
	// An engine that has only a bound is listed about where one more game, drawn, would put it. Every game counts,
	// as it does in a rating, or the engine would stand below one that had dropped half a point.
	forListing = sweepRule{0.65, func(r *Result) float64 { games, _, _ := r.totals(); return games }}
)

// Rating is an engine's place in a Table.
type Rating struct {
	// Estimate is empty unless Scale is 1.
	Estimate
	// Scale numbers, from 1, the sets of engines that no result ties to each
	// other. It is 0 for an engine without games.
	Scale int
	// Local is the engine's Elo relative to the mean of its group: the engines that it traded points with. It is
	// nil if there are none.
	Local *float64
	// Anchor marks the engine that was chosen to be rated 0.
	Anchor bool

	// The engine is listed with the engines of listScale, in the order of listStrength.
	listScale    int
	listStrength float64
	group        *group
	indexInGroup int
}

// Table has a Rating for each engine, by its index.
type Table struct{ Ratings []Rating }

// Rate estimates the ratings of n engines. Zero is the anchor, or the mean of
// the largest group that traded points. An engine that swept that group, or was
// swept by it, has no finite best estimate and gets a bound instead. Rate may
// overwrite results.
func Rate(n int, results []Result, anchor int) *Table {
	return RateWithProgress(n, results, anchor, ignoreProgress)
}

// RateWithProgress is Rate for a field that may be large. It tells progress the share of the work that is done.
func RateWithProgress(n int, results []Result, anchor int, progress func(share float64)) *Table {
	return newTable(n, fitGroups(n, results, progress), anchor)
}

// RatePlannedFromResults is Rate for a tournament whose pairings were planned from earlier results. Its intervals allow for
// the bias that such planning causes.
func RatePlannedFromResults(n int, results []Result, anchor int) *Table {
	groups := fitGroups(n, results, ignoreProgress)
	for _, g := range groups {
		g.fit.addPosterior()
	}
	return newTable(n, groups, anchor)
}

// fitGroups splits the engines into groups, and fits each group on its own.
func fitGroups(n int, results []Result, progress func(share float64)) []*group {
	results = slices.DeleteFunc(results, func(r Result) bool { return r.Pairs == [5]int64{} && r.Singles == [3]int64{} })
	groups := splitIntoGroups(n, results)
	work := func(g *group) float64 { return math.Pow(float64(len(g.members)), 3) }
	var done, total float64
	for _, g := range groups {
		total += work(g)
	}
	for _, g := range groups {
		g.fit = fit(len(g.members), g.within, 0, func(share float64) { progress((done + share*work(g)) / total) })
		done += work(g)
	}
	return groups
}

// newTable rates n engines by placing their fitted groups on scales.
func newTable(n int, groups []*group, anchor int) *Table {
	t := &Table{make([]Rating, n)}
	for _, g := range groups {
		for i, engine := range g.members {
			t.Ratings[engine].group, t.Ratings[engine].indexInGroup = g, i
			if len(g.members) > 1 {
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

// placeOnScale puts the reference group on a scale, together with every group that is on no scale yet and that
// outranks it or is outranked by it.
func (t *Table) placeOnScale(groups []*group, reference *group, scale, anchor int) {
	zero, origin := 0.0, NoAnchor
	if anchor != NoAnchor && t.Ratings[anchor].group == reference {
		origin = t.Ratings[anchor].indexInGroup
		zero = reference.fit.Strength[origin]
	}
	placed := map[int]float64{}
	for i, engine := range reference.members {
		placed[engine] = reference.fit.Strength[i] - zero
	}
	reference.scale = scale
	downwards := slices.Clone(groups)
	slices.Reverse(downwards)
	floors, ceilings := sweepBounds(groups, placed, 1, forInterval), sweepBounds(downwards, placed, -1, forInterval)
	order := sweepBounds(groups, placed, 1, forListing)
	for engine, negated := range sweepBounds(downwards, placed, -1, forListing) {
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
	for i, engine := range reference.members {
		t.Ratings[engine].Estimate = reference.fit.estimate(i, origin)
	}

	// A reference of one engine that won or lost every game has only a bound, like its opponents. So unless it is
	// the anchor, zero goes halfway between its bound and theirs.
	var shift float64
	switch lone := &t.Ratings[reference.members[0]].Estimate; {
	case origin != NoAnchor:
		t.Ratings[anchor].Anchor = true
	case len(reference.members) > 1:
	case reference.below == 0:
		shift = slices.Min(slices.Collect(maps.Values(floors))) / 2
		*lone = Estimate{High: elo(-shift)}
	case reference.above == 0:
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

// listAboveSwept lists the engines of a later scale above any engine of an earlier scale that one of them has
// swept. The sweep says nothing of their Elo, because the swept engine has only an upper bound.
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

// Compare compares two engines for sorting: by scale, and then from the strongest down.
func (t *Table) Compare(a, b int) int {
	x, y := &t.Ratings[a], &t.Ratings[b]
	return cmp.Or(cmp.Compare(uint(x.listScale-1), uint(y.listScale-1)), cmp.Compare(*elo(y.listStrength), *elo(x.listStrength)))
}

// ChanceStronger is the chance that a is stronger than b, or nil if the games cannot say.
func (t *Table) ChanceStronger(a, b int) *float64 {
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

// sweepBounds finds a lower bound for each engine that is on no scale yet and outranks the placed engines: the
// strength at which the rule puts its group's sweeps. With sign -1 it treats losses as wins, and so
// returns upper bounds, negated. The groups nearest to the placed engines must come first.
func sweepBounds(groups []*group, placed map[int]float64, sign float64, rule sweepRule) map[int]float64 {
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
					sweeps = append(sweeps, sweptOpponent{opponent - sign*g.fit.Strength[member], rule.trials(&r)})
				}
			}
		}
		if len(sweeps) == 0 {
			continue
		}
		bound, errors := sweepBound(sweeps, rule.chance), max(0, -math.Sqrt2*math.Erfinv(2*rule.chance-1))
		for i, engine := range g.members {
			found[engine] = bound + sign*g.fit.Strength[i] - errors*g.fit.Deviation(i, NoAnchor)
		}
	}
	return found
}

// sweptOpponent is an opponent that lost every game: its strength, and the number of trials.
type sweptOpponent struct{ strength, trials float64 }

// sweepBound returns the strength at which winning all the sweeps would have the given chance.
func sweepBound(sweeps []sweptOpponent, chance float64) float64 {
	low, high := -1e4, 1e4
	for range 50 {
		middle := (low + high) / 2
		var logChance float64
		for _, s := range sweeps {
			logChance -= s.trials * math.Log1p(math.Exp(s.strength-middle))
		}
		if logChance < math.Log(chance) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
