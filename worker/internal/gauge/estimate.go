package gauge

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// Score is the bot's games against one level.
type Score struct {
	Wins   int `json:"wins"`
	Draws  int `json:"draws"`
	Losses int `json:"losses"`
}

// Games counts them.
func (s Score) Games() int { return s.Wins + s.Draws + s.Losses }

// Points counts a draw as half.
func (s Score) Points() float64 { return float64(s.Wins) + float64(s.Draws)/2 }

// Scores has a Score for each level from 1.
type Scores [engine.Levels]Score

// curve gives the log-likelihood of each whole rating, up to beyond past the levels.
func (s *Scores) curve(beyond float64) (elos, logs []float64) {
	for elo := math.Round(Ratings[0] - beyond); elo <= Ratings[engine.Levels-1]+beyond; elo++ {
		sum := 0.0
		for i, score := range s {
			if games := float64(score.Games()); games > 0 {
				lead := (elo - Ratings[i]) * math.Ln10 / 400
				sum += score.Points()*lead - games*math.Log1p(math.Exp(lead))
			}
		}
		elos, logs = append(elos, elo), append(logs, sum)
	}
	return elos, logs
}

// Estimate gives the likeliest rating and its 95% likelihood interval. A bot
// that won every game, or lost every one, gets only a bound.
func (s *Scores) Estimate() (e rating.Estimate) {
	const halfChiSquared = 1.92
	elos, logs := s.curve(3000)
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

// guess is the mean of the ratings that the games leave open. Unlike the
// likeliest one it exists from the start, when it halves the range pair by pair.
func (s *Scores) guess() float64 {
	elos, weights := s.curve(400)
	top := floats.Max(weights)
	for i, log := range weights {
		weights[i] = math.Exp(log - top)
	}
	return stat.Mean(elos, weights)
}

// Nearest gives the level that the bot is most like.
func (s *Scores) Nearest() int { return Nearest(s.guess()) }

// Next chooses the opponent of a pair: by turns a little above the bot and a
// little below, so that no one level's style decides its rating.
func (s *Scores) Next(pair int) (level int) {
	const aside = 100
	return Nearest(s.guess() + float64(pair%2*2-1)*aside)
}
