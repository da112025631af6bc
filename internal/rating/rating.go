// Package rating turns the results of pairs into Elo ratings with intervals.
// docs/ratings.md gives the method.
package rating

import "math"

const (
	eloPerLogit = 400 / math.Ln10
	z95         = 1.959963984540054
	tail        = 0.025
	// A handful of pairs cannot show their own variance, so each pairing
	// starts with this many pairs' worth of that of independent games.
	priorPairs = 3
)

// Result is what happened between two engines.
type Result struct {
	A, B int
	// Pairs counts the pairs in which A scored 0, ½, 1, 1½ and 2 points.
	Pairs [5]int64
	// Distinct is the share of them that are not repeats, in (0, 1].
	Distinct float64
}

// Estimate is a rating and its 95% interval. What the games cannot support is
// nil: a perfect score has only a lower bound, and no games have nothing.
type Estimate struct {
	Elo  *float64 `json:"elo"`
	Low  *float64 `json:"elo_low"`
	High *float64 `json:"elo_high"`
}

// tally gives the number of pairs and A's points.
func (r *Result) tally() (pairs, points float64) {
	for halves, n := range r.Pairs {
		pairs += float64(n)
		points += float64(n) * float64(halves) / 2
	}
	return pairs, points
}

// evidence is the number of pairs that count as independent.
func (r *Result) evidence() float64 {
	pairs, _ := r.tally()
	return max(min(1, pairs), pairs*r.Distinct)
}

// variance is that of A's total points when it is expected to score p a game.
// freedom is the share of all pairs that fitting the ratings left over.
func (r *Result) variance(p, freedom float64) float64 {
	pairs, _ := r.tally()
	var squares float64
	for halves, n := range r.Pairs {
		miss := float64(halves)/2 - 2*p
		squares += float64(n) * miss * miss
	}
	n := r.evidence()
	ofOnePair := (squares*n/pairs + priorPairs*2*p*(1-p)) / (n*freedom + priorPairs)
	return ofOnePair * pairs * pairs / n
}

// Gap estimates A's rating less B's from this pairing alone.
func (r *Result) Gap() Estimate {
	pairs, points := r.tally()
	if pairs == 0 {
		return Estimate{}
	}
	if points == 0 || points == 2*pairs {
		bound := sweepBound([]swept{{pairs: r.evidence()}})
		if points == 0 {
			return Estimate{High: elo(-bound)}
		}
		return Estimate{Low: elo(bound)}
	}
	p := points / (2 * pairs)
	deviation := math.Sqrt(r.variance(p, 1-1/r.evidence())) / (2 * pairs * p * (1 - p))
	return interval(math.Log(p/(1-p)), deviation)
}

func interval(logit, deviation float64) Estimate {
	return Estimate{elo(logit), elo(logit - z95*deviation), elo(logit + z95*deviation)}
}

// elo rounds off the last digits, which differ between CPUs. Adding zero
// removes the sign of a negative zero.
func elo(logit float64) *float64 { return new(math.Round(logit*eloPerLogit*100)/100 + 0) }

func expected(gap float64) float64 { return 1 / (1 + math.Exp(-gap)) }
