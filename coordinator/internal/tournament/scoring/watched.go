package scoring

import (
	"fmt"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/format"
)

// nextWatchedBlock is nextAdaptiveBlock for a watched pool. It too decides to stop only on the results of all blocks.
func (s *Score) nextWatchedBlock() *tournament.Event {
	blocks := len(s.run.Blocks)
	block := s.newcomers(max(0, blocks+1-lag)).Plan()
	if len(block.Bouts) == 0 {
		if s.settledBlocks() < blocks {
			return nil
		}
		block = s.newcomers(blocks).Plan()
	}
	if len(block.Bouts) > 0 {
		return s.planEvent(block)
	}
	a := s.run.Spec.Adaptive
	switch {
	case a.Precision > 0:
		return finish(fmt.Sprintf("every engine is known to ±%v Elo against an opponent, or has had the games that it may", a.Precision))
	case s.watchedPairsLeft() > 0:
		return finish(openingsUsedUp + s.adviceOnRepeats())
	}
	return finish("")
}

// newcomers returns the planner that knows the results of the run's first so many blocks.
func (s *Score) newcomers(blocks int) *format.Newcomers {
	t := &s.run.Spec
	n := &format.Newcomers{
		Engines: len(t.Engines), Results: s.resultsUpTo(blocks), Pending: s.boutsFrom(blocks),
		Pairs: t.Adaptive.Budget / 2, Precision: t.Adaptive.Precision, Block: t.Adaptive.Block, Room: s.room(),
	}
	for engine := range t.Engines {
		if s.run.Active(engine) {
			n.Active = append(n.Active, engine)
		}
	}
	return n
}

// watchedPairsLeft returns how many pairs the engines of a watched pool still need at most.
func (s *Score) watchedPairsLeft() (pairs int64) {
	first := true // it gets its pairs from the second
	for engine, stats := range s.Engines {
		if !s.run.Active(engine) {
			continue
		} else if !first {
			pairs += max(0, s.run.Spec.Adaptive.Budget-stats.Games) / 2
		}
		first = false
	}
	return pairs
}
