package explain

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// minPairs is the fewest pairs, or games without a pair, that give an interval.
const minPairs = 5

// risk is the chance that any lower bound of a Result is above the truth.
const risk = 0.025

// estimate is a figure with each pair's part in its error. Pairs are independent, but the moves of a pair are
// not. Its arithmetic carries the parts along by the delta method.
type estimate struct {
	value float64
	parts []float64
}

// total returns the sum of one number for each pair.
func total(byPair []float64) estimate { return estimate{floats.Sum(byPair), byPair} }

// combine returns an estimate of value, whose derivatives by a and b are da and db.
func combine(value float64, a estimate, da float64, b estimate, db float64) estimate {
	parts := make([]float64, len(a.parts))
	for i := range parts {
		parts[i] = da*a.parts[i] + db*b.parts[i]
	}
	return estimate{value, parts}
}

func (a estimate) minus(b estimate) estimate { return combine(a.value-b.value, a, 1, b, -1) }

func (a estimate) times(b estimate) estimate { return combine(a.value*b.value, a, b.value, b, a.value) }

// over divides, and gives 0 for a divisor of 0.
func (a estimate) over(b estimate) estimate {
	quotient := ratio(a.value, b.value)
	return combine(quotient, a, ratio(1, b.value), b, -ratio(quotient, b.value))
}

// bounds returns an interval that is so many standard errors wide on each side.
func (a estimate) bounds(errors float64) (low, high float64) {
	if math.IsInf(errors, 1) {
		return -errors, errors
	}
	reach := errors * math.Sqrt(float64(len(a.parts))*stat.Variance(a.parts, nil))
	return a.value - reach, a.value + reach
}

// positive reports whether the interval lies above 0, by more than rounding.
func (a estimate) positive(errors float64) bool {
	low, _ := a.bounds(errors)
	return low > 1e-9
}

// standardErrors returns how wide each of so many intervals must be for all to hold, by Bonferroni's bound.
// It is infinite if the pairs are too few.
func standardErrors(pairs, intervals int) float64 {
	if pairs < minPairs {
		return math.Inf(1)
	}
	return distuv.StudentsT{Sigma: 1, Nu: float64(pairs - 1)}.Quantile(1 - risk/float64(intervals))
}

// ratio divides, and gives 0 for a divisor of 0.
func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}
