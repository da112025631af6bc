package worker

import (
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/referee"
	"github.com/outflank-reversi/outflank/internal/wire"
)

// A machine that stalls all the time must still finish its games.
const maxStallReplays = 3

// play gives the pairs of a job that it completed. It stops early when the
// run or the worker ends, an engine cannot start, or the job has grown long.
func (s *slot) play(a *assignment, job wire.Job) (pairs []byte) {
	defer s.worker.metrics.take(s)
	var pair referee.Pair
	var room [64]board.Square
	began := elapsed()
	for _, span := range job.Spans {
		for rep := span.From; rep < span.To; rep++ {
			opening := a.openings.Append(room[:0], span.Key, rep)
			pair.Key, pair.Rep, pair.OpeningPlies = span.Key, rep, len(opening)
			if !s.playGame(a, &pair, 0, span.Engines, opening) || !s.playGame(a, &pair, 1, span.Engines, opening) {
				return pairs
			}
			s.games.Observe(&pair)
			if pairs = wire.AppendPair(pairs, &pair); len(pairs) > wire.MaxResult || s.watch.last-began > wire.JobOverrun {
				return pairs
			}
		}
	}
	return pairs
}

// playGame plays game i of a pair, again if the outcome may not be the
// engines' doing. It reports whether there is an outcome.
func (s *slot) playGame(a *assignment, pair *referee.Pair, i int, engines [2]int, opening []board.Square) bool {
	g, black, white := &pair.Games[i], engines[i], engines[1-i]
	timed := a.Spec.Engines[black].Limit.MoveTime+a.Spec.Engines[white].Limit.MoveTime > 0
	for kills, stalls := 0, 0; a.ctx.Err() == nil; {
		var players [2]referee.Player
		for colour, engine := range [2]int{black, white} {
			p := s.bench.player(a, engine)
			if err := p.NewGame(a.ctx, pair.Key.Seed(pair.Rep, uint64(2*i+colour))); err != nil {
				a.cannotStart(engine, err)
				return false
			}
			players[colour] = p
		}
		if referee.Play(a.ctx, g, a.Spec.Rules, opening, players, &s.watch) != nil {
			return false
		}
		switch {
		case g.Doubtful && kills == 0:
			kills++
			s.worker.metrics.replays.WithLabelValues(replayKilled).Inc()
		case (timed || g.Termination == referee.Time) && stalls < maxStallReplays && s.worker.pulse.stalledSince(s.watch.started):
			stalls++
			s.worker.metrics.replays.WithLabelValues(replayStalled).Inc()
		default:
			return true
		}
	}
	return false
}
