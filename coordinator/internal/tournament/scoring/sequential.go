package scoring

import (
	"cmp"
	"math"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

const (
	// lookahead bounds how many pairs can wait for an earlier pair that is slow to finish.
	lookahead = 1 << 17
	// A test gives up if the first sameInARow pairs that reuse an opening all end as they did before, or
	// if playing stagnation times as many pairs has added little evidence.
	sameInARow, stagnation = 100, 16
)

// sequentialTest is the state of a match's SPRT, or of a screen. The test reads the pairs in the order of the schedule,
// and counts none past its stop. Snapshots store it by its fields' names.
type sequentialTest struct {
	// Waiting has, by repetition, the pairs that finished before an earlier one.
	Waiting map[int64]outcome
	// Margins is a histogram of the tested engine's mean margin in a pair, and Clusters has those margins
	// by opening.
	Margins  [sprt.MarginCells]int64
	Clusters rating.Clusters
	// Reversed has, by engine, the pairs as they would be had that engine won the games that it forfeited.
	Reversed [2]pairCounts
	// Same counts the pairs that ended as the earlier pairs of their opening did.
	Same int64
	// Evidence is how many independent pairs there were at the last check for stagnation.
	Evidence float64
	// Screen is zero in a match. In a screen, Clusters has the pairs' scores.
	Screen screenTally
	// Verdict is empty until the test stops.
	Verdict   string
	Exhausted bool
}

// testCap returns the number of pairs at which the test stops at the latest. A test whose decision is in
// the log stops just there, since a later release might decide a pair sooner.
func (s *Score) testCap() int64 { return cmp.Or(s.run.Decision.Pairs, s.plan.Pairs) }

func (s *Score) testStopped() bool { return s.test.Verdict != "" }

// queueForTest feeds a pair to the test once all earlier pairs have been fed.
func (s *Score) queueForTest(o outcome) {
	test := &s.test
	if o.Rep > s.Pairs {
		if o.Rep < s.testCap() {
			test.Waiting = with(test.Waiting, o.Rep, o)
		}
		return
	}
	for next := true; next && !s.testStopped(); o, next = test.Waiting[s.Pairs] {
		delete(test.Waiting, o.Rep)
		s.feedTest(&o)
	}
	if s.testStopped() {
		test.Waiting = nil
	}
}

func (s *Score) feedTest(o *outcome) {
	test, openings := &s.test, int64(s.run.Spec.OpeningCount)
	if s.plan.WithoutOpenings(s.plan.Pairings[0].Key) {
		openings = opening.Symmetries // engines that always play alike then repeat a pair after so many
	}
	s.count(0, o)
	s.countReversed(o)
	margin := s.testedMargin(o.Margins)
	test.Margins[marginCell(margin)]++
	value := margin
	if o.Screen != nil {
		test.Screen.add(o.Screen, margin, int64((o.halves()-2)*(1-2*s.plan.Pairings[0].Engines[0])))
		value = int64(o.Screen.Score.Total())
	}
	if openings > 0 && test.Clusters.Add(int(o.Rep%openings), value) {
		test.Same++
	}
	if decided := s.run.Decision; decided.Pairs > 0 {
		if s.Pairs == decided.Pairs {
			test.Verdict = decided.Verdict
		}
		return
	}
	// Both kinds of test spell undecided alike.
	var verdict string
	t := &s.run.Spec
	if t.Screen != nil {
		verdict = s.screenVerdict()
	} else {
		verdict = t.SPRT.Verdict(s.llr())
	}
	mayStopEarly := t.Screen == nil || t.Games == 0
	test.Exhausted = verdict == sprt.Undecided && mayStopEarly && s.exhausted(openings)
	if verdict != sprt.Undecided || test.Exhausted || s.Pairs == s.testCap() {
		test.Verdict = verdict
	}
}

// testedMargin returns the tested engine's mean margin, given an outcome's margins.
func (s *Score) testedMargin(margins [2]int8) int64 {
	return (int64(margins[0]) + int64(margins[1])) / 2 * int64(1-2*s.plan.Pairings[0].Engines[0])
}

// marginCell returns a mean margin's index in a histogram.
func marginCell(margin int64) int64 { return max(-64, min(64, margin)) + 64 }

// exhausted reports whether more pairs on the same openings would add nothing.
func (s *Score) exhausted(openings int64) bool {
	if openings == 0 || s.Pairs < openings {
		return false
	} else if s.Pairs == openings+sameInARow && s.test.Same == sameInARow && s.testShare() < 1 {
		return true
	}
	look := max(openings, sameInARow)
	for look < s.Pairs {
		look *= stagnation
	}
	if look != s.Pairs {
		return false
	}
	before := s.test.Evidence
	s.test.Evidence = float64(s.Pairs) * s.testShare()
	return s.test.Evidence < 1.5*before
}

// testShare returns the fraction of the pairs that is independent evidence for the test's model.
func (s *Score) testShare() float64 {
	if openings := int64(s.openingCount(0)); openings == 0 || s.Pairs <= openings {
		return 1
	} else if t := &s.run.Spec; t.Screen != nil || t.SPRT.Model == sprt.Discs {
		return s.share(0, 1, &s.test.Clusters)
	}
	return s.share(0, 1, s.clusters[0])
}

func (s *Score) llr() float64 {
	test := s.run.Spec.SPRT
	if test.Model == sprt.Discs {
		return test.LLR(s.test.Margins[:]) * s.testShare()
	}
	pairs := s.tallies[0].result(s.plan.Pairings[0], 1).Pairs
	return test.LLR(pairs[:]) * s.testShare()
}

func (s *Score) testReport() *report.SPRT {
	if s.run.Spec.SPRT == nil {
		return nil
	}
	r := report.NewSPRT(*s.run.Spec.SPRT, s.llr(), s.Pairs)
	r.Verdict, r.IndependentPairs = cmp.Or(s.test.Verdict, sprt.Undecided), int64(math.Round(float64(s.Pairs)*s.testShare()))
	if r.Model == sprt.Discs && s.Pairs > 0 {
		r.Margin = rating.MeanMargin(s.test.Margins[:], s.testShare())
	}
	r.FewestDiscsWin = r.Model == sprt.Discs && s.run.Spec.Rules == board.AntiOthello
	r.ForfeitsCouldDecide = s.forfeitsCouldDecide(r)
	return r
}
