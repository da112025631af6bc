// Package sprt is the generalised sequential probability ratio test, which decides when a match has shown enough
// to stop. It weighs two hypotheses and estimates no rating; package rating does that. docs/matches.md gives the
// method.
package sprt

import (
	"fmt"
	"math"
)

// The models, which say what a test's bounds measure.
const (
	Logistic   = "logistic"
	Normalized = "normalized"
	Discs      = "discs"
)

// Models lists the models, the default first.
func Models() []string { return []string{Normalized, Logistic, Discs} }

// The verdicts of a test.
const (
	H0        = "h0"
	H1        = "h1"
	Undecided = "undecided"
)

// DefaultRisk is the default for a Test's Alpha and Beta.
const DefaultRisk = 0.05

// normalizedScale defines normalized Elo: the mean score's distance from a half, in standard deviations of one
// game, times this scale.
const normalizedScale = 800 / math.Ln10

// Test weighs H0, that the tested engine leads by Bounds[0], against H1, that
// it leads by Bounds[1].
type Test struct {
	Model  string     `json:"model"`
	Bounds [2]float64 `json:"bounds"`
	// Alpha is the chance of accepting H1 under H0, and Beta the reverse.
	Alpha float64 `json:"alpha"`
	Beta  float64 `json:"beta"`
}

// Unit returns the name of the bounds' unit.
func (t Test) Unit() string {
	return map[string]string{Logistic: "Elo", Normalized: "normalized Elo", Discs: "discs"}[t.Model]
}

// CheckBounds returns an error for the user if the model is unknown or the bounds do not suit it.
func (t Test) CheckBounds() error {
	// Beyond these limits, hardly any distribution of results can satisfy a hypothesis.
	widest, known := map[string]float64{Logistic: 1000, Normalized: 200, Discs: 60}[t.Model]
	switch low, high := t.Bounds[0], t.Bounds[1]; {
	case !known:
		return fmt.Errorf("unknown model %.70q; use logistic, normalized or discs", t.Model)
	case !(math.Abs(low) <= widest && math.Abs(high) <= widest):
		return fmt.Errorf("the bounds %v and %v are out of range; keep them within ±%v %s", low, high, widest, t.Unit())
	case high-low < 0.00999:
		return fmt.Errorf("the first bound, %v, must be at least 0.01 below the second, %v; write them like 0,5", low, high)
	}
	return nil
}

// CheckRisk returns an error for the user if alpha or beta, as name says, is out of range.
func CheckRisk(name string, risk float64) error {
	if !(risk >= 1e-6 && risk < 0.5) {
		return fmt.Errorf("%s is %v, which is out of range; use a chance from 0.000001 to below 0.5, such as 0.05", name, risk)
	}
	return nil
}

// Thresholds gives the log-likelihood ratios at which H0 and H1 are accepted.
func (t Test) Thresholds() (lower, upper float64) {
	return math.Log(t.Beta / (1 - t.Alpha)), math.Log((1 - t.Beta) / t.Alpha)
}

// Verdict returns H0, H1 or Undecided for a log-likelihood ratio.
func (t Test) Verdict(llr float64) string {
	switch lower, upper := t.Thresholds(); {
	case llr <= lower:
		return H0
	case llr >= upper:
		return H1
	}
	return Undecided
}

// ExpectedGames estimates how long the test takes if the engine leads by truth,
// in the bounds' unit. spread is the standard deviation of a pair's mean score
// or margin; the normalized model needs none.
func (t Test) ExpectedGames(truth, spread float64) float64 {
	// With leads measured in standard deviations of a pair, the log-likelihood ratio is a Brownian motion.
	standard := func(lead float64) float64 {
		switch t.Model {
		case Normalized:
			return lead / normalizedScale * math.Sqrt2
		case Logistic:
			return expectedScore(lead) / spread
		}
		return lead / spread
	}
	low, high := standard(t.Bounds[0]), standard(t.Bounds[1])
	lower, upper := t.Thresholds()
	variance, tilt := (high-low)*(high-low), (2*standard(truth)-low-high)/(high-low)
	if math.Abs(tilt) < 1e-4 {
		return 2 * -lower * upper / variance
	}
	pass := math.Expm1(-tilt*lower) / (math.Exp(-tilt*lower) - math.Exp(-tilt*upper))
	return 2 * (pass*upper + (1-pass)*lower) / (tilt * variance / 2)
}

func expectedScore(elo float64) float64 { return 1 / (1 + math.Pow(10, -elo/400)) }
