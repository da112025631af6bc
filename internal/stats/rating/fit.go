package rating

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/outflank-reversi/outflank/internal/stats/matrix"
)

// Fit is the Bradley-Terry strengths of a set of engines, in logits with mean zero.
type Fit struct {
	Strength []float64
	// Inverse is the inverse of the likelihood's curvature. It is the strengths' covariance if all games were
	// independent, up to a constant that cancels in any gap.
	Inverse *matrix.Square
	// inverseTimesVariance is Inverse times the observed variance of the scores. Multiplied by Inverse again, it
	// gives the sandwich estimate of the covariance, with the pair as the independent unit.
	inverseTimesVariance *matrix.Square
	// posterior is set by addPosterior, and is otherwise nil.
	posterior *posterior
}

// weakPriorElo is the standard deviation of a prior that keeps every strength finite, but hardly moves a strength
// that the games have settled.
const weakPriorElo = 2000

// FitWithWeakPrior fits n engines under a weak prior, so that any results give finite strengths, however few or one-sided
// they are. It is for planning what to play; reports use Rate.
func FitWithWeakPrior(n int, results []Result) *Fit {
	return fit(n, results, eloPerLogit*eloPerLogit/(weakPriorElo*weakPriorElo), ignoreProgress)
}

func ignoreProgress(float64) {}

// fit finds the likeliest strengths under a normal prior with the given precision. A precision of 0 means no
// prior, and the engines must then form one group.
func fit(n int, results []Result, precision float64, progress func(share float64)) *Fit {
	f := &Fit{Strength: make([]float64, n)}
	// The constant pins the mean, which the games leave free.
	curvature := newLaplacian(n, results, 1, precision)
	for range 200 {
		// The error left is about the square of the last step.
		if f.newtonStep(results, curvature) < 1e-6 {
			break
		}
	}
	f.Inverse = curvature.dense()
	f.Inverse.Invert(func(share float64) { progress(share / 2) })

	var evidence float64
	for i := range results {
		evidence += results[i].independentUnits()
	}
	spread := curvature // the same edges, with other weights
	spread.constant = 0
	for i := range results {
		r := &results[i]
		spread.edges[i].weight = r.variance(expectedScore(f.Strength[r.A]-f.Strength[r.B]), max(0, 1-float64(n-1)/evidence))
	}
	f.inverseTimesVariance = spread.after(f.Inverse, func(share float64) { progress((1 + share) / 2) })
	return f
}

// Deviation returns the standard error of a's strength minus b's. If b is NoAnchor, the mean strength takes its place.
func (f *Fit) Deviation(a, b int) float64 {
	var variance float64
	leftA, rightA := f.inverseTimesVariance.Row(a), f.Inverse.Row(a)
	if b < 0 {
		variance = floats.Dot(leftA, rightA)
	} else {
		leftB, rightB := f.inverseTimesVariance.Row(b), f.Inverse.Row(b)
		for j := range leftA {
			variance += (leftA[j] - leftB[j]) * (rightA[j] - rightB[j])
		}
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

// newtonStep sets the weights of curvature, improves the strengths, and returns how far they moved.
func (f *Fit) newtonStep(results []Result, curvature *laplacian) float64 {
	strength := f.Strength
	surplus := floats.ScaleTo(make([]float64, len(strength)), -curvature.ridge, strength)
	for i := range results {
		r := &results[i]
		games, points, _ := r.totals()
		p := expectedScore(strength[r.A] - strength[r.B])
		surplus[r.A] += points - games*p
		surplus[r.B] -= points - games*p
		// The floor keeps the matrix positive definite when p rounds to 0 or 1.
		curvature.edges[i].weight = games * max(p*(1-p), 1e-10)
	}
	step := curvature.solve(surplus)
	size := floats.Norm(step, math.Inf(1))
	for i := range strength {
		strength[i] += step[i] / max(1, size/2)
	}
	return size
}
