package rating

import "math"

// priorSpread is a typical standard deviation of a pair's mean margin, in discs. It stands in for the spread that
// a handful of pairs cannot show.
const priorSpread = 24

// Margin is a mean lead in discs, and its 95% interval.
type Margin struct {
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// MeanMargin estimates the mean lead. counts has the number of pairs with each mean margin, with a margin of 0 in
// the middle, and must count at least one pair. share is the share of the pairs that is independent evidence.
func MeanMargin(counts []int64, share float64) *Margin {
	var pairs, sum, squares float64
	for i, n := range counts {
		margin := float64(i - len(counts)/2)
		pairs, sum, squares = pairs+float64(n), sum+float64(n)*margin, squares+float64(n)*margin*margin
	}
	mean, evidence := sum/pairs, max(1, pairs*share)
	variance := ((squares/pairs-mean*mean)*evidence + priorPairs*priorSpread*priorSpread) / (evidence - 1 + priorPairs)
	half := z95 * math.Sqrt(variance/evidence)
	round := func(discs float64) float64 { return math.Round(100*discs)/100 + 0 }
	return &Margin{round(mean), round(max(-64, mean-half)), round(min(64, mean+half))}
}
