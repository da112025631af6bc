// Package rating turns the results of pairs into Elo ratings with intervals. docs/ratings.md gives the method.
//
// Rate rates a set of engines together, and Result.Gap compares two engines by their own games alone. Both
// estimate how large a difference is. Deciding when a match may stop is the job of package sprt.
package rating

import "math"

const (
	eloPerLogit = 400 / math.Ln10
	z95         = 1.959963984540054
	tailChance  = 0.025
	// A handful of pairs cannot show their own variance, so each pairing starts with priorPairs pairs that have
	// the variance of independent games.
	priorPairs = 3
)

// Result is what happened between two engines.
type Result struct {
	A, B int
	// Pairs counts the pairs in which A scored 0, ½, 1, 1½ and 2 points.
	Pairs [5]int64
	// Singles counts the games outside any pair that A lost, drew and won.
	Singles [3]int64
	// Distinct is the share of the pairs and singles that is independent evidence, in (0, 1].
	Distinct float64
}

// Estimate is a rating and its 95% interval. A figure that the games cannot support is nil: an engine that won
// every game has only Low, and an engine without games has none of the three.
type Estimate struct {
	Elo  *float64 `json:"elo"`
	Low  *float64 `json:"elo_low"`
	High *float64 `json:"elo_high"`
}

// totals returns the number of games, A's points, and the number of pairs and singles.
func (r *Result) totals() (games, points, units float64) {
	for halves, n := range r.Pairs {
		games, points, units = games+2*float64(n), points+float64(n)*float64(halves)/2, units+float64(n)
	}
	for halves, n := range r.Singles {
		games, points, units = games+float64(n), points+float64(n)*float64(halves)/2, units+float64(n)
	}
	return games, points, units
}

// independentUnits returns the number of pairs and singles that count as independent.
func (r *Result) independentUnits() float64 {
	_, _, units := r.totals()
	return max(min(1, units), units*r.Distinct)
}

// variance returns the variance of A's total points, if A is expected to score p a game. freedom is the share of
// the degrees of freedom that fitting the ratings has left.
func (r *Result) variance(p, freedom float64) float64 {
	games, _, units := r.totals()
	var squares float64
	for i, counts := range [][]int64{r.Singles[:], r.Pairs[:]} {
		for halves, n := range counts {
			miss := float64(halves)/2 - float64(i+1)*p
			squares += float64(n) * miss * miss
		}
	}
	n := r.independentUnits()
	ofOne := (squares*n + priorPairs*games*p*(1-p)) / units / (n*freedom + priorPairs)
	return ofOne * units * units / n
}

// Gap estimates A's rating minus B's from this pairing alone.
func (r *Result) Gap() Estimate {
	games, points, _ := r.totals()
	switch {
	case games == 0:
		return Estimate{}
	case points == 0:
		return Estimate{High: elo(-sweepBound([]sweptOpponent{{trials: r.independentUnits()}}, tailChance))}
	case points == games:
		return Estimate{Low: elo(sweepBound([]sweptOpponent{{trials: r.independentUnits()}}, tailChance))}
	}
	return interval(r.gap())
}

func (r *Result) gap() (logit, deviation float64) {
	games, points, _ := r.totals()
	p := points / games
	return math.Log(p / (1 - p)), math.Sqrt(r.variance(p, 1-1/r.independentUnits())) / (games * p * (1 - p))
}

// Superiority is the chance that A is stronger than B, from this pairing alone.
func (r *Result) Superiority() float64 {
	games, points, _ := r.totals()
	// After a sweep, the chance comes from a uniform prior on the score.
	switch doubt := math.Pow(0.5, r.independentUnits()+1); {
	case games == 0:
		return 0.5
	case points == 0:
		return roundChance(doubt)
	case points == games:
		return roundChance(1 - doubt)
	}
	return chancePositive(r.gap())
}

// chancePositive returns the chance that a normally distributed value is above zero.
func chancePositive(mean, deviation float64) float64 {
	return roundChance(math.Erfc(-mean/deviation/math.Sqrt2) / 2)
}

func roundChance(p float64) float64 { return math.Round(p*1e4) / 1e4 }

func interval(logit, deviation float64) Estimate {
	return Estimate{elo(logit), elo(logit - z95*deviation), elo(logit + z95*deviation)}
}

// elo converts a logit to Elo. It rounds off the last digits, which differ between CPUs. Adding zero removes the
// sign of a negative zero.
func elo(logit float64) *float64 { return new(math.Round(logit*eloPerLogit*100)/100 + 0) }

func expectedScore(gap float64) float64 { return 1 / (1 + math.Exp(-gap)) }
