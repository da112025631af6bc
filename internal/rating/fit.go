package rating

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// fit finds the Bradley-Terry strengths, in logits with mean zero, of n
// engines that can all reach each other through points scored. The deviations
// are the sandwich estimate, with the pair as the independent unit.
func fit(n int, results []Result) (strength, deviation []float64) {
	strength, deviation = make([]float64, n), make([]float64, n)
	if n == 1 {
		return strength, deviation
	}
	var curvature mat.Cholesky
	scratch := mat.NewSymDense(n, nil)
	for range 200 {
		if newtonStep(strength, results, scratch, &curvature) < 1e-9 {
			break
		}
	}

	var evidence float64
	for i := range results {
		evidence += results[i].evidence()
	}
	spread := scratch
	spread.Zero()
	for i := range results {
		r := &results[i]
		link(spread, r, r.variance(expected(strength[r.A]-strength[r.B]), 1-float64(n-1)/evidence))
	}
	var inverse mat.SymDense
	_ = curvature.InverseTo(&inverse) // only warns of poor conditioning, which shows as a wide interval
	var half mat.Dense
	half.Mul(&inverse, spread)
	for i := range n {
		var variance float64
		for j := range n {
			variance += half.At(i, j) * inverse.At(j, i)
		}
		deviation[i] = math.Sqrt(max(0, variance))
	}
	return strength, deviation
}

// newtonStep improves strength and returns how far it moved.
func newtonStep(strength []float64, results []Result, hessian *mat.SymDense, curvature *mat.Cholesky) float64 {
	n := len(strength)
	// The constant pins the mean, which the games leave free.
	ones := hessian.RawSymmetric().Data
	for i := range ones {
		ones[i] = 1
	}
	surplus := make([]float64, n)
	for i := range results {
		r := &results[i]
		pairs, points := r.tally()
		p := expected(strength[r.A] - strength[r.B])
		surplus[r.A] += points - 2*pairs*p
		surplus[r.B] -= points - 2*pairs*p
		// The floor keeps the matrix positive definite when p rounds to 0 or 1.
		link(hessian, r, 2*pairs*max(p*(1-p), 1e-10))
	}
	curvature.Factorize(hessian)
	var step mat.VecDense
	_ = curvature.SolveVecTo(&step, mat.NewVecDense(n, surplus)) // as for InverseTo
	size := step.Norm(math.Inf(1))
	for i := range strength {
		strength[i] += step.AtVec(i) / max(1, size)
	}
	return size
}

// link adds a weighted edge between a result's engines to a graph Laplacian.
func link(m *mat.SymDense, r *Result, weight float64) {
	m.SetSym(r.A, r.A, m.At(r.A, r.A)+weight)
	m.SetSym(r.B, r.B, m.At(r.B, r.B)+weight)
	m.SetSym(r.A, r.B, m.At(r.A, r.B)-weight)
}
