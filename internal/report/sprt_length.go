package report

import (
	"cmp"
	"fmt"
	"math"

	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

// typicalSpread is, by model, the standard deviation of a pair's mean score or margin.
// The figure for discs is on the high side for searching engines, so that a test
// seldom outlasts its estimate.
var typicalSpread = map[string]float64{sprt.Logistic: 0.3, sprt.Discs: 15}

// TestLength is how many games a sequential test takes on average, if the true
// lead is at either bound or midway between them.
type TestLength struct {
	sprt.Test
	Spread float64 `json:"spread,omitempty"`
	H0     int64   `json:"games_if_h0"`
	Midway int64   `json:"games_if_midway"`
	H1     int64   `json:"games_if_h1"`
}

// NewTestLength estimates the length of test. spread is the standard deviation of
// a pair's mean score or margin, or 0 for a typical one.
func NewTestLength(test sprt.Test, spread float64) TestLength {
	l := TestLength{Test: test}
	if test.Model != sprt.Normalized {
		l.Spread = cmp.Or(spread, typicalSpread[test.Model])
	}
	games := func(truth float64) int64 { return 2 * int64(math.Ceil(test.ExpectedGames(truth, l.Spread)/2)) }
	l.H0, l.Midway, l.H1 = games(test.Bounds[0]), games((test.Bounds[0]+test.Bounds[1])/2), games(test.Bounds[1])
	return l
}

// Text writes the estimate for people.
func (l TestLength) Text() string {
	text := fmt.Sprintf("On average, a test of %v against %v %s takes:\n", l.Bounds[0], l.Bounds[1], l.Unit())
	for i, games := range []int64{l.H0, l.Midway, l.H1} {
		text += fmt.Sprintf("%12s games if the true lead is %.4g\n", Count(games), l.Bounds[0]+float64(i)*(l.Bounds[1]-l.Bounds[0])/2)
	}
	text += "It takes fewer outside the bounds, and any one test may take several times as many.\n"
	if l.Spread > 0 {
		text += fmt.Sprintf("This assumes a --spread of %v; the games go with its square.\n", l.Spread)
	}
	return text
}
