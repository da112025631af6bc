package tournament

import (
	"cmp"
	"math"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

const (
	// lookahead bounds the pairs that wait for a slow one before them.
	lookahead = 1 << 17
	// A test gives up once so many pairs after the openings' first use have all
	// ended as before, or when so many times the pairs have added little evidence.
	sameInARow, stagnation = 100, 16
)

// Sequential is a match's test. It reads the pairs in the order of the schedule,
// and counts none past its stop.
type Sequential struct {
	Waiting map[int64]Outcome
	// Margins counts the tested engine's mean margins, and Clusters has them by opening.
	Margins  [sprt.MarginCells]int64
	Clusters rating.Clusters
	Same     int64
	// Evidence is how many independent pairs there were at the last look for stagnation.
	Evidence float64
	// Verdict is set at the stop.
	Verdict   string
	Exhausted bool
}

// testCap is where a test stops at the latest. One that has been decided is not
// decided again, which a later release might do a pair sooner.
func (s *Score) testCap() int64 { return cmp.Or(s.run.Decision.Pairs, s.plan.Pairs) }

func (s *Score) stopped() bool { return s.Test.Verdict != "" }

func (s *Score) arrive(o Outcome) {
	test := &s.Test
	if o.Rep > s.Pairs {
		if o.Rep < s.testCap() {
			test.Waiting = with(test.Waiting, o.Rep, o)
		}
		return
	}
	for next := true; next && !s.stopped(); o, next = test.Waiting[s.Pairs] {
		delete(test.Waiting, o.Rep)
		s.read(&o)
	}
	if s.stopped() {
		test.Waiting = nil
	}
}

func (s *Score) read(o *Outcome) {
	test, openings := &s.Test, int64(s.run.Spec.OpeningCount)
	s.count(0, o)
	margin := (int64(o.Margins[0]) + int64(o.Margins[1])) / 2 * int64(1-2*s.plan.Pairings[0].Engines[0])
	test.Margins[max(-64, min(64, margin))+64]++
	if openings > 0 && test.Clusters.Add(int(o.Rep%openings), margin) {
		test.Same++
	}
	if decided := s.run.Decision; decided.Pairs > 0 {
		if s.Pairs == decided.Pairs {
			test.Verdict = decided.Verdict
		}
		return
	}
	verdict := s.run.Spec.SPRT.Verdict(s.llr())
	if test.Exhausted = verdict == sprt.Undecided && s.exhausted(openings); verdict != sprt.Undecided || test.Exhausted || s.Pairs == s.testCap() {
		test.Verdict = verdict
	}
}

// exhausted reports whether more pairs on the same openings would add nothing.
func (s *Score) exhausted(openings int64) bool {
	if openings == 0 || s.Pairs < openings {
		return false
	} else if s.Pairs == openings+sameInARow && s.Test.Same == sameInARow && s.testShare() < 1 {
		return true
	}
	look := max(openings, sameInARow)
	for look < s.Pairs {
		look *= stagnation
	}
	if look != s.Pairs {
		return false
	}
	before := s.Test.Evidence
	s.Test.Evidence = float64(s.Pairs) * s.testShare()
	return s.Test.Evidence < 1.5*before
}

// testShare is the part of the pairs that is independent evidence on what is tested.
func (s *Score) testShare() float64 {
	if openings := int64(s.run.Spec.OpeningCount); openings == 0 || s.Pairs <= openings {
		return 1
	} else if s.run.Spec.SPRT.Model == sprt.Discs {
		return s.share(0, 1, &s.Test.Clusters)
	}
	return s.share(0, 1, s.Clusters[0])
}

func (s *Score) llr() float64 {
	test := s.run.Spec.SPRT
	if test.Model == sprt.Discs {
		return test.LLR(s.Test.Margins[:]) * s.testShare()
	}
	pairs := s.Tallies[0].result(s.plan.Pairings[0], 1).Pairs
	return test.LLR(pairs[:]) * s.testShare()
}

func (s *Score) testReport() *report.SPRT {
	if s.run.Spec.SPRT == nil {
		return nil
	}
	r := report.NewSPRT(*s.run.Spec.SPRT, s.llr(), s.Pairs)
	r.Verdict, r.IndependentPairs = cmp.Or(s.Test.Verdict, sprt.Undecided), int64(math.Round(float64(s.Pairs)*s.testShare()))
	if r.Model == sprt.Discs && s.Pairs > 0 {
		r.Margin = rating.MeanMargin(s.Test.Margins[:], s.testShare())
	}
	return r
}
