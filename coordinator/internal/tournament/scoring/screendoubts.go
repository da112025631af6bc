package scoring

import (
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
	screenstats "github.com/outflank-reversi/outflank/internal/stats/screen"
)

const (
	// An engine plays at random if, asked twice, it changes its move at least randomAfter times and at one turn in randomOneIn.
	randomAfter, randomOneIn = 3, 25
	// An engine is bound by its move time if a game takes it so many times that: about a third, for each of its moves.
	timeBoundAfter = 8
	// Engines are unalike if they differ at more than unalikeShare of at least unalikeAfter positions.
	unalikeAfter, unalikeShare = 200, 0.6
	// A lead is mostly in decided games if more than this share of it does not bear on who wins.
	surplusShare = 2.0 / 3
	// A running screen says that a match would be quicker once that is true by a clear margin.
	clearlySlower = 0.5
)

// lastingDoubts returns the doubts that the games have raised about the engines themselves. Their texts have no counts,
// so that each is shown once while the run plays.
func (s *Score) lastingDoubts() (doubts []string) {
	counts := &s.test.Screen.Counts
	if counts.Gaps.NearJudge() {
		doubts = append(doubts, "the engines seem to be near the judge's strength, as it can hardly tell their moves apart; "+
			"it may favour the one that plays most like itself, so use lower limits, or format: match")
	}
	for i, e := range s.run.Spec.Engines {
		if r := counts.Repeats[i]; r.Changed >= randomAfter && r.Changed*randomOneIn >= r.Asked {
			doubts = append(doubts, fmt.Sprintf("engine %q plays at random, or by what it remembers of other games: asked twice, it chose different moves, "+
				"so many differences are chance and a screen saves less; turn off its random choices and give it a depth or nodes, or use format: match", e.Name))
		}
		if stats := &s.Engines[i]; e.Limit.MoveTime > 0 && stats.Think/time.Duration(max(1, stats.Games)) > timeBoundAfter*e.Limit.MoveTime {
			doubts = append(doubts, fmt.Sprintf("engine %q thinks until its move_time is up, so its moves depend on the machine's speed; "+
				"give it a depth or nodes, or test it under a clock with format: match", e.Name))
		}
	}
	return doubts
}

// screenWarnings returns what a screen warns of while it plays.
func (s *Score) screenWarnings() []string {
	if s.run.Spec.Screen == nil {
		return nil
	}
	warnings := s.lastingDoubts()
	if cost := s.screenCost(); cost != nil && cost.TimesQuicker < clearlySlower && !s.run.State.Over() {
		warnings = append(warnings, "a plain match would be quicker for these engines, as asking and judging cost more time than the screen saves in games")
	}
	return warnings
}

// doubtsFromResults returns the doubts that depend on how the games have ended so far.
func (s *Score) doubtsFromResults(r *report.Screen) (doubts []string) {
	engines, counts := s.run.Spec.Engines, &s.test.Screen.Counts
	for i, e := range engines {
		if n := counts.OutOfTurn[i]; n > 0 {
			doubts = append(doubts, fmt.Sprintf("engine %q failed in %s when it was asked out of turn, the first time by %s; each counts against it as a forfeit, "+
				`and once the cause is mended, "outflank void --forfeits" has those pairs played again`, e.Name, report.Plural(n, "game"), counts.FirstOutOfTurn[i]))
		}
	}
	if loser, _ := r.Loser(); r.ForfeitsCouldDecide {
		doubts = append(doubts, fmt.Sprintf("the forfeits of engine %q could have decided the forecast", engines[loser].Name))
	}
	if s.Pairs == 0 || s.againstItself() {
		return doubts
	}
	// While more differences are to come, a low mean of a few is too often chance.
	if s.testStopped() && counts.Gaps.MayBeNearJudge() {
		doubts = append(doubts, "the engines may be near the judge's strength, as it can hardly tell their moves apart, though there are too few to be sure; "+
			"the forecast may then have the wrong sign, so use more games, lower limits, or format: match")
	}
	if float64(r.Differences) > unalikeShare*float64(r.Positions) && r.Positions >= unalikeAfter {
		doubts = append(doubts, "the engines differ at most turns, and a screen is for two versions of one engine: "+
			"it cannot see which of two styles leads to positions that suit it, so the forecast may have the wrong sign; use format: match")
	}
	if _, decided := r.Loser(); decided && float64(counts.Surplus)/float64(s.test.Screen.Total.Sum) > surplusShare {
		doubts = append(doubts, "most of the lead is discs in games that were already decided, as is usual for a change to the ending; "+
			"such a change can win discs but lose games, or the reverse, so confirm it with a match")
	}
	forecast := sideOfZero(r.Low, r.High)
	if forecast == 0 && r.Verdict != screenstats.Same {
		return doubts
	}
	result := s.tallies[0].result(s.plan.Pairings[0], s.testShare())
	gap := result.Gap()
	margin := rating.MeanMargin(s.test.Margins[:], s.testShare())
	var wins int
	if gap.Low != nil && *gap.Low > 0 {
		wins = 1
	} else if gap.High != nil && *gap.High < 0 {
		wins = -1
	}
	facts := fmt.Sprintf("the forecast is %+.2f discs, and %q has a mean margin of %+.2f discs and %s",
		r.Discs, engines[0].Name, margin.Mean, report.FirstLine(report.GapText(gap, 0)))
	if discs := sideOfZero(margin.Low, margin.High); wins != 0 && wins != forecast {
		doubts = append(doubts, "the games' own results contradict the forecast: "+facts+"; trust only a match")
	} else if discs != 0 && discs != forecast {
		doubts = append(doubts, "the games' margins contradict the forecast: "+facts+"; a change can win games but lose discs, or the reverse, "+
			"and a screen counts discs for less once a game is decided")
	}
	return doubts
}

// sideOfZero returns 1 for an interval above zero, -1 for one below, and otherwise 0.
func sideOfZero(low, high float64) int {
	if low > 0 {
		return 1
	} else if high < 0 {
		return -1
	}
	return 0
}
