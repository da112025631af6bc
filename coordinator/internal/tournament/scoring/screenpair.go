package scoring

import (
	"cmp"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/game/screen"
)

const (
	// forfeitCost is what a forfeit takes from its engine's lead: all 64 discs, shared among the four times that a pair
	// shows it, in and out of turn in two games. That is more than any move, so no change passes by crashing where it would err.
	forfeitCost screen.Centidiscs = 6400 / 4
	// examplesKept is how many positions are kept for each phase and each engine.
	examplesKept = 2
)

// screenedPair is what a screen takes from one pair. Leads are the tested engine's, and arrays of two are by engine.
// Snapshots store it by its fields' names.
type screenedPair struct {
	Score  screen.Score
	Counts screenCounts
}

// screenCounts is what a screen adds up beside its scores.
type screenCounts struct {
	Positions, Differences [len(screen.Phases)]int64
	// Examples has the largest differences of each phase in each engine's favour, the largest first.
	Examples []screenExample
	// Forfeits counts those in and out of turn, and OutOfTurn the latter. FirstOutOfTurn has the cause of the first.
	Forfeits, OutOfTurn [2]int64
	FirstOutOfTurn      [2]string
	Repeats             [2]referee.Repeats
	Gaps                screen.Gaps
	Asking, Judging     time.Duration
	// Surplus is the part of the scores, in hundredths of a disc, that does not bear on who wins.
	Surplus int64
}

// screenExample is a disagreement, with where it arose.
type screenExample struct {
	screen.Disagreement
	Rep       int64
	Game, Ply int
}

func (e *screenExample) gain() screen.Centidiscs { return e.Values[0] - e.Values[1] }

// screenPair reduces a pair whose side i is engine engines[i].
func screenPair(pair *referee.Pair, engines [2]int) *screenedPair {
	s := new(screenedPair)
	var all []screen.Disagreement
	var examples []screenExample
	for i := range pair.Games {
		for found, d := range pair.Disagreements(i) {
			if engines[0] != 0 {
				slices.Reverse(d.Moves[:])
				slices.Reverse(d.Values[:])
			}
			all, examples = append(all, d), append(examples, screenExample{d, pair.Rep, i, found.Ply})
			s.Counts.Differences[screen.PhaseOf(d.Position.Empties())]++
			s.Counts.Surplus += int64(d.Surplus())
		}
	}
	s.Score, s.Counts.Examples = screen.ScorePair(all), largestExamples(examples)
	s.Counts.Gaps = screen.MeasureGaps(all)
	// In game i, side i has Black.
	s.addGame(&pair.Games[0], pair.OpeningPlies, engines)
	s.addGame(&pair.Games[1], pair.OpeningPlies, [2]int{engines[1], engines[0]})
	return s
}

// addGame counts all but the differences of a game, whose engines are given by colour.
func (s *screenedPair) addGame(g *referee.Game, openingPlies int, engines [2]int) {
	found := g.Screening
	s.Counts.Asking, s.Counts.Judging = s.Counts.Asking+found.Asking, s.Counts.Judging+found.Judging
	for colour, engine := range engines {
		s.Counts.Repeats[engine].Asked += found.Repeats[colour].Asked
		s.Counts.Repeats[engine].Changed += found.Repeats[colour].Changed
	}
	for ply, p := range g.Turns(found.Start, openingPlies) {
		if ply == g.Plies {
			s.addForfeit(engines[p.Turn], p)
		} else if g.Answered(ply, p.Turn) && screen.Asks(p) {
			s.Counts.Positions[screen.PhaseOf(p.Empties())]++
		}
		if fault, asked := &found.Faults[p.Turn], engines[1-p.Turn]; fault.Termination.Forfeit() && fault.Ply == ply {
			s.addForfeit(asked, p)
			s.Counts.OutOfTurn[asked]++
			s.Counts.FirstOutOfTurn[asked] = cmp.Or(s.Counts.FirstOutOfTurn[asked], fault.Termination.String()+": "+fault.Cause)
		}
	}
}

func (s *screenedPair) addForfeit(engine int, p board.Position) {
	s.Counts.Forfeits[engine]++
	s.Score[screen.PhaseOf(p.Empties())] += forfeitCost * screen.Centidiscs(2*engine-1)
}

// add counts a later pair.
func (c *screenCounts) add(later *screenCounts) {
	for phase := range c.Positions {
		c.Positions[phase] += later.Positions[phase]
		c.Differences[phase] += later.Differences[phase]
	}
	for engine := range c.Forfeits {
		c.Forfeits[engine] += later.Forfeits[engine]
		c.OutOfTurn[engine] += later.OutOfTurn[engine]
		c.FirstOutOfTurn[engine] = cmp.Or(c.FirstOutOfTurn[engine], later.FirstOutOfTurn[engine])
		c.Repeats[engine].Asked += later.Repeats[engine].Asked
		c.Repeats[engine].Changed += later.Repeats[engine].Changed
	}
	c.Asking, c.Judging = c.Asking+later.Asking, c.Judging+later.Judging
	c.Gaps.Add(later.Gaps)
	c.Surplus += later.Surplus
	c.Examples = largestExamples(slices.Concat(c.Examples, later.Examples))
}

// largestExamples sorts examples, and keeps the largest of each phase for each engine. A position is kept once.
func largestExamples(all []screenExample) (kept []screenExample) {
	slices.SortStableFunc(all, func(a, b screenExample) int { return cmp.Compare(max(b.gain(), -b.gain()), max(a.gain(), -a.gain())) })
	var counts [len(screen.Phases)][2]int
	for _, e := range all {
		count := &counts[screen.PhaseOf(e.Position.Empties())][max(0, min(1, e.gain()))]
		if e.gain() != 0 && *count < examplesKept && !slices.ContainsFunc(kept, func(k screenExample) bool { return k.Position == e.Position }) {
			*count++
			kept = append(kept, e)
		}
	}
	return kept
}
