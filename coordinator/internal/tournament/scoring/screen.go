package scoring

import (
	"cmp"
	"math"
	"slices"

	"github.com/outflank-reversi/outflank/internal/game/screen"
	"github.com/outflank-reversi/outflank/internal/report"
	screenstats "github.com/outflank-reversi/outflank/internal/stats/screen"
)

const (
	// screenLookahead is lookahead for a screen, whose waiting pairs are larger.
	screenLookahead = 1 << 13
	// sameEnginePairs is where the screen of an engine against itself stops: the fewest pairs that have an interval.
	sameEnginePairs = 2
)

// screenTally adds up a screen's pairs in the order of the schedule. Snapshots store it by its fields' names.
type screenTally struct {
	Total  screenstats.Tally
	Phases [len(screen.Phases)]screenstats.Tally
	// Margins and Wins have the tested engine's mean margin, and its wins less losses, to compare the screen with.
	Margins, Wins screenstats.Tally
	Counts        screenCounts
}

func (t *screenTally) add(pair *screenedPair, margin, wins int64) {
	t.Total.Add(int64(pair.Score.Total()))
	for phase, lead := range pair.Score {
		t.Phases[phase].Add(int64(lead))
	}
	t.Margins.Add(100 * margin)
	t.Wins.Add(100 * wins)
	t.Counts.add(&pair.Counts)
}

// againstItself reports whether a screen's engines differ only in their names.
func (s *Score) againstItself() bool { return s.run.Spec.Engines[0].SameAs(s.run.Spec.Engines[1]) }

// screenVerdict returns the verdict on the pairs so far, which is undecided while the screen should go on.
func (s *Score) screenVerdict() string {
	t, fixed, rule := &s.test.Screen, s.run.Spec.Games > 0, screenstats.Tally.Verdict
	switch {
	case fixed && s.Pairs < s.plan.Pairs:
		return screenstats.Undecided
	case (fixed || s.Pairs == sameEnginePairs) && s.againstItself():
		return screenstats.Same
	case fixed:
		rule = screenstats.Tally.FinalVerdict
	}
	return screenstats.Guard(rule(s.independent(t.Total)), t.Total.Sum-t.Counts.Surplus, s.independent(t.Wins))
}

// independent shrinks a tally to the pairs that it is worth as evidence, which are fewer once openings recur.
func (s *Score) independent(t screenstats.Tally) screenstats.Tally {
	share := s.testShare()
	if share == 1 || t.Pairs == 0 {
		return t
	}
	pairs := max(1, math.Round(float64(t.Pairs)*share))
	scale := func(n int64) int64 { return int64(math.Round(float64(n) * pairs / float64(t.Pairs))) }
	t.Pairs, t.Scored, t.Sum, t.Squares = int64(pairs), max(min(1, t.Scored), scale(t.Scored)), scale(t.Sum), scale(t.Squares)
	return t
}

// interval returns a tally's mean and interval, without the last digits, which differ between CPUs.
func (s *Score) interval(t screenstats.Tally) (discs, low, high float64) {
	discs, low, high = s.independent(t).Interval()
	return roundTo(discs, 1e3), roundTo(low, 1e3), roundTo(high, 1e3)
}

func roundTo(x, scale float64) float64 { return math.Round(x*scale)/scale + 0 }

// screenReport leaves out the examples, as a list has the progress of many runs. It returns nil in other formats.
func (s *Score) screenReport() *report.Screen {
	if s.run.Spec.Screen == nil {
		return nil
	}
	t := &s.test.Screen
	r := &report.Screen{Pairs: s.Pairs, Verdict: cmp.Or(s.test.Verdict, screenstats.Undecided), Examples: []report.ScreenExample{}, Cost: s.screenCost()}
	r.Discs, r.Low, r.High = s.interval(t.Total)
	for i, phase := range screen.Phases {
		p := report.ScreenPhase{
			Name: phase.Name, EmptiesLow: phase.EmptiesLow, EmptiesHigh: phase.EmptiesHigh, Positions: t.Counts.Positions[i], Differences: t.Counts.Differences[i],
		}
		p.Discs, p.Low, p.High = s.interval(t.Phases[i])
		r.Phases, r.Positions, r.Differences = append(r.Phases, p), r.Positions+p.Positions, r.Differences+p.Differences
	}
	if loser, decided := r.Loser(); decided {
		// As for a match, forfeits decide if they make up half of the lead.
		r.ForfeitsCouldDecide = 2*t.Counts.Forfeits[loser]*int64(forfeitCost) >= max(t.Total.Sum, -t.Total.Sum)
	}
	r.Doubts = slices.Concat(s.run.Spec.ScreenDoubts(), s.lastingDoubts(), s.doubtsFromResults(r))
	return r
}

func (s *Score) screenExamples() []report.ScreenExample {
	examples := []report.ScreenExample{}
	for _, e := range s.test.Screen.Counts.Examples {
		empties := e.Position.Empties()
		examples = append(examples, report.ScreenExample{
			Game: s.plan.Pairings[0].Key.GameID(e.Rep, e.Game), Move: e.Ply + 1, Position: e.Position.String(), Empties: empties,
			Phase: screen.Phases[screen.PhaseOf(empties)].Name, Moves: [2]string{e.Moves[0].String(), e.Moves[1].String()}, Discs: e.gain().Discs(), Exact: e.Exact,
		})
	}
	return examples
}
