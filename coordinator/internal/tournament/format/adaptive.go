package format

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

const (
	// Games between engines more than maxRankDistance places apart tell little about the gaps between
	// neighbours.
	maxRankDistance = 8
	// One pick in so many is for the scale as a whole. Games between neighbours alone would stretch the
	// scale, since lucky engines would meet only each other.
	scaleEvery = 4
	// A gap that is surely wider than unmeasurableGap, in Elo, cannot be measured well and need not be.
	unmeasurableGap = 400
)

// Pool is an adaptive run's engines, with their ratings so far.
type Pool struct {
	fit   *rating.Fit
	order []int // strongest first
}

// NewPool rates n engines on their results, and ranks the active ones.
func NewPool(n int, active func(int) bool, results []rating.Result) *Pool {
	fit := rating.FitWithWeakPrior(n, results)
	// Rounding keeps a CPU's last digits from breaking ties.
	return &Pool{fit, ranked(n, active, func(a, b int) int {
		return cmp.Compare(math.Round(1e4*fit.Strength[b]), math.Round(1e4*fit.Strength[a]))
	})}
}

// margin returns half the width of the interval of the gap below place g, or 0 if that gap is too wide to
// measure.
func (p *Pool) margin(g int) float64 {
	gap, margin := p.fit.Gap(p.order[g], p.order[g+1])
	if gap-margin > unmeasurableGap {
		return 0
	}
	return margin
}

// Precision is half the width of the widest interval of a gap between neighbours, in Elo.
func (p *Pool) Precision() (widest float64) {
	for g := range len(p.order) - 1 {
		widest = max(widest, p.margin(g))
	}
	return widest
}

// HasUnmeasurableGap reports whether Precision leaves out any gap.
func (p *Pool) HasUnmeasurableGap() bool {
	return slices.ContainsFunc(indexes(len(p.order)-1), func(g int) bool { return p.margin(g) == 0 })
}

// Plan picks up to so many pairs, a few at a time, each where it most narrows the least certain gaps. It
// allows for the pending bouts, whose results are not in yet. room returns the most pairs that two engines
// may be given.
func (p *Pool) Plan(pairs int64, pending []Bout, room func(a, b int) int64) (block Block) {
	d := p.uncertaintyAfter(pending)
	n, planned := len(p.order), map[[2]int]int64{}
	left := func(a, b int) int64 { return room(p.order[a], p.order[b]) - planned[[2]int{a, b}] }
	each := (pairs + 2*int64(n) - 1) / (2 * int64(n))
	for pick := 1; pairs > 0; pick++ {
		choose := d.mostUseful
		if pick%scaleEvery == 0 {
			choose = d.leastKnown
		}
		a, b := choose(each, func(a, b int) bool { return left(a, b) > 0 })
		if a == b {
			break
		}
		taken := min(each, pairs, left(a, b))
		d.addPairs(a, b, taken)
		planned[[2]int{a, b}] += taken
		pairs -= taken
	}
	for a := range n {
		for b := a + 1; b < n; b++ {
			if pairs := planned[[2]int{a, b}]; pairs > 0 {
				block.Bouts = append(block.Bouts, Bout{Engines: [2]int{p.order[a], p.order[b]}, Pairs: pairs})
			}
		}
	}
	return block
}

// uncertainty is the covariance of the engines' strengths, by place in the ranking, as it will be once the
// planned pairs have been played.
type uncertainty struct {
	*Pool
	covariance [][]float64
	// weights says how much each gap's variance matters.
	weights    []float64
	measurable []bool
}

func (p *Pool) uncertaintyAfter(pending []Bout) *uncertainty {
	n := len(p.order)
	d := &uncertainty{p, make([][]float64, n), make([]float64, n-1), make([]bool, n-1)}
	for i, a := range p.order {
		for _, b := range p.order {
			d.covariance[i] = append(d.covariance[i], p.fit.Inverse.At(a, b))
		}
		if i < n-1 {
			d.measurable[i] = p.margin(i) > 0
		}
	}
	for _, bout := range pending {
		if a, b := slices.Index(p.order, bout.Engines[0]), slices.Index(p.order, bout.Engines[1]); min(a, b) >= 0 {
			d.addPairs(a, b, bout.Pairs)
		}
	}
	return d
}

func (d *uncertainty) variance(a, b int) float64 {
	return d.covariance[a][a] + d.covariance[b][b] - 2*d.covariance[a][b]
}

// shrink is the factor of the rank-one update for so many pairs between two places.
func (d *uncertainty) shrink(a, b int, pairs int64) float64 {
	information := float64(pairs) * d.fit.Information(d.order[a], d.order[b])
	return information / (1 + information*d.variance(a, b))
}

func (d *uncertainty) addPairs(a, b int, pairs int64) {
	shrink, column := d.shrink(a, b, pairs), floats.SubTo(make([]float64, len(d.order)), d.covariance[a], d.covariance[b])
	for i, row := range d.covariance {
		floats.AddScaled(row, -shrink*column[i], column)
	}
}

// leastKnown returns the two places, however far apart, whose games would tell most.
func (d *uncertainty) leastKnown(_ int64, allowed func(a, b int) bool) (first, second int) {
	var most float64
	for a := range d.order {
		for b := range a {
			if gain := d.fit.Information(d.order[a], d.order[b]) * d.variance(a, b); gain > most*(1+1e-4) && allowed(b, a) {
				most, first, second = gain, b, a
			}
		}
	}
	return first, second
}

// mostUseful returns the two nearby places whose games would most narrow the gaps between neighbours. It
// returns the same place twice if no games would help.
func (d *uncertainty) mostUseful(pairs int64, allowed func(a, b int) bool) (first, second int) {
	for g, open := range d.measurable {
		if open {
			d.weights[g] = d.variance(g, g+1)
		}
	}
	var most float64
	for a, one := range d.covariance {
		for b := a + 1; b <= min(a+maxRankDistance, len(d.order)-1); b++ {
			var gain float64
			other := d.covariance[b]
			for g, weight := range d.weights {
				shared := one[g] - other[g] - one[g+1] + other[g+1]
				gain += weight * shared * shared
			}
			// A near tie goes to the earlier places, so that a CPU's last digits cannot decide it.
			gain *= d.shrink(a, b, pairs)
			if gain > most*(1+1e-4) && allowed(a, b) {
				most, first, second = gain, a, b
			}
		}
	}
	return first, second
}
