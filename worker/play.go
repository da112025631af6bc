package worker

import (
	"errors"
	"math"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// A machine that stalls all the time must still finish its games.
const maxStallReplays = 3

// play gives the pairs of a job that it completed. It stops early when the
// run ends, the worker ends or drains, an engine cannot start, or the job has grown long.
func (s *slot) play(a *assignment, job wire.Job) (pairs []byte) {
	defer s.worker.metrics.take(s)
	s.began = elapsed()
	more := true
	for i := 0; more && i < len(job.Spans); i++ {
		pairs, more = s.playSpan(a, job.Spans[i], pairs)
	}
	return pairs
}

func (s *slot) playSpan(a *assignment, span wire.Span, pairs []byte) (_ []byte, more bool) {
	// Only one engine thinks at a time.
	if !s.occupy(a.ctx, max(a.engines[span.Engines[0]].Slots(), a.engines[span.Engines[1]].Slots())) {
		return pairs, false
	}
	pool, pair := &s.worker.pool, &s.pair
	seats := [2]seat{pool.take(s, a, span.Engines[0], span.Params[0]), pool.take(s, a, span.Engines[1], span.Params[1])}
	defer pool.put(seats[:]...)
	var games int64
	defer func() { s.worker.played.Add(games) }()
	for rep := span.From; rep < span.To; rep++ {
		var opening []board.Square
		s.start, opening = a.openings.Append(s.opening[:0], span.Key, rep)
		pair.Key, pair.Rep, pair.OpeningPlies = span.Key, rep, len(opening)
		if !s.playGame(a, 0, [2]seat{seats[0], seats[1]}, opening) || !s.playGame(a, 1, [2]seat{seats[1], seats[0]}, opening) {
			return pairs, false
		}
		games += 2
		if s.games.Observe(pair); rep == span.From {
			a.started.LoadOrStore(span.Engines[0], true)
			a.started.LoadOrStore(span.Engines[1], true)
		}
		if pairs = paircodec.Append(pairs, pair); len(pairs) > wire.MaxResult || s.overran(a) || s.worker.draining() {
			return pairs, false
		}
	}
	return pairs, true
}

func (s *slot) overran(a *assignment) bool {
	if a.Spec.Adjudicate > 0 {
		return elapsed()-s.began > wire.JobOverrun // the stopwatch has missed the solve
	}
	return s.watch.last-s.began > wire.JobOverrun
}

// playGame plays game i of the pair, again if the outcome may not be the
// engines' doing. It reports whether there is an outcome.
func (s *slot) playGame(a *assignment, i int, seats [2]seat, opening []board.Square) bool {
	g := &s.pair.Games[i]
	timed := a.engines[seats[0].engine].Limit.Timed() || a.engines[seats[1].engine].Limit.Timed()
	for kills, stalls := 0, 0; a.ctx.Err() == nil; {
		if err := s.conduct(a, i, seats, opening); err != nil {
			if failure, ok := errors.AsType[*player.StartError](err); ok {
				a.cannotStart(failure)
			}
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
			g.TimeScale = int(math.Round(1000 * a.timeScale))
			return true
		}
	}
	return false
}

func (s *slot) conduct(a *assignment, i int, seats [2]seat, opening []board.Square) error {
	s.game = player.Game{Start: s.start, Opening: opening, Cores: s.claim.Cores}
	ready := func(colour board.Colour) error {
		s.game.Colour, s.game.Seed = colour, s.pair.Key.Seed(s.pair.Rep, uint64(2*i)+uint64(colour))
		return seats[colour].NewGame(a.ctx, &s.game)
	}
	if err := ready(board.Black); err != nil {
		return err
	}
	defer seats[board.Black].EndGame()
	if err := ready(board.White); err != nil {
		return err
	}
	defer seats[board.White].EndGame()
	terms := referee.Terms{Start: s.start, Adjudicate: a.Spec.Adjudicate}
	g, players := &s.pair.Games[i], [2]referee.Player{seats[0].Player, seats[1].Player}
	if s.shown > 0 && s.watch.last-s.shown < showEvery {
		return referee.Play(a.ctx, g, terms, opening, players, &s.watch)
	}
	s.shown = elapsed()
	s.display.begin(a, wire.LiveGame{
		Assignment: a.ID, ID: s.pair.Key.GameID(s.pair.Rep, i), Engines: [2]int{seats[0].engine, seats[1].engine}, Start: s.start.String(), Opening: len(opening),
	})
	err := referee.Play(a.ctx, g, terms, opening, [2]referee.Player{watched{players[0], s.display}, watched{players[1], s.display}}, &s.watch)
	s.display.end(g, err == nil)
	return err
}
