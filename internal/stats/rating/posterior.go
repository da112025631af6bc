package rating

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// posterior is a Bayesian estimate of the strengths, for tournaments whose pairings were planned from results.
// There, lucky engines go on to meet each other, so their luck is never undone and the fit is stretched. A
// posterior does not depend on how the games were chosen. The model is that the strengths are a sample of a normal
// distribution, with a flat prior on its spread.
type posterior struct {
	// axes has the eigenvectors of the fit's covariance. Along each axis the fit has a value, and a variance that
	// is independent of the other axes.
	axes              mat.Dense
	values, variances []float64
	// spreads has the squares of the spreads that are considered, and weights the chance of each.
	spreads, weights []float64
}

// addPosterior sets f.posterior, unless there are too few engines to show their spread.
func (f *Fit) addPosterior() {
	n := len(f.Strength)
	if n < 4 {
		return
	}
	var covariance mat.Dense
	covariance.Mul(f.inverseTimesVariance.Dense(), f.Inverse.Dense())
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

// leadDistribution returns the mean and standard deviation of a's strength minus b's. If b is NoAnchor, the mean
// strength takes its place.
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

// estimate returns the maximum-likelihood lead of a over b. Its interval is widened, if need be, to contain that lead.
func (f *Fit) estimate(a, b int) Estimate {
	lead := f.lead(a, b)
	mean, deviation := f.leadDistribution(a, b)
	return Estimate{elo(lead), elo(min(lead, mean-z95*deviation)), elo(max(lead, mean+z95*deviation))}
}
