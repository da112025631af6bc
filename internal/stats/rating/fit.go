package rating

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// Fit is the Bradley-Terry strengths of a set of engines, in logits with mean zero.
type Fit struct {
	Strength []float64
	// Inverse is the inverse of the likelihood's curvature. It is the strengths' covariance if all games were
	// independent, up to a constant that cancels in any gap.
	Inverse mat.SymDense
	// inverseTimesVariance is Inverse times the observed variance of the scores. Multiplied by Inverse again, it
	// gives the sandwich estimate of the covariance, with the pair as the independent unit.
	inverseTimesVariance mat.Dense
	// posterior is set by addPosterior, and is otherwise nil.
	posterior *posterior
}

// weakPriorElo is the standard deviation of a prior that keeps every strength finite, but hardly moves a strength
// that the games have settled.
const weakPriorElo = 2000

// FitWithWeakPrior fits n engines under a weak prior, so that any results give finite strengths, however few or one-sided
// they are. It is for planning what to play; reports use Rate.
func FitWithWeakPrior(n int, results []Result) *Fit {
	return fit(n, results, eloPerLogit*eloPerLogit/(weakPriorElo*weakPriorElo))
}

// fit finds the likeliest strengths under a normal prior with the given precision. A precision of 0 means no
// prior, and the engines must then form one group.
func fit(n int, results []Result, precision float64) *Fit {
	f := &Fit{Strength: make([]float64, n)}
	var curvature mat.Cholesky
	scratch := mat.NewSymDense(n, nil)
	for range 200 {
		// The error left is about the square of the last step.
		if f.newtonStep(results, precision, scratch, &curvature) < 1e-6 {
			break
		}
	}

	var evidence float64
	for i := range results {
		evidence += results[i].independentUnits()
	}
	spread := scratch
	spread.Zero()
	for i := range n {
		spread.SetSym(i, i, precision)
	}
	for i := range results {
		r := &results[i]
		addEdge(spread, r, r.variance(expectedScore(f.Strength[r.A]-f.Strength[r.B]), max(0, 1-float64(n-1)/evidence)))
	}
	_ = curvature.InverseTo(&f.Inverse) // only warns of poor conditioning, which shows as a wide interval
	// The product of dense matrices is many times faster.
	f.inverseTimesVariance.Mul(mat.DenseCopyOf(&f.Inverse), mat.DenseCopyOf(spread))
	return f
}

// Deviation returns the standard error of a's strength minus b's. If b is NoAnchor, the mean strength takes its place.
func (f *Fit) Deviation(a, b int) float64 {
	var variance float64
	for j := range f.Strength {
		left, right := f.inverseTimesVariance.At(a, j), f.Inverse.At(j, a)
		if b >= 0 {
			left, right = left-f.inverseTimesVariance.At(b, j), right-f.Inverse.At(j, b)
		}
		variance += left * right
	}
	return math.Sqrt(max(0, variance))
}

// Gap returns a's rating minus b's, and half the width of that gap's 95% interval, in Elo.
func (f *Fit) Gap(a, b int) (gap, margin float64) {
	return eloPerLogit * (f.Strength[a] - f.Strength[b]), eloPerLogit * z95 * f.Deviation(a, b)
}

// Information is what a pair between two engines is expected to add to the curvature.
func (f *Fit) Information(a, b int) float64 {
	p := expectedScore(f.Strength[a] - f.Strength[b])
	return 2 * p * (1 - p)
}

// newtonStep improves the strengths and returns how far they moved.
func (f *Fit) newtonStep(results []Result, precision float64, hessian *mat.SymDense, curvature *mat.Cholesky) float64 {
	strength := f.Strength
	n := len(strength)
	// The constant pins the mean, which the games leave free.
	ones := hessian.RawSymmetric().Data
	for i := range ones {
		ones[i] = 1
	}
	surplus := make([]float64, n)
	for i := range surplus {
		surplus[i] = -precision * strength[i]
		hessian.SetSym(i, i, 1+precision)
	}
	for i := range results {
		r := &results[i]
		games, points, _ := r.totals()
		p := expectedScore(strength[r.A] - strength[r.B])
		surplus[r.A] += points - games*p
		surplus[r.B] -= points - games*p
		// The floor keeps the matrix positive definite when p rounds to 0 or 1.
		addEdge(hessian, r, games*max(p*(1-p), 1e-10))
	}
	curvature.Factorize(hessian)
	var step mat.VecDense
	_ = curvature.SolveVecTo(&step, mat.NewVecDense(n, surplus)) // only warns of poor conditioning
	size := step.Norm(math.Inf(1))
	for i := range strength {
		strength[i] += step.AtVec(i) / max(1, size/2)
	}
	return size
}

// addEdge adds a weighted edge between a result's engines to a graph Laplacian.
func addEdge(m *mat.SymDense, r *Result, weight float64) {
	m.SetSym(r.A, r.A, m.At(r.A, r.A)+weight)
	m.SetSym(r.B, r.B, m.At(r.B, r.B)+weight)
	m.SetSym(r.A, r.B, m.At(r.A, r.B)-weight)
}
