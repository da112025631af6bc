package scoring

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/format"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// lag is how many blocks of a tune or an adaptive run may be in play. Block k
// is planned from exactly those up to k - lag, however the results arrive.
const lag = 2

const openingsUsedUp = "more games on these openings would add nothing; "

// Decide returns the next event that follows from the games of a running run, or nil if none does yet.
func (s *Score) Decide() *tournament.Event {
	if e := s.decideFromResults(); e != nil {
		return e
	}
	return s.pauseAtTokenCap()
}

func (s *Score) decideFromResults() *tournament.Event {
	t := &s.run.Spec
	switch {
	case !t.PlannedFromResults() && !s.Complete():
		return nil
	case t.Sequential():
		e := finish("")
		e.Ended.Decision = tournament.Decision{Pairs: s.Pairs, Verdict: s.test.Verdict}
		if s.test.Exhausted {
			e.Ended.Reason = openingsUsedUp + s.adviceOnRepeats()
		} else if t.Screen != nil && s.againstItself() {
			e.Ended.Reason = "the engines are one build with the same settings"
		}
		return e
	case !t.PlannedFromResults():
		return finish("")
	}
	settled, blocks, ahead := s.settledBlocks(), len(s.run.Blocks), 1
	if t.Tune != nil || t.Adaptive != nil {
		ahead = lag
	}
	switch {
	case blocks > settled+ahead && t.ReusesNoGames():
		return &tournament.Event{Rewound: settled + ahead}
	case blocks >= settled+ahead || !s.run.BuildsKnown() || s.idleAt == settled+1:
		return nil
	}
	decide := s.nextRound
	if t.Tune != nil {
		decide = s.nextTuneBlock
	} else if t.Adaptive != nil && t.Watched {
		decide = s.nextWatchedBlock
	} else if t.Adaptive != nil {
		decide = s.nextAdaptiveBlock
	}
	e := decide()
	if e == nil || e.Ended != nil && settled < blocks {
		s.idleAt = settled + 1
		return nil
	}
	return e
}

func finish(reason string) *tournament.Event {
	return &tournament.Event{Ended: &tournament.Ended{State: report.Finished, Reason: reason}}
}

// planEvent returns the event that plans a block, after giving each bout the next repetitions of its
// pairing.
func (s *Score) planEvent(block format.Block) *tournament.Event {
	taken := map[int]int64{}
	for i := range block.Bouts {
		bout := &block.Bouts[i]
		at := s.plan.Between(bout.Engines[0], bout.Engines[1])
		bout.From = s.nextRep(at) + taken[at]
		taken[at] += bout.Pairs
	}
	return &tournament.Event{Planned: &block}
}

// round returns a block with its results, which are final only once the block is settled.
func (s *Score) round(block int) format.Round {
	r := format.Round{Block: s.run.Blocks[block].Block}
	for i := s.blocks.Start(block); i < s.blocks.Start(block+1); i++ {
		bout := s.blocks.Bouts[i]
		totals := s.boutTallies[i].totals(s.plan.Pairings[bout.Pairing], bout.Engines[0])
		lead := format.Lead{Wins: 2*totals.Wins + totals.Draws - totals.Games, Discs: totals.Margin}
		if totals.Games < 2*bout.Pairs {
			lead = (format.Lead{Wins: 2 * bout.Pairs})
			if !s.run.Active(bout.Engines[0]) {
				lead.Wins = -lead.Wins
			}
		}
		r.Leads = append(r.Leads, lead)
	}
	return r
}

// contest returns the state of a Swiss, knockout or ladder after its settled rounds, or nil for other
// formats.
func (s *Score) contest() format.Contest {
	c := format.NewContest(&s.run.Spec)
	for block := 0; c != nil && block < s.settledBlocks(); block++ {
		c.Record(s.round(block))
	}
	return c
}

func (s *Score) nextRound() *tournament.Event {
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

func (s *Score) nextTuneBlock() *tournament.Event {
	t, next := &s.run.Spec, len(s.run.Blocks)
	pairs := min(t.Tune.Block, t.Pairs()-s.blocks.Turns)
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

// nextAdaptiveBlock waits when the results of the earlier blocks look precise enough, so that the decision
// to stop is made on the results of all blocks.
func (s *Score) nextAdaptiveBlock() *tournament.Event {
	t, blocks := &s.run.Spec, len(s.run.Blocks)
	read := max(0, blocks+1-lag)
	pool, left := s.pool(read), s.budgetLeft()
	if left <= 0 || pool.Precision() <= t.Adaptive.Precision {
		if s.settledBlocks() < blocks {
			return nil
		}
		read, pool = blocks, s.pool(blocks)
		gaps := "every gap between neighbours"
		if pool.HasUnmeasurableGap() {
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
	block := pool.Plan(min(left, cmp.Or(t.Adaptive.Block, int64(max(32, 4*len(t.Engines))))), s.boutsFrom(read), s.room())
	if len(block.Bouts) == 0 {
		return finish(openingsUsedUp + s.adviceOnRepeats())
	} else if blocks == 0 {
		block.Kept = s.Played()
	}
	return s.planEvent(block)
}

// boutsFrom returns the bouts of a block and of all later ones.
func (s *Score) boutsFrom(first int) (bouts []format.Bout) {
	for _, block := range s.run.Blocks[first:] {
		bouts = append(bouts, block.Bouts...)
	}
	return bouts
}

// room returns a function that says how many more pairs two engines can play without repeating their games.
func (s *Score) room() func(a, b int) int64 {
	fixed := s.deterministic()
	return func(a, b int) int64 {
		if fixed[a] && fixed[b] {
			return int64(s.run.Spec.OpeningCount) - s.nextRep(s.plan.Between(a, b))
		}
		return spec.MaxGames
	}
}

// deterministic marks the engines whose games would repeat along with the openings.
func (s *Score) deterministic() (fixed []bool) {
	for i := range s.run.Spec.Engines {
		fixed = append(fixed, s.run.Spec.OpeningCount > 0 && s.run.Spec.Engines[i].Deterministic())
	}
	return fixed
}

// pool rates the engines on the games that the run took over, and on the games of its first so many
// blocks.
func (s *Score) pool(blocks int) *format.Pool {
	return format.NewPool(len(s.run.Spec.Engines), s.run.Active, s.resultsUpTo(blocks))
}

// resultsUpTo returns the results of the games that the run took over, and of its first so many blocks.
func (s *Score) resultsUpTo(blocks int) []rating.Result {
	tallies, shares := slices.Clone(s.tallies), slices.Repeat([]float64{1}, len(s.tallies))
	if blocks == len(s.run.Blocks) {
		shares = s.shares() // while blocks are in play, the shares would depend on the order of arrival
	}
	for i := s.blocks.Start(blocks); i < len(s.boutTallies); i++ {
		for halves, n := range s.boutTallies[i].Pairs {
			tallies[s.blocks.Bouts[i].Pairing].Pairs[halves] -= n
		}
	}
	var results []rating.Result
	for i, p := range s.plan.Pairings {
		if tallies[i].pairs() > 0 && s.run.Plays(p) {
			results = append(results, tallies[i].result(p, shares[i]))
		}
	}
	return results
}
