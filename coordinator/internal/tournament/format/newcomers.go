package format

import (
	"cmp"
	"math"
	"slices"

	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

const (
	// maxOpponents bounds how many engines a newcomer is given to meet, since each may have a large net to load.
	maxOpponents = 4
	// A newcomer's pairs are planned in so many blocks by default, so that the early ones can guide the later.
	newcomerBlocks = 8
)

// Newcomers plans a pool that grows, such as a training run's checkpoints. One engine after another plays its pairs
// against a few that are rated already, so that the hundredth costs no more than the third.
type Newcomers struct {
	// Active lists the engines that are in the run, in the order of the config.
	Active []int
	// Engines counts all the run's engines.
	Engines int
	// Results are those of active engines. Pending has the bouts whose results are not in yet.
	Results []rating.Result
	Pending []Bout
	// Pairs is how many each engine needs. It needs no more once the gap to an opponent is known to Precision Elo.
	Pairs     int64
	Precision float64
	// Block is how many pairs are planned at a time, or 0.
	Block int64
	// Room returns the most pairs that two engines may be given.
	Room func(a, b int) int64
}

// Plan returns a bout for the first engine that needs one, or no bouts if none does.
func (n *Newcomers) Plan() Block {
	met := n.meetings()
	rated := mainGroup(n.Active, met)
	var pool *Pool
	for _, engine := range n.Active {
		missing, isRated := n.Pairs, slices.Contains(rated, engine)
		for _, pairs := range met[engine] {
			if isRated { // games within another group do not place an engine on the scale
				missing -= pairs
			}
		}
		if missing <= 0 {
			continue
		}
		if pool == nil {
			pool = n.pool()
		}
		if isRated && n.isPrecise(pool, engine, met[engine]) {
			continue
		}
		if opponents := n.opponents(engine, rated, met[engine]); len(opponents) > 0 {
			pairs := min(missing, cmp.Or(n.Block, (n.Pairs+newcomerBlocks-1)/newcomerBlocks))
			opponent := pool.bestOpponent(engine, opponents, rated, pairs, n.Pending)
			return Block{Bouts: []Bout{{Engines: [2]int{engine, opponent}, Pairs: min(pairs, n.Room(engine, opponent))}}}
		}
	}
	return Block{}
}

// meetings returns, by engine and opponent, the pairs that are played or pending.
func (n *Newcomers) meetings() []map[int]int64 {
	met := make([]map[int]int64, n.Engines)
	for _, engine := range n.Active {
		met[engine] = map[int]int64{}
	}
	add := func(a, b int, pairs int64) {
		if met[a] != nil && met[b] != nil {
			met[a][b] += pairs
			met[b][a] += pairs
		}
	}
	for _, r := range n.Results {
		add(r.A, r.B, r.Pairs[0]+r.Pairs[1]+r.Pairs[2]+r.Pairs[3]+r.Pairs[4])
	}
	for _, bout := range n.Pending {
		add(bout.Engines[0], bout.Engines[1], bout.Pairs)
	}
	return met
}

// mainGroup returns, in order, the largest set of engines that meetings connect. Of equal ones it is the earliest.
func mainGroup(engines []int, met []map[int]int64) (largest []int) {
	seen := make([]bool, len(met))
	for _, first := range engines {
		if seen[first] {
			continue
		}
		seen[first] = true
		group := []int{first}
		for i := 0; i < len(group); i++ {
			for other := range met[group[i]] {
				if !seen[other] {
					seen[other], group = true, append(group, other)
				}
			}
		}
		if len(group) > len(largest) {
			largest = group
		}
	}
	slices.Sort(largest)
	return largest
}

// pool rates the engines as if each had also drawn a pair with the one before it, which is the best guess of the
// strength of a checkpoint that has no games yet.
func (n *Newcomers) pool() *Pool {
	results := slices.Clone(n.Results)
	for i := 1; i < len(n.Active); i++ {
		results = append(results, rating.Result{A: n.Active[i-1], B: n.Active[i], Pairs: [5]int64{2: 1}, Distinct: 1})
	}
	return NewPool(n.Engines, func(engine int) bool { return slices.Contains(n.Active, engine) }, results)
}

// isPrecise reports whether the gap from an engine to one of its opponents is known well enough, or all those gaps are
// too wide to measure.
func (n *Newcomers) isPrecise(pool *Pool, engine int, met map[int]int64) bool {
	if n.Precision == 0 || len(met) == 0 {
		return false
	}
	measurable := false
	for opponent := range met {
		gap, margin := pool.fit.Gap(engine, opponent)
		if margin <= n.Precision {
			return true
		}
		measurable = measurable || math.Abs(gap)-margin <= unmeasurableGap
	}
	return !measurable
}

// opponents returns the rated engines that an engine may play next. The first engine of all plays the second.
func (n *Newcomers) opponents(engine int, rated []int, met map[int]int64) []int {
	if len(rated) == 1 {
		rated = n.Active[:min(2, len(n.Active))]
	}
	open := slices.DeleteFunc(slices.Clone(rated), func(other int) bool { return other == engine || n.Room(engine, other) <= 0 })
	known := slices.DeleteFunc(slices.Clone(open), func(other int) bool { return met[other] == 0 })
	if len(known) >= maxOpponents {
		return known
	}
	return open
}

// bestOpponent returns the opponent against which so many pairs would most narrow the gap between an engine and the
// mean of the rated ones. That favours opponents of like strength whose own ratings are sure.
func (p *Pool) bestOpponent(engine int, opponents, rated []int, pairs int64, pending []Bout) int {
	d := p.uncertaintyAfter(pending)
	place := map[int]int{}
	for i, engine := range p.order {
		place[engine] = i
	}
	// withGap is the covariance of a place's strength with that gap.
	own := place[engine]
	withGap := func(at int) float64 {
		var sum float64
		for _, other := range rated {
			sum += d.covariance[at][own] - d.covariance[at][place[other]]
		}
		return sum
	}
	best, most, ownCovariance := opponents[0], 0.0, withGap(own)
	for _, opponent := range opponents {
		shared := ownCovariance - withGap(place[opponent])
		// A near tie goes to the earlier engine, so that a CPU's last digits cannot decide it.
		if gain := shared * shared * d.shrink(own, place[opponent], pairs); gain > most*(1+1e-4) {
			best, most = opponent, gain
		}
	}
	return best
}
