package tournament

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/format"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// lag is how many blocks of a tune or an adaptive run may be in play. Block k
// is planned from exactly those up to k - lag, however the results arrive.
const lag = 2

const usedUp = "more games on these openings would add nothing; use more openings"

// Decide gives the next event that follows from a running run's games, if any does yet.
func (s *Score) Decide() *Event {
	t := &s.run.Spec
	switch {
	case !t.Steered() && !s.Whole():
		return nil
	case t.SPRT != nil:
		e := finish("")
		if e.Ended.Decision = (Decision{s.Pairs, s.Test.Verdict}); s.Test.Exhausted {
			e.Ended.Reason = usedUp
		}
		return e
	case !t.Steered():
		return finish("")
	}
	settled, blocks, ahead := s.settled(), len(s.run.Blocks), 1
	if t.Tune != nil || t.Adaptive != nil {
		ahead = lag
	}
	switch {
	case blocks > settled+ahead && t.Anew():
		return &Event{Rewound: settled + ahead}
	case blocks >= settled+ahead || !s.run.Bound() || s.agenda.waited == settled+1:
		return nil
	}
	decide := s.nextRound
	if t.Tune != nil {
		decide = s.nextTuneBlock
	} else if t.Adaptive != nil {
		decide = s.nextAdaptiveBlock
	}
	e := decide()
	if e == nil || e.Ended != nil && settled < blocks {
		s.agenda.waited = settled + 1
		return nil
	}
	return e
}

func finish(reason string) *Event {
	return &Event{Ended: &Ended{State: report.Finished, Reason: reason}}
}

// planEvent gives each bout the repetitions that come next in its pairing.
func (s *Score) planEvent(block format.Block) *Event {
	taken := map[int]int64{}
	for i := range block.Bouts {
		bout := &block.Bouts[i]
		at := s.plan.between(bout.Engines[0], bout.Engines[1])
		bout.From = s.nextRep(at) + taken[at]
		taken[at] += bout.Pairs
	}
	return &Event{Planned: &block}
}

// round gives a block that is settled, with its results.
func (s *Score) round(block int) format.Round {
	r := format.Round{Block: s.run.Blocks[block].Block}
	for i := s.agenda.start(block); i < s.agenda.start(block+1); i++ {
		bout := s.agenda.bouts[i]
		totals := s.Bouts[i].totals(s.plan.Pairings[bout.pairing], bout.Engines[0])
		lead := format.Lead{Wins: 2*totals.Wins + totals.Draws - totals.Games, Discs: totals.Margin}
		if totals.Games < 2*bout.Pairs {
			if lead = (format.Lead{Wins: 2 * bout.Pairs}); !s.run.Active(bout.Engines[0]) {
				lead.Wins = -lead.Wins
			}
		}
		r.Leads = append(r.Leads, lead)
	}
	return r
}

// contest is nil unless the format goes round by round.
func (s *Score) contest() format.Contest {
	c := format.NewContest(&s.run.Spec)
	for block := 0; c != nil && block < s.settled(); block++ {
		c.Record(s.round(block))
	}
	return c
}

func (s *Score) nextRound() *Event {
	bouts, byes, over := s.contest().Next(s.run.Active)
	if over {
		return finish("")
	}
	block := format.Block{Byes: byes}
	for _, engines := range bouts {
		block.Bouts = append(block.Bouts, format.Bout{Engines: engines, Pairs: s.run.Spec.Pairs()})
	}
	return s.planEvent(block)
}

func (s *Score) nextTuneBlock() *Event {
	t, next := &s.run.Spec, len(s.run.Blocks)
	pairs := min(t.Tune.Block, t.Pairs()-s.agenda.turns)
	if pairs == 0 {
		return finish("")
	}
	var before *format.Block
	var read *format.Round
	if next > 0 {
		before = &s.run.Blocks[next-1].Block
	}
	if next >= lag {
		read = new(s.round(next - lag))
	}
	return s.planEvent(format.TuneBlock(t, next, pairs, before, read))
}

// nextAdaptiveBlock pauses when the lagging results look precise enough, so
// that the decision to stop is made on all of them.
func (s *Score) nextAdaptiveBlock() *Event {
	t, blocks := &s.run.Spec, len(s.run.Blocks)
	read := max(0, blocks+1-lag)
	pool, left := s.pool(read), s.budgetLeft()
	if left <= 0 || pool.Precision() <= t.Adaptive.Precision {
		if s.settled() < blocks {
			return nil
		}
		read, pool = blocks, s.pool(blocks)
		gaps := "every gap between neighbours"
		if pool.HasChasm() {
			gaps += ", other than those of over 400 Elo,"
		}
		switch precision := pool.Precision(); {
		case precision == 0:
			return finish("every gap between neighbours is too wide to measure")
		case precision <= t.Adaptive.Precision:
			return finish(fmt.Sprintf("%s is known to ±%v Elo", gaps, t.Adaptive.Precision))
		case left <= 0:
			return finish(fmt.Sprintf("its budget is spent, and %s is known to ±%.0f Elo", gaps, precision))
		}
	}
	var pending []format.Bout
	for _, block := range s.run.Blocks[read:] {
		pending = append(pending, block.Bouts...)
	}
	fixed := s.deterministic()
	block := pool.Plan(min(left, cmp.Or(t.Adaptive.Block, int64(max(32, 4*len(t.Engines))))), pending, func(a, b int) int64 {
		if fixed[a] && fixed[b] {
			return int64(t.OpeningCount) - s.nextRep(s.plan.between(a, b))
		}
		return spec.MaxGames
	})
	if len(block.Bouts) == 0 {
		return finish(usedUp)
	} else if blocks == 0 {
		block.Kept = s.Played()
	}
	return s.planEvent(block)
}

// deterministic marks the engines whose games would repeat along with the openings.
func (s *Score) deterministic() (fixed []bool) {
	for i := range s.run.Spec.Engines {
		fixed = append(fixed, s.run.Spec.OpeningCount > 0 && s.run.Spec.Engines[i].Deterministic())
	}
	return fixed
}

// pool rates the games that the run took over, and those of its first blocks.
func (s *Score) pool(blocks int) *format.Pool {
	tallies, shares := slices.Clone(s.Tallies), slices.Repeat([]float64{1}, len(s.Tallies))
	if blocks == len(s.run.Blocks) {
		shares = s.shares() // any sooner they would depend on what has arrived
	}
	for i := s.agenda.start(blocks); i < len(s.Bouts); i++ {
		for halves, n := range s.Bouts[i].Pairs {
			tallies[s.agenda.bouts[i].pairing].Pairs[halves] -= n
		}
	}
	var results []rating.Result
	for i, p := range s.plan.Pairings {
		if tallies[i].pairs() > 0 && s.run.Plays(p) {
			results = append(results, tallies[i].result(p, shares[i]))
		}
	}
	return format.NewPool(len(s.run.Spec.Engines), s.run.Active, results)
}
