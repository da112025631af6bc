package gauge

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// Score counts the engine's results against one level.
type Score struct {
	Wins   int `json:"wins"`
	Draws  int `json:"draws"`
	Losses int `json:"losses"`
}

// Games returns the number of games played.
func (s Score) Games() int { return s.Wins + s.Draws + s.Losses }

// Points returns the wins plus half the draws.
func (s Score) Points() float64 { return float64(s.Wins) + float64(s.Draws)/2 }

// Scores has a Score for each level, from level 1.
//
// It estimates a rating without package rating's fit, which solves for every engine's rating at once. Here the
// opponents' ratings are fixed, and a few games must give a usable interval.
type Scores [engine.Levels]Score

// logLikelihoods returns the log-likelihood of each whole rating, from beyond Elo below the weakest level to
// beyond Elo above the strongest.
func (s *Scores) logLikelihoods(beyond float64) (elos, logs []float64) {
	for elo := math.Round(levelRatings[0] - beyond); elo <= levelRatings[engine.Levels-1]+beyond; elo++ {
		sum := 0.0
		for i, score := range s {
			if games := float64(score.Games()); games > 0 {
				lead := (elo - levelRatings[i]) * math.Ln10 / 400
				sum += score.Points()*lead - games*math.Log1p(math.Exp(lead))
			}
		}
		elos, logs = append(elos, elo), append(logs, sum)
	}
	return elos, logs
}

// Estimate returns the likeliest rating and its 95% likelihood interval. An engine that won every game, or lost
// every game, gets only a bound.
func (s *Scores) Estimate() (e rating.Estimate) {
	const halfChiSquared = 1.92
	elos, logs := s.logLikelihoods(3000)
	top := floats.MaxIdx(logs)
	low, high := top, top
	for low > 0 && logs[low-1] >= logs[top]-halfChiSquared {
		low--
	}
	for high < len(logs)-1 && logs[high+1] >= logs[top]-halfChiSquared {
		high++
	}
	if low > 0 {
		e.Low = &elos[low]
	}
	if high < len(logs)-1 {
		e.High = &elos[high]
	}
	if e.Low != nil && e.High != nil {
		e.Elo = &elos[top]
	}
	return e
}

// meanRating is the mean of the possible ratings, weighted by likelihood. Unlike the likeliest rating it exists
// before the engine has both won and lost, and until then each pair halves the range.
func (s *Scores) meanRating() float64 {
	elos, weights := s.logLikelihoods(400)
	top := floats.Max(weights)
	for i, log := range weights {
		weights[i] = math.Exp(log - top)
	}
	return stat.Mean(elos, weights)
}

// NearestLevel returns the level that is closest to the engine in strength.
func (s *Scores) NearestLevel() int { return nearestLevel(s.meanRating()) }

// NextLevel chooses the opponent for a pair: by turns a little above the engine and a little below, so that no one
// level's style decides the rating.
func (s *Scores) NextLevel(pair int) (level int) {
	const offsetElo = 100
	return nearestLevel(s.meanRating() + float64(pair%2*2-1)*offsetElo)
}
