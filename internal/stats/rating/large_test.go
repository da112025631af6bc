package rating

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

const largeField = 150

// fieldOf returns results among largeField engines, each against the next and against others up to reach places away.
func fieldOf(opponents, reach int) (results []Result) {
	const n = largeField
	rng := rand.New(rand.NewPCG(1, 1))
	for a := range n - 1 {
		for i := range opponents {
			b := a + 1 + min(i, 1)*rng.IntN(min(reach, n-1-a))
			// The numbers of games span six orders of magnitude.
			games := int64(math.Pow(10, 6*rng.Float64()*rng.Float64()))
			results = append(results, Result{A: a, B: b, Singles: [3]int64{games, 1, games + rng.Int64N(games)}, Distinct: 1})
		}
	}
	return results
}

func TestLargeFieldsAgreeWithTheTextbookFormulas(t *testing.T) {
	const n = largeField
	for name, results := range map[string][]Result{"a chain": fieldOf(1, 1), "a ladder": fieldOf(3, 4), "few games": fieldOf(4, n), "many games": fieldOf(40, n)} {
		f := fit(n, results, 0, func(float64) {})
		surplus, curvature, spread := mat.NewVecDense(n, nil), mat.NewDense(n, n, slices.Repeat([]float64{1}, n*n)), mat.NewDense(n, n, nil)
		var evidence float64
		for _, r := range results {
			evidence += r.independentUnits()
		}
		for _, r := range results {
			games, points, _ := r.totals()
			p := expectedScore(f.Strength[r.A] - f.Strength[r.B])
			for i, sign := range map[int]float64{r.A: 1, r.B: -1} {
				surplus.SetVec(i, surplus.AtVec(i)+sign*(points-games*p))
				for m, weight := range map[*mat.Dense]float64{curvature: games * p * (1 - p), spread: r.variance(p, 1-(n-1)/evidence)} {
					m.Set(i, r.A, m.At(i, r.A)+sign*weight)
					m.Set(i, r.B, m.At(i, r.B)-sign*weight)
				}
			}
		}
		var inverse, covariance mat.Dense
		if err := inverse.Inverse(curvature); err != nil {
			t.Fatal(err)
		}
		covariance.Product(&inverse, spread, &inverse)
		var miss mat.VecDense
		miss.MulVec(&inverse, surplus)
		for i := range n {
			// A millionth of a logit is a fiftieth of the last digit in JSON.
			if got, want := f.Deviation(i, NoAnchor), math.Sqrt(covariance.At(i, i)); math.Abs(miss.AtVec(i)) > 1e-8 || math.Abs(got-want) > 1e-6 {
				t.Fatalf("%s: engine %d is %g from its best strength, and deviates by %v, want %v", name, i, miss.AtVec(i), got, want)
			}
		}
	}
}

func TestProgressRisesToTheWhole(t *testing.T) {
	var shares []float64
	results := append(fieldOf(4, 150), Result{A: 150, B: 151, Singles: [3]int64{1, 1, 1}, Distinct: 1})
	RateWithProgress(152, results, NoAnchor, func(share float64) { shares = append(shares, share) })
	if len(shares) < 5 || !slices.IsSorted(shares) || shares[0] > 0.5 || math.Abs(shares[len(shares)-1]-1) > 1e-3 {
		t.Errorf("got %v", shares)
	}
}
