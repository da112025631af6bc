package scoring

import (
	"fmt"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

// countForfeits counts a pair that has a forfeit.
func (s *Score) countForfeits(pairing int, o *outcome) {
	s.ForfeitedPairs++
	for side, engine := range s.plan.Pairings[pairing].Engines {
		game := 0
		if !o.forfeitedBy(side, game) {
			game = 1
		}
		if !o.forfeitedBy(side, game) {
			if o.Screen != nil && o.Screen.Counts.OutOfTurn[engine] > 0 {
				s.Engines[engine].ForfeitedPairs++
			}
			continue
		}
		stats, at := &s.Engines[engine], 2*s.plan.Turn(pairing, o.Rep)+int64(game)
		stats.ForfeitedPairs++
		if stats.Forfeit == "" || at < stats.ForfeitAt {
			stats.Forfeit, stats.ForfeitAt = o.Forfeits[game], at
		}
	}
}

// hasVoidedForfeit reports whether a pair has a forfeit that was voided after the pair was logged.
func (s *Score) hasVoidedForfeit(pair *referee.Pair, pairing int, from Origin) bool {
	voided := s.run.VoidedForfeits
	for game := 0; len(voided) > 0 && game < len(pair.Games); game++ {
		g := &pair.Games[game]
		for _, colour := range [...]board.Colour{board.Black, board.White} {
			inTurn := g.Termination.Forfeit() && (g.Margin > 0) == (colour == board.White)
			outOfTurn := g.Screening != nil && g.Screening.Faults[colour.Opponent()].Termination.Forfeit()
			// In game i, side i has Black.
			name := s.run.Spec.Engines[s.plan.Pairings[pairing].Engines[game^int(colour)]].Name
			if (inTurn || outOfTurn) && from.Position < max(voided[""], voided[name]) {
				return true
			}
		}
	}
	return false
}

// pairCounts counts a match's pairs by the tested engine's half points, and by its mean margin. Snapshots
// store it by its fields' names.
type pairCounts struct {
	Halves  [5]int64
	Margins [sprt.MarginCells]int64
}

// countReversed counts a match's pair for each of its engines as if that engine had won the games that it
// forfeited.
func (s *Score) countReversed(o *outcome) {
	engines := s.plan.Pairings[0].Engines
	for side, engine := range engines {
		margins := o.Margins
		for game := range margins {
			if o.forfeitedBy(side, game) {
				margins[game] = -margins[game]
			}
		}
		halves, counts := halvesOf(margins), &s.test.Reversed[engine]
		if engines[0] != 0 {
			halves = 4 - halves
		}
		counts.Halves[halves]++
		counts.Margins[marginCell(s.testedMargin(margins))]++
	}
}

// forfeitsCouldDecide reports whether the test would have come less than halfway to its verdict, had the
// engine that the verdict goes against won the games that it forfeited. The whole way would be too much to
// ask: a test stops just past its threshold, so any one game would count as deciding.
func (s *Score) forfeitsCouldDecide(test *report.SPRT) bool {
	if test.Verdict == sprt.Undecided {
		return false
	}
	loser, threshold := test.Loser(), test.Upper
	if test.Verdict == sprt.H0 {
		threshold = test.Lower
	}
	counts := s.test.Reversed[loser].Halves[:]
	if test.Model == sprt.Discs {
		counts = s.test.Reversed[loser].Margins[:]
	}
	return s.Versus(loser, 1-loser).Forfeits > 0 && test.Test.LLR(counts)*s.testShare()/threshold < 0.5
}

// forfeitWarnings describes the forfeits of the engines that are still in the run, given each engine's totals.
func (s *Reporter) forfeitWarnings(totals []report.Totals) (warnings []string) {
	const advice = `; once the cause is mended, "outflank void --forfeits" has those pairs played again`
	for i, e := range s.run.Spec.Engines {
		if n := totals[i].Forfeits; n > 0 {
			warnings = append(warnings, fmt.Sprintf("engine %q forfeited %s, the first by %s"+advice, e.Name, report.Plural(n, "game"), s.engines[i].Forfeit))
		}
	}
	if test := s.base.SPRT; test != nil && test.ForfeitsCouldDecide {
		warnings = append(warnings, fmt.Sprintf("the forfeits of engine %q could have decided the verdict", s.run.Spec.Engines[test.Loser()].Name))
	}
	return warnings
}

// warnOfMismatch puts a warning before all others if most of an engine's games are forfeits. A built-in
// has no command or protocol that could be wrong, and so is left out.
func (s *Reporter) warnOfMismatch(r *report.Report, totals []report.Totals) {
	onlyModels, onlyLate := true, true
	for i, e := range s.run.Spec.Engines {
		if e.Builtin == "" && 2*totals[i].Forfeits > totals[i].Games {
			r.SuspectEngines, onlyModels = append(r.SuspectEngines, e.Name), onlyModels && e.IsModel()
			onlyLate = onlyLate && strings.HasPrefix(s.engines[i].Forfeit, referee.Time.String()+":")
		}
	}
	if len(r.SuspectEngines) > 0 && onlyModels {
		r.Warnings = slices.Insert(r.Warnings, 0, fmt.Sprintf("most games of %s are forfeits, so the ratings say little of strength; "+
			"a model may need more tries, a prompt with {legal}, or more time", spec.ListNames(r.SuspectEngines)))
	} else if len(r.SuspectEngines) > 0 {
		cause := "another start, which needs a view, or passes that must be sent (passes: sent)"
		if onlyLate {
			cause = "a limit that it cannot be told or cannot keep to, or output that it does not flush"
		}
		r.Warnings = slices.Insert(r.Warnings, 0, fmt.Sprintf("this looks like a mismatch of protocol, board or limits: most games of %s are forfeits, "+
			`so the ratings say little of strength; give its command to "outflank engine check" to find the cause, such as %s`, spec.ListNames(r.SuspectEngines), cause))
	}
}
