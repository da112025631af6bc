// Package screen decides when the scores of a screen's pairs have shown enough to
// stop, and gives their interval. docs/screen-method.md has the error rates.
package screen

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// The verdicts on the first engine.
const (
	Better    = "better"
	Worse     = "worse"
	Same      = "same"
	Undecided = "undecided"
	// Mixed takes the place of Better or Worse if the lead is in discs, but not in games.
	Mixed = "mixed"
)

const (
	// Risk bounds two chances: that equal engines are called Better or Worse, and
	// that engines which differ by Margin are called Same.
	Risk = 0.05
	// Margin is the least lead that Same rules out, in standard deviations of a
	// pair's score.
	Margin = 0.1

	// usualEffect is the lead, in standard deviations, that the test finds soonest.
	usualEffect = 0.2
	// unseenScore is the score of one imagined pair, in discs, that goes against
	// the verdict. Without it a run of small gains would stop the test before the
	// first of the rare large losses that cancel them. It is the most that one move,
	// made in both games, can score.
	unseenScore = 8.0

	// SilentPairs is how many pairs without any score make two engines Same. A
	// change that shows in one pair of fifty stays hidden so long 1.8% of the time.
	SilentPairs = 200
	// A change that seldom shows is Same only once it has shown in enoughScored
	// pairs, or enoughPairs have been played.
	enoughScored = 50
	enoughPairs  = 5000

	z95 = 1.959964
)

// Tally sums the scores of pairs: the first engine's lead, in hundredths of a disc.
// The zero Tally is empty.
type Tally struct {
	Pairs int64 `json:"pairs"`
	// Scored counts the pairs whose score is not zero.
	Scored  int64 `json:"scored"`
	Sum     int64 `json:"sum"`
	Squares int64 `json:"squares"`
}

// Add counts one pair.
func (t *Tally) Add(centidiscs int64) {
	t.Pairs++
	if centidiscs != 0 {
		t.Scored++
	}
	t.Sum += centidiscs
	t.Squares += centidiscs * centidiscs
}

// Interval returns the mean score in discs, and Student's 95% interval, which makes
// no allowance for stopping early. One pair has no spread to go by, and gets the
// widest interval.
func (t Tally) Interval() (discs, low, high float64) {
	n, sum, squares := t.inDiscs()
	if t.Pairs < 2 {
		return sum, min(sum, -64), max(sum, 64)
	}
	discs = sum / n
	half := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * math.Sqrt(max(0, squares-sum*discs)/(n-1)/n)
	return discs, discs - half, discs + half
}

// Verdict is the stopping rule, which may be asked after every pair. Pairs must be
// added in an order that does not depend on their scores.
func (t Tally) Verdict() string {
	n, sum, squares := t.inDiscs()
	if t.Scored == 0 {
		if t.Pairs >= SilentPairs {
			return Same
		}
		return Undecided
	}
	// Robbins's mixture test: the likelihood ratio against no lead, averaged over
	// leads that are normal about zero.
	weight := n * usualEffect * usualEffect
	lead := max(0, math.Abs(sum)-unseenScore)
	zSquared := lead * lead / (squares + unseenScore*unseenScore)
	if zSquared*weight/(1+weight)-math.Log1p(weight) >= -2*math.Log(Risk) {
		return t.leader()
	}
	// Wald's test of no lead against a lead of Margin, on the side that the scores favour.
	llr := n*Margin*Margin/2 - Margin*(math.Abs(sum)+unseenScore)/math.Sqrt(squares/n)
	if llr >= -math.Log(Risk) && (t.Scored >= enoughScored || t.Pairs >= enoughPairs) {
		return Same
	}
	return Undecided
}

// FinalVerdict is the verdict of a screen whose number of games was set beforehand,
// once all are played. It looks only once, and so needs less evidence than Verdict.
func (t Tally) FinalVerdict() string {
	_, sum, squares := t.inDiscs()
	switch {
	case t.Pairs > 0 && t.Scored == 0:
		return Same
	case sum*sum > z95*z95*squares:
		return t.leader()
	}
	return t.Verdict()
}

// Guard returns Mixed if the verdict is Better or Worse and either of two things goes
// against it: the sum of the scores that bear on who wins, or clearly the games' results.
// Otherwise it returns the verdict.
func Guard(verdict string, bearingOnWins int64, results Tally) string {
	byResults := results.FinalVerdict()
	if verdict == Better && (bearingOnWins < 0 || byResults == Worse) || verdict == Worse && (bearingOnWins > 0 || byResults == Better) {
		return Mixed
	}
	return verdict
}

func (t Tally) leader() string {
	if t.Sum > 0 {
		return Better
	}
	return Worse
}

func (t Tally) inDiscs() (pairs, sum, squares float64) {
	return float64(t.Pairs), float64(t.Sum) / 100, float64(t.Squares) / (100 * 100)
}
