package scoring

import (
	"math"
	"time"

	"github.com/outflank-reversi/outflank/internal/report"
	screenstats "github.com/outflank-reversi/outflank/internal/stats/screen"
)

const (
	// costAfter is how many pairs it takes to compare a screen with a match.
	costAfter = 10
	// clearLead is how many standard errors the games' own lead needs before the saving is measured by it.
	clearLead = 3
	// typicalSaving is how many times fewer pairs a screen usually needs; docs/screen-method.md has the measurements.
	typicalSaving = 4
	// discsSaving is how many times fewer pairs a test of the margin needs than the normalized SPRT.
	discsSaving = 1.3
)

// screenCost returns nil while there is too little to go by.
func (s *Score) screenCost() *report.ScreenCost {
	t, played := &s.test.Screen, s.Engines[0].Think+s.Engines[1].Think
	if s.Pairs < costAfter || played == 0 || min(spreadOf(t.Total), spreadOf(t.Margins)) == 0 {
		return nil
	}
	fewer, measured := t.saving()
	perPair := func(total time.Duration) float64 { return roundTo(total.Seconds()/float64(s.Pairs), 1e6) }
	return &report.ScreenCost{
		TimesFewerPairs: roundTo(fewer, 10), Measured: measured,
		TimesQuicker: roundTo(fewer*played.Seconds()/(played+t.Counts.Asking+t.Counts.Judging).Seconds(), 1e3),
		PlaySeconds:  perPair(played), AskSeconds: perPair(t.Counts.Asking), JudgeSeconds: perPair(t.Counts.Judging),
	}
}

// saving returns how many times more pairs a match needs to be as certain. Until the games' results show the true lead
// it cannot be measured. The variances then give only a bound, since a forecast may be several times that lead.
func (t *screenTally) saving() (fewer float64, measured bool) {
	forecast, results := meanOf(t.Total)/spreadOf(t.Total), meanOf(t.Wins)/spreadOf(t.Wins)
	if spreadOf(t.Wins) > 0 && forecast*results > 0 && math.Abs(results)*math.Sqrt(float64(t.Wins.Pairs)) >= clearLead {
		return forecast * forecast / (results * results), true
	}
	ratio := spreadOf(t.Margins) / spreadOf(t.Total)
	return min(typicalSaving, discsSaving*ratio*ratio), false
}

func meanOf(t screenstats.Tally) float64 { return float64(t.Sum) / float64(t.Pairs) }

// spreadOf returns the standard deviation of a pair.
func spreadOf(t screenstats.Tally) float64 {
	return math.Sqrt(max(0, float64(t.Squares)/float64(t.Pairs)-meanOf(t)*meanOf(t)))
}

// ScreenTime returns how long a screen has taken to ask about a pair and judge it, on average. It is 0 in other formats.
func (s *Score) ScreenTime() time.Duration {
	return (s.test.Screen.Counts.Asking + s.test.Screen.Counts.Judging) / time.Duration(max(1, s.Pairs))
}
