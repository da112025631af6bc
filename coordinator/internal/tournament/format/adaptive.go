package format

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

const (
	// Engines further apart than this in the ranking teach little about a gap.
	reach = 8
	// One pick in so many is for the scale as a whole. Games between neighbours
	// alone would stretch it, since the lucky would meet only each other.
	scaleEvery = 4
	// A gap that is surely wider than this, in Elo, cannot be measured well and need not be.
	chasm = 400
)

// Pool is an adaptive run's engines, as far as they are known.
type Pool struct {
	fit   *rating.Fit
	order []int // strongest first
}

// NewPool rates the active ones of n engines.
func NewPool(n int, active func(int) bool, results []rating.Result) *Pool {
	fit := rating.Guess(n, results)
	// Rounding keeps a CPU's last digits from breaking ties.
	return &Pool{fit, ranked(n, active, func(a, b int) int {
		return cmp.Compare(math.Round(1e4*fit.Strength[b]), math.Round(1e4*fit.Strength[a]))
	})}
}

// margin is half the width of the interval of the gap below place g, or 0 for a chasm.
func (p *Pool) margin(g int) float64 {
	gap, margin := p.fit.Gap(p.order[g], p.order[g+1])
	if gap-margin > chasm {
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

// HasChasm reports whether Precision leaves out any gap.
func (p *Pool) HasChasm() bool {
	return slices.ContainsFunc(count(len(p.order)-1), func(g int) bool { return p.margin(g) == 0 })
}

// Plan picks up to so many pairs, a few at a time, each where it most shrinks
// the gaps that are least certain. It allows for the pending bouts, and gives
// two engines no more than their room.
func (p *Pool) Plan(pairs int64, pending []Bout, room func(a, b int) int64) (block Block) {
	d := p.doubt()
	for _, bout := range pending {
		if a, b := slices.Index(p.order, bout.Engines[0]), slices.Index(p.order, bout.Engines[1]); min(a, b) >= 0 {
			d.learn(a, b, bout.Pairs)
		}
	}
	n, planned := len(p.order), map[[2]int]int64{}
	left := func(a, b int) int64 { return room(p.order[a], p.order[b]) - planned[[2]int{a, b}] }
	each := (pairs + 2*int64(n) - 1) / (2 * int64(n))
	for pick := 1; pairs > 0; pick++ {
		choose := d.best
		if pick%scaleEvery == 0 {
			choose = d.leastKnown
		}
		a, b := choose(each, func(a, b int) bool { return left(a, b) > 0 })
		if a == b {
			break
		}
		taken := min(each, pairs, left(a, b))
		d.learn(a, b, taken)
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

// doubt is the covariance of the strengths, by place in the ranking, as it
// will be once the pairs that are planned have been played.
type doubt struct {
	*Pool
	covariance [][]float64
	// weights says how much each gap's variance matters.
	weights []float64
	open    []bool
}

func (p *Pool) doubt() *doubt {
	n := len(p.order)
	d := &doubt{p, make([][]float64, n), make([]float64, n-1), make([]bool, n-1)}
	for i, a := range p.order {
		for _, b := range p.order {
			d.covariance[i] = append(d.covariance[i], p.fit.Inverse.At(a, b))
		}
		if i < n-1 {
			d.open[i] = p.margin(i) > 0
		}
	}
	return d
}

func (d *doubt) variance(a, b int) float64 {
	return d.covariance[a][a] + d.covariance[b][b] - 2*d.covariance[a][b]
}

// shrink is the factor of the rank-one update for so many pairs between two places.
func (d *doubt) shrink(a, b int, pairs int64) float64 {
	information := float64(pairs) * d.fit.Information(d.order[a], d.order[b])
	return information / (1 + information*d.variance(a, b))
}

func (d *doubt) learn(a, b int, pairs int64) {
	shrink, column := d.shrink(a, b, pairs), floats.SubTo(make([]float64, len(d.order)), d.covariance[a], d.covariance[b])
	for i, row := range d.covariance {
		floats.AddScaled(row, -shrink*column[i], column)
	}
}

// leastKnown gives the two places, however far apart, whose games would tell most.
func (d *doubt) leastKnown(_ int64, allowed func(a, b int) bool) (first, second int) {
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

// best gives the same place twice if no pair would help.
func (d *doubt) best(pairs int64, allowed func(a, b int) bool) (first, second int) {
	for g, open := range d.open {
		if open {
			d.weights[g] = d.variance(g, g+1)
		}
	}
	var most float64
	for a, one := range d.covariance {
		for b := a + 1; b <= min(a+reach, len(d.order)-1); b++ {
			var gain float64
			other := d.covariance[b]
			for g, weight := range d.weights {
				shared := one[g] - other[g] - one[g+1] + other[g+1]
				gain += weight * shared * shared
			}
			// As above, a tie goes to the first.
			if gain *= d.shrink(a, b, pairs); gain > most*(1+1e-4) && allowed(a, b) {
				most, first, second = gain, a, b
			}
		}
	}
	return first, second
}
