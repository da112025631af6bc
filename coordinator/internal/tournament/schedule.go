package tournament

import (
	"sort"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/format"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// agenda is the bouts of a steered run, in the order in which they were planned.
type agenda struct {
	bouts []scheduled
	// starts has each block's first bout.
	starts    []int
	byPairing map[int][]int
	turns     int64
	// settled counts the first blocks that are known to need no more pairs,
	settled int
	// and waited is how many that was when there was last nothing to decide, plus one.
	waited int
}

type scheduled struct {
	*format.Bout
	pairing, block int
	turn           int64 // its first
}

func (a *agenda) extend(plan *Plan, blocks []Block) {
	for block := len(a.starts); block < len(blocks); block++ {
		a.starts = append(a.starts, len(a.bouts))
		for i := range blocks[block].Bouts {
			bout := &blocks[block].Bouts[i]
			at := plan.between(bout.Engines[0], bout.Engines[1])
			a.byPairing = with(a.byPairing, at, append(a.byPairing[at], len(a.bouts)))
			a.bouts, a.turns = append(a.bouts, scheduled{bout, at, block, a.turns}), a.turns+bout.Pairs
		}
	}
	a.waited = 0
}

// start gives the first bout of a block, which may be the one after the last.
func (a *agenda) start(block int) int {
	if block == len(a.starts) {
		return len(a.bouts)
	}
	return a.starts[block]
}

// find gives the bout that has a repetition, or -1.
func (a *agenda) find(pairing int, rep int64) int {
	list := a.byPairing[pairing]
	i := sort.Search(len(list), func(i int) bool { return a.bouts[list[i]].From+a.bouts[list[i]].Pairs > rep })
	if i == len(list) || a.bouts[list[i]].From > rep {
		return -1
	}
	return list[i]
}

// settled counts the first blocks that need no more pairs.
func (s *Score) settled() int {
	a := &s.agenda
	for i := a.start(a.settled); a.settled < len(a.starts); a.settled++ {
		for ; i < a.start(a.settled+1); i++ {
			if s.Bouts[i].pairs() < a.bouts[i].Pairs && s.run.Plays(s.plan.Pairings[a.bouts[i].pairing]) {
				return a.settled
			}
		}
	}
	return a.settled
}

// nextRep is a pairing's first repetition after all that it has or that are planned.
func (s *Score) nextRep(pairing int) int64 {
	done := &s.Done[pairing]
	next := done.Watermark
	if n := len(done.Ahead); n > 0 {
		next = done.Ahead[n-1][1]
	}
	if list := s.agenda.byPairing[pairing]; len(list) > 0 {
		last := s.agenda.bouts[list[len(list)-1]]
		next = max(next, last.From+last.Pairs)
	}
	return next
}

// Turn is a pair's place in the schedule.
type Turn struct {
	Pairing int
	Rep     int64
	// Bout is nil unless results steer the schedule.
	Bout *format.Bout
}

// Open gives the turns among which pairs may be missing and can be played now.
func (s *Score) Open() (from, to int64) {
	if a := &s.agenda; s.run.Spec.Steered() {
		if first := a.start(s.settled()); first < len(a.bouts) {
			return a.bouts[first].turn, a.turns
		}
		return a.turns, a.turns
	}
	rep := s.plan.Pairs
	for i, p := range s.plan.Pairings {
		if s.run.Plays(p) {
			rep = min(rep, s.Done[i].Watermark)
		}
	}
	return s.plan.turn(0, rep), s.Horizon()
}

// Horizon is the end of the Open turns.
func (s *Score) Horizon() int64 {
	switch {
	case s.run.Spec.Steered():
		return s.agenda.turns
	case s.run.Spec.SPRT != nil:
		return min(s.testCap(), s.Pairs+lookahead)
	}
	return s.plan.turn(0, s.plan.Pairs)
}

// At gives what stands at a turn before the horizon.
func (s *Score) At(turn int64) Turn {
	if a := &s.agenda; len(a.bouts) > 0 {
		bout := a.bouts[sort.Search(len(a.bouts), func(i int) bool { return a.bouts[i].turn > turn })-1]
		return Turn{bout.pairing, bout.From + turn - bout.turn, bout.Bout}
	}
	n := int64(len(s.plan.Pairings))
	return Turn{Pairing: int(turn % n), Rep: turn / n}
}

// TurnOf reverses At, for a pair that is in the schedule.
func (s *Score) TurnOf(pair *referee.Pair) (int64, bool) {
	at, ok := s.plan.Index(pair.Key)
	if !ok || !s.run.Spec.Steered() {
		return s.plan.turn(at, pair.Rep), ok && pair.Rep < s.plan.Pairs
	}
	bout := s.agenda.find(at, pair.Rep)
	if bout < 0 {
		return 0, false
	}
	return s.agenda.bouts[bout].turn + pair.Rep - s.agenda.bouts[bout].From, true
}

// Order gives a stored pair's place among the run's games, if it is one of them.
func (s *Score) Order(pair *referee.Pair, from Origin) (int64, bool) {
	const afterTakenOver = 1 << 50
	at, bout, ok := s.place(pair, from)
	switch {
	case !ok || !s.run.Plays(s.plan.Pairings[at]) || s.run.Spec.SPRT != nil && pair.Rep >= s.Pairs:
		return 0, false
	case bout >= 0:
		return afterTakenOver + s.agenda.bouts[bout].turn + pair.Rep - s.agenda.bouts[bout].From, true
	}
	return s.plan.turn(at, pair.Rep), true
}

// Whole reports whether the run has every pair that it has planned so far.
func (s *Score) Whole() bool {
	switch {
	case s.run.Spec.Steered():
		return s.settled() == len(s.run.Blocks)
	case s.run.Spec.SPRT != nil:
		return s.stopped()
	}
	return s.Played() == s.planned()
}

// planned is the most pairs that the run will have, or 0 if there is no telling.
func (s *Score) planned() int64 {
	t := &s.run.Spec
	if t.Adaptive != nil {
		return s.Played() + s.missing() + max(0, s.budgetLeft())
	} else if t.Games == 0 {
		return 0
	}
	return max(s.Played(), t.Meetings(len(t.Engines)-len(s.run.Withdrawn))*t.Pairs())
}

// budgetLeft gives back the pairs that have been voided, and a withdrawn engine's.
func (s *Score) budgetLeft() int64 {
	left := s.run.Spec.Adaptive.Budget / 2
	if len(s.run.Blocks) > 0 {
		left += s.run.Blocks[0].Kept - s.Played() - s.missing()
	}
	return left
}

// missing counts the pairs that planned bouts still need.
func (s *Score) missing() (pairs int64) {
	for i := s.agenda.start(s.settled()); i < len(s.Bouts); i++ {
		if bout := s.agenda.bouts[i]; s.run.Plays(s.plan.Pairings[bout.pairing]) {
			pairs += bout.Pairs - s.Bouts[i].pairs()
		}
	}
	return pairs
}
