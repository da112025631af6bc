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

// maxStallReplays limits how often a game is played again after a stall, since a machine that stalls all the time
// must still finish its games.
const maxStallReplays = 3

// playJob plays a job, and returns the encoded pairs that it completed. It stops early if the run ends, the worker
// stops or drains, an engine cannot start, or the job takes too long or its result grows too large.
func (s *slot) playJob(a *assignment, job wire.Job) (pairs []byte) {
	defer s.worker.metrics.collect(s)
	s.jobBegan = elapsed()
	encode := paircodec.AppendUntagged
	if job.Tagged {
		encode = paircodec.Append
	}
	more := true
	for i := 0; more && i < len(job.Spans); i++ {
		pairs, more = s.playSpan(a, job.Spans[i], pairs, encode)
	}
	return pairs
}

// playSpan appends the span's pairs to pairs, and reports whether the job should go on.
func (s *slot) playSpan(a *assignment, span wire.Span, pairs []byte, encode func([]byte, *referee.Pair) []byte) (_ []byte, more bool) {
	// Only one engine thinks at a time, so the two share their slots.
	if !s.acquire(a.ctx, max(a.engines[span.Engines[0]].Slots(), a.engines[span.Engines[1]].Slots())) {
		return pairs, false
	}
	pool, pair := &s.worker.pool, &s.pair
	players := pool.take(s, a, span)
	defer pool.put(players[:]...)
	var games int64
	defer func() { s.worker.played.Add(games) }()
	for rep := span.From; rep < span.To; rep++ {
		var opening []board.Square
		s.start, opening = a.openings.Append(s.opening[:0], span.Key, rep)
		pair.Key, pair.Rep, pair.OpeningPlies = span.Key, rep, len(opening)
		if !s.playGame(a, 0, [2]pooledPlayer{players[0], players[1]}, opening) || !s.playGame(a, 1, [2]pooledPlayer{players[1], players[0]}, opening) {
			return pairs, false
		}
		games += 2
		s.games.Observe(pair)
		if rep == span.From {
			a.started.LoadOrStore(span.Engines[0], true)
			a.started.LoadOrStore(span.Engines[1], true)
		}
		pairs = encode(pairs, pair)
		if len(pairs) > wire.MaxResult || s.overran(a) || s.worker.draining() {
			return pairs, false
		}
	}
	return pairs, true
}

// overran reports whether the job has taken too long. Where it can, it uses the stopwatch's last reading of the clock.
func (s *slot) overran(a *assignment) bool {
	if a.Spec.Adjudicate > 0 {
		return elapsed()-s.jobBegan > wire.JobOverrun // solving the game came after the stopwatch's last reading
	}
	return s.stopwatch.last-s.jobBegan > wire.JobOverrun
}

// playGame plays game i of the pair, and reports whether it has an outcome. It plays the game again if an outside
// kill, a stall of the worker or a shortage on its machine may have decided it.
func (s *slot) playGame(a *assignment, i int, players [2]pooledPlayer, opening []board.Square) bool {
	g := &s.pair.Games[i]
	timed := a.engines[players[0].engine].Limit.Timed() || a.engines[players[1].engine].Limit.Timed()
	for kills, stalls, shortages := 0, 0, 0; a.ctx.Err() == nil; {
		if err := s.playOnce(a, i, players, opening); err != nil {
			if failure, ok := errors.AsType[*player.StartError](err); ok {
				a.cannotStart(failure)
			} else if failure, ok := errors.AsType[*player.MachineError](err); ok {
				shortages++
				again := a.recoverMachine(failure, shortages, players)
				if again {
					continue
				}
			}
			return false
		}
		switch {
		case g.Doubtful && kills == 0:
			kills++
			s.worker.metrics.replays.WithLabelValues(replayKilled).Inc()
		case (timed || g.Termination == referee.Time) && stalls < maxStallReplays && s.worker.stalls.stalledSince(s.stopwatch.started):
			stalls++
			s.worker.metrics.replays.WithLabelValues(replayStalled).Inc()
		default:
			g.TimeScale = int(math.Round(1000 * a.timeScale))
			return true
		}
	}
	return false
}

// playOnce starts both players, given by colour, and has the referee conduct game i of the pair.
func (s *slot) playOnce(a *assignment, i int, players [2]pooledPlayer, opening []board.Square) error {
	s.game = player.GameSetup{Start: s.start, Opening: opening, Cores: s.claim.Cores}
	ready := func(colour board.Colour) error {
		s.game.Colour, s.game.Seed = colour, s.pair.Key.Seed(s.pair.Rep, uint64(2*i)+uint64(colour))
		return players[colour].NewGame(a.ctx, &s.game)
	}
	if err := ready(board.Black); err != nil {
		return err
	}
	defer players[board.Black].EndGame()
	if err := ready(board.White); err != nil {
		return err
	}
	defer players[board.White].EndGame()
	terms := referee.Terms{Start: s.start, Adjudicate: a.Spec.Adjudicate}
	g, sides := &s.pair.Games[i], [2]referee.Player{players[0].Player, players[1].Player}
	if s.liveBoardAt > 0 && s.stopwatch.last-s.liveBoardAt < liveBoardEvery {
		return referee.Play(a.ctx, g, terms, opening, sides, &s.stopwatch)
	}
	s.liveBoardAt = elapsed()
	s.liveBoard.begin(a, wire.LiveGame{
		Assignment: a.ID, ID: s.pair.Key.GameID(s.pair.Rep, i), Engines: [2]int{players[0].engine, players[1].engine}, Start: s.start.String(), Opening: len(opening),
	})
	sides = [2]referee.Player{watchedPlayer{sides[0], s.liveBoard}, watchedPlayer{sides[1], s.liveBoard}}
	err := referee.Play(a.ctx, g, terms, opening, sides, &s.stopwatch)
	s.liveBoard.end(g, err == nil)
	return err
}
