package rating

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Where results choose the pairings, lucky engines go on to meet each other, so
// their luck is never undone and the fit is stretched. A posterior is immune to
// how games were chosen. This one takes the strengths for a sample of a normal
// distribution, and has a flat prior on its spread.
type posterior struct {
	// Along each axis the fit has a value, and an error that is independent of the others.
	axes              mat.Dense
	values, variances []float64
	// weights has the chance of each spread, by its square.
	spreads, weights []float64
}

// addPosterior does nothing for a field too small to show its spread.
func (f *Fit) addPosterior() {
	n := len(f.Strength)
	if n < 4 {
		return
	}
	var covariance mat.Dense
	covariance.Mul(&f.inverseTimesVariance, mat.DenseCopyOf(&f.Inverse))
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(n, covariance.RawMatrix().Data), true) {
		return
	}
	p := &posterior{variances: eigen.Values(nil), values: make([]float64, n)}
	eigen.VectorsTo(&p.axes)
	mat.NewVecDense(n, p.values).MulVec(p.axes.T(), mat.NewVecDense(n, f.Strength))
	for spread := 0.001; spread < 50; spread *= 1.1 {
		logWeight := math.Log(spread)
		for k := 1; k < n; k++ { // the first axis is the mean, which is fixed
			total := spread*spread + max(0, p.variances[k])
			logWeight -= (math.Log(total) + p.values[k]*p.values[k]/total) / 2
		}
		p.spreads, p.weights = append(p.spreads, spread*spread), append(p.weights, logWeight)
	}
	total := floats.LogSumExp(p.weights)
	for i := range p.weights {
		p.weights[i] = math.Exp(p.weights[i] - total)
	}
	f.posterior = p
}

// leadDistribution gives the mean and standard deviation of a's strength less b's, or
// less the field's mean if b is negative.
func (f *Fit) leadDistribution(a, b int) (mean, deviation float64) {
	p := f.posterior
	if p == nil {
		return f.lead(a, b), f.Deviation(a, b)
	}
	along := mat.Row(nil, a, &p.axes)
	if b >= 0 {
		floats.Sub(along, p.axes.RawRowView(b))
	}
	var squares float64
	for i, spread := range p.spreads {
		var value, variance float64
		for k := 1; k < len(along) && p.weights[i] > 1e-9; k++ {
			kept := spread / (spread + max(0, p.variances[k]))
			value, variance = value+along[k]*kept*p.values[k], variance+along[k]*along[k]*kept*max(0, p.variances[k])
		}
		mean, squares = mean+p.weights[i]*value, squares+p.weights[i]*(value*value+variance)
	}
	return mean, math.Sqrt(max(0, squares-mean*mean))
}

func (f *Fit) lead(a, b int) float64 {
	if b < 0 {
		return f.Strength[a]
	}
	return f.Strength[a] - f.Strength[b]
}

// estimate is the maximum-likelihood lead, in an interval that is widened to hold it if need be.
func (f *Fit) estimate(a, b int) Estimate {
	lead := f.lead(a, b)
	mean, deviation := f.leadDistribution(a, b)
	return Estimate{elo(lead), elo(min(lead, mean-z95*deviation)), elo(max(lead, mean+z95*deviation))}
}
