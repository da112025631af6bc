package scoring

import (
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/format"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// settledBlocks counts the leading blocks that need no more pairs.
func (s *Score) settledBlocks() int {
	b := &s.blocks
	for i := b.Start(s.settled); s.settled < b.Len(); s.settled++ {
		for ; i < b.Start(s.settled+1); i++ {
			if s.boutTallies[i].pairs() < b.Bouts[i].Pairs && s.run.Plays(s.plan.Pairings[b.Bouts[i].Pairing]) {
				return s.settled
			}
		}
	}
	return s.settled
}

// nextRep returns a pairing's first repetition after all that are finished or planned.
func (s *Score) nextRep(pairing int) int64 {
	return max(s.Finished[pairing].End(), s.blocks.NextRep(pairing))
}

// Turn is the pair to play at one place in the schedule.
type Turn struct {
	Pairing int
	Rep     int64
	// Bout is nil unless the run is planned in blocks.
	Bout *format.Bout
}

// FirstOpenTurn returns a turn before which no pair is missing.
func (s *Score) FirstOpenTurn() int64 {
	if s.run.Spec.PlannedFromResults() {
		if first := s.blocks.Start(s.settledBlocks()); first < len(s.blocks.Bouts) {
			return s.blocks.Bouts[first].FirstTurn
		}
		return s.blocks.Turns
	}
	rep := s.plan.Pairs
	for i, p := range s.plan.Pairings {
		if s.run.Plays(p) {
			rep = min(rep, s.Finished[i].Contiguous)
		}
	}
	return s.plan.Turn(0, rep)
}

// TurnLimit returns the first turn that cannot be played yet.
func (s *Score) TurnLimit() int64 {
	switch {
	case s.run.Spec.PlannedFromResults():
		return s.blocks.Turns
	case s.run.Spec.Screen != nil:
		return min(s.testCap(), s.Pairs+screenLookahead)
	case s.run.Spec.SPRT != nil:
		return min(s.testCap(), s.Pairs+lookahead)
	}
	return s.plan.Turn(0, s.plan.Pairs)
}

// AtTurn returns the pair to play at a turn below TurnLimit.
func (s *Score) AtTurn(turn int64) Turn {
	if len(s.blocks.Bouts) > 0 {
		bout := s.blocks.AtTurn(turn)
		return Turn{bout.Pairing, bout.From + turn - bout.FirstTurn, bout.Bout}
	}
	n := int64(len(s.plan.Pairings))
	return Turn{Pairing: int(turn % n), Rep: turn / n}
}

// TurnOf returns a pair's turn, or false if the pair is not in the schedule.
func (s *Score) TurnOf(pair *referee.Pair) (int64, bool) {
	at, ok := s.plan.Index(pair.Key)
	if !ok || !s.run.Spec.PlannedFromResults() {
		return s.plan.Turn(at, pair.Rep), ok && pair.Rep < s.plan.Pairs
	}
	bout := s.blocks.Find(at, pair.Rep)
	if bout < 0 {
		return 0, false
	}
	return s.blocks.Bouts[bout].Turn(pair.Rep), true
}

// Order returns a key that sorts the run's stored pairs into the order of the schedule, or false if the
// pair does not count in the run. Pairs taken over from earlier runs come before the pairs of planned
// blocks.
func (s *Score) Order(pair *referee.Pair, from Origin) (int64, bool) {
	const afterTakenOver = 1 << 50
	at, bout, ok := s.locate(pair, from)
	switch {
	case !ok || !s.run.Plays(s.plan.Pairings[at]) || s.run.Spec.Sequential() && pair.Rep >= s.Pairs:
		return 0, false
	case bout >= 0:
		return afterTakenOver + s.blocks.Bouts[bout].Turn(pair.Rep), true
	}
	return s.plan.Turn(at, pair.Rep), true
}

// Complete reports whether the run has every pair that it has planned so far.
func (s *Score) Complete() bool {
	switch {
	case s.run.Spec.PlannedFromResults():
		return s.settledBlocks() == len(s.run.Blocks)
	case s.run.Spec.Sequential():
		return s.testStopped()
	}
	return s.Played() == s.plannedPairs()
}

// plannedPairs returns the most pairs that the run will have, or 0 if there is no limit.
func (s *Score) plannedPairs() int64 {
	t := &s.run.Spec
	if t.Adaptive != nil {
		return s.Played() + s.missingPairs() + max(0, s.budgetLeft())
	} else if t.Games == 0 {
		return 0
	}
	return max(s.Played(), t.Meetings(len(t.Engines)-len(s.run.Withdrawn))*t.Pairs())
}

// budgetLeft returns how many more pairs an adaptive run may plan. Voided pairs and those of withdrawn
// engines do not use up the budget.
func (s *Score) budgetLeft() int64 {
	left := s.run.Spec.Adaptive.Budget / 2
	if len(s.run.Blocks) > 0 {
		left += s.run.Blocks[0].Kept - s.Played() - s.missingPairs()
	}
	return left
}

// missingPairs counts the pairs that planned bouts still need.
func (s *Score) missingPairs() (pairs int64) {
	for i := s.blocks.Start(s.settledBlocks()); i < len(s.boutTallies); i++ {
		if bout := s.blocks.Bouts[i]; s.run.Plays(s.plan.Pairings[bout.Pairing]) {
			pairs += bout.Pairs - s.boutTallies[i].pairs()
		}
	}
	return pairs
}
