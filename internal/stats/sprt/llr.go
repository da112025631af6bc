package sprt

import "math"

// MarginCells is the number of mean margins that a pair can have, from -64 to 64.
const MarginCells = 129

// An outcome that has not been seen counts as this much, so that both
// hypotheses stay possible.
const unseenCount = 0.001

type cell struct{ value, count float64 }

// LLR is the log-likelihood ratio of H1 to H0, each under the distribution of
// outcomes that suits it best. counts runs from the worst outcome to the best:
// three of a game, five of a pair, or MarginCells for the discs model.
func (t Test) LLR(counts []int64) float64 {
	if t.Model == Discs {
		var room [MarginCells]cell
		cells := room[:0]
		for i, n := range counts {
			if n > 0 || i == 0 || i == len(counts)-1 {
				cells = append(cells, cell{float64(i - MarginCells/2), max(unseenCount, float64(n))})
			}
		}
		return likelihoodWithMean(cells, t.Bounds[1]) - likelihoodWithMean(cells, t.Bounds[0])
	}
	var room [5]cell
	cells := room[:len(counts)]
	for i, n := range counts {
		cells[i] = cell{float64(i) / float64(len(counts)-1), max(unseenCount, float64(n))}
	}
	if t.Model == Logistic {
		return likelihoodWithMean(cells, expectedScore(t.Bounds[1])) - likelihoodWithMean(cells, expectedScore(t.Bounds[0]))
	}
	scale := math.Sqrt(float64(len(counts)/2)) / normalizedScale
	return likelihoodWithRatio(cells, t.Bounds[1]*scale) - likelihoodWithRatio(cells, t.Bounds[0]*scale)
}

// likelihoodWithMean gives the highest log-likelihood of a distribution with that mean,
// less that of the observed frequencies.
func likelihoodWithMean(cells []cell, mean float64) float64 {
	var room [MarginCells]float64
	miss := room[:len(cells)]
	for i, c := range cells {
		miss[i] = c.value - mean
	}
	return likelihood(cells, miss, lagrangeMultiplier(cells, miss, 0))
}

// likelihoodWithRatio is withMean for a mean that is so many of the distribution's own
// standard deviations above a half. That constraint is not linear, so it is
// linearised about the last solution until that stands still.
func likelihoodWithRatio(cells []cell, ratio float64) float64 {
	var room [5]float64
	miss := room[:len(cells)]
	deviation, lambda := 0.35, 0.0
	mean := 0.5 + ratio*deviation
	for range 200 {
		for i, c := range cells {
			z := (c.value - mean) / deviation
			miss[i] = c.value - 0.5 - ratio*deviation*(1+z*z)/2
		}
		lambda = lagrangeMultiplier(cells, miss, lambda)
		var total, sum, squares float64
		for i, c := range cells {
			weight := c.count / (1 + lambda*miss[i])
			total, sum, squares = total+weight, sum+weight*(c.value-mean), squares+weight*(c.value-mean)*(c.value-mean)
		}
		next := math.Sqrt(max(1e-24, squares/total-sum*sum/total/total))
		if math.Abs(next-deviation) < 1e-9*deviation {
			break
		}
		deviation, mean = next, 0.5+ratio*next
	}
	return likelihood(cells, miss, lambda)
}

// lagrangeMultiplier finds the λ for which the weights count/(1+λ·miss) make the misses
// cancel. Newton's method starts from guess, and is kept where all are positive.
func lagrangeMultiplier(cells []cell, miss []float64, guess float64) float64 {
	var least, most float64
	for _, m := range miss {
		least, most = min(least, m), max(most, m)
	}
	low, high, lambda := -1/most, -1/least, guess
	if !(low < lambda && lambda < high) {
		lambda = 0
	}
	for range 200 {
		var sum, slope float64
		for i, c := range cells {
			term := miss[i] / (1 + lambda*miss[i])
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
			if next = (low + high) / 2; next == low || next == high {
				break
			}
		}
		lambda = next
	}
	return lambda
}

func likelihood(cells []cell, miss []float64, lambda float64) (sum float64) {
	for i, c := range cells {
		sum -= c.count * math.Log1p(lambda*miss[i])
	}
	return sum
}
