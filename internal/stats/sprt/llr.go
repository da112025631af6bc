package sprt

import "math"

// MarginCells is the number of mean margins that a pair can have, from -64 to 64.
const MarginCells = 129

// unseenCount is the count of an outcome that has not been seen. It is above 0 so that both hypotheses stay possible.
const unseenCount = 0.001

// cell is an outcome's value, and how often the outcome occurred.
type cell struct{ value, count float64 }

// LLR returns the log-likelihood ratio of H1 to H0, each under the distribution of outcomes that suits it best.
// counts has the number of each outcome, from the worst to the best: three outcomes for games, five for pairs, or
// MarginCells for the discs model.
func (t Test) LLR(counts []int64) float64 {
	if t.Model == Discs {
		var buffer [MarginCells]cell
		cells := buffer[:0]
		for i, n := range counts {
			if n > 0 || i == 0 || i == len(counts)-1 {
				cells = append(cells, cell{float64(i - MarginCells/2), max(unseenCount, float64(n))})
			}
		}
		return likelihoodWithMean(cells, t.Bounds[1]) - likelihoodWithMean(cells, t.Bounds[0])
	}
	var buffer [5]cell
	cells := buffer[:len(counts)]
	for i, n := range counts {
		cells[i] = cell{float64(i) / float64(len(counts)-1), max(unseenCount, float64(n))}
	}
	if t.Model == Logistic {
		return likelihoodWithMean(cells, expectedScore(t.Bounds[1])) - likelihoodWithMean(cells, expectedScore(t.Bounds[0]))
	}
	scale := math.Sqrt(float64(len(counts)/2)) / normalizedScale
	return likelihoodWithRatio(cells, t.Bounds[1]*scale) - likelihoodWithRatio(cells, t.Bounds[0]*scale)
}

// likelihoodWithMean returns the highest log-likelihood of any distribution with the given mean, minus the
// log-likelihood of the observed frequencies.
func likelihoodWithMean(cells []cell, mean float64) float64 {
	var buffer [MarginCells]float64
	residuals := buffer[:len(cells)]
	for i, c := range cells {
		residuals[i] = c.value - mean
	}
	return likelihood(cells, residuals, lagrangeMultiplier(cells, residuals, 0))
}

// likelihoodWithRatio is likelihoodWithMean for a mean that lies ratio standard deviations above a half. That
// constraint is not linear, so it is linearised about the last solution until the solution converges.
func likelihoodWithRatio(cells []cell, ratio float64) float64 {
	var buffer [5]float64
	residuals := buffer[:len(cells)]
	deviation, lambda := 0.35, 0.0
	mean := 0.5 + ratio*deviation
	for range 200 {
		for i, c := range cells {
			z := (c.value - mean) / deviation
			residuals[i] = c.value - 0.5 - ratio*deviation*(1+z*z)/2
		}
		lambda = lagrangeMultiplier(cells, residuals, lambda)
		var total, sum, squares float64
		for i, c := range cells {
			weight := c.count / (1 + lambda*residuals[i])
			total, sum, squares = total+weight, sum+weight*(c.value-mean), squares+weight*(c.value-mean)*(c.value-mean)
		}
		next := math.Sqrt(max(1e-24, squares/total-sum*sum/total/total))
		if math.Abs(next-deviation) < 1e-9*deviation {
			break
		}
		deviation, mean = next, 0.5+ratio*next
	}
	return likelihood(cells, residuals, lambda)
}

// lagrangeMultiplier finds the λ for which the residuals, weighted by count/(1+λ·residual), add up to zero.
// Newton's method starts from guess, and is kept to the range in which every weight is positive.
func lagrangeMultiplier(cells []cell, residuals []float64, guess float64) float64 {
	var least, most float64
	for _, m := range residuals {
		least, most = min(least, m), max(most, m)
	}
	low, high, lambda := -1/most, -1/least, guess
	if !(low < lambda && lambda < high) {
		lambda = 0
	}
	for range 200 {
		var sum, slope float64
		for i, c := range cells {
			term := residuals[i] / (1 + lambda*residuals[i])
			sum, slope = sum+c.count*term, slope+c.count*term*term
		}
		if sum > 0 {
			low = lambda
		} else {
			high = lambda
		}
		next := lambda + sum/slope
		if sum*sum < 1e-20*slope || next == lambda {
			break
		}
		if !(low < next && next < high) {
			next = (low + high) / 2
			if next == low || next == high {
				break
			}
		}
		lambda = next
	}
	return lambda
}

func likelihood(cells []cell, residuals []float64, lambda float64) (sum float64) {
	for i, c := range cells {
		sum -= c.count * math.Log1p(lambda*residuals[i])
	}
	return sum
}
