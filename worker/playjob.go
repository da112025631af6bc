package worker

import (
	"context"
	"fmt"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// jobInPlay hands a job's games to a slot's game runners, span by span, and collects the pairs that they complete.
type jobInPlay struct {
	slot       *slot
	assignment *assignment
	// playing ends with the worker. ctx also ends with abandon, once the coordinator no longer wants the job.
	playing, ctx context.Context
	abandon      context.CancelFunc
	encode       func([]byte, *referee.Pair) []byte
	// encoded has the completed pairs.
	encoded []byte
	// stopped means that no further pair is to be begun.
	stopped bool

	// span has the repetitions that have not begun, and sides has its engines.
	span  wire.Span
	sides [2]pooledPlayer
	// half is the pair whose second game has not begun, if there is one.
	half *pairInPlay
	// completed counts the span's pairs.
	completed int64
}

// pairInPlay is a pair with what its games start from.
type pairInPlay struct {
	referee.Pair
	start   board.Position
	opening []board.Square
	ended   int // how many of its games
}

// playJob plays a job, and returns the encoded pairs that it completed. It stops early if the run ends, the worker
// stops or drains, an engine cannot start, or the job takes too long or its result grows too large.
func (s *slot) playJob(playing context.Context, a *assignment, job wire.Job) []byte {
	defer s.worker.metrics.collect(s)
	s.jobBegan = elapsed()
	j := &jobInPlay{slot: s, assignment: a, playing: playing, encode: paircodec.AppendUntagged}
	defer j.register(job.ID)()
	if job.Tagged {
		j.encode = paircodec.Append
	}
	for i := 0; !j.stopped && a.ctx.Err() == nil && i < len(job.Spans); i++ {
		j.playSpan(job.Spans[i])
	}
	return j.encoded
}

// register lets updateAssignments abandon the job. A job outlasts its assignment if the next one has inherited it.
func (j *jobInPlay) register(id uint64) (end func()) {
	w := j.slot.worker
	w.mu.Lock()
	defer w.mu.Unlock()
	j.ctx, j.abandon = context.WithCancel(j.playing)
	w.jobsInPlay[id] = j
	return func() {
		j.abandon()
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.jobsInPlay, id)
	}
}

func (j *jobInPlay) playSpan(span wire.Span) {
	s, a := j.slot, j.assignment
	first, second := a.engines[span.Engines[0]], a.engines[span.Engines[1]]
	// Only one engine thinks at a time, so the two share their slots.
	if a.busy.turnsAway(span) || !s.acquire(j.ctx, max(first.Slots(), second.Slots())) {
		j.stopped = true
		return
	}
	j.span, j.sides, j.completed = span, s.worker.pool.take(s, a, span), 0
	defer s.worker.pool.put(j.sides[:]...)
	atOnce := int(min(int64(a.gamesAtOnce(first, second)), 2*(span.To-span.From)))
	for len(s.runners) < atOnce {
		s.runners = append(s.runners, &gameRunner{slot: s, number: len(s.runners)})
	}
	if atOnce == 1 {
		j.playGames(j.ctx, s.runners[0])
	} else {
		j.playAtOnce(atOnce)
	}
	s.worker.played.Add(2 * j.completed)
}

// gamesAtOnce is how many games of two engines a slot keeps going. A config that is not trusted cannot use concurrency
// to have more copies of an engine started than the slot's share of the pool.
func (a *assignment) gamesAtOnce(first, second *player.Engine) int {
	options := &a.worker.options
	asked, most := max(first.GamesAtOnce(), second.GamesAtOnce()), max(1, options.Pool/options.Slots)
	if asked <= most || options.Trust || !first.HeavyPerGame() && !second.HeavyPerGame() {
		return asked
	}
	a.warn(fmt.Sprintf("worker %s has no --trust, and so plays at most %d games at once against an engine that is started for each; raise its --pool", options.Name, most))
	return most
}

// playAtOnce gives up all the games once one has no outcome, as the others would meet the same obstacle one by one.
func (j *jobInPlay) playAtOnce(games int) {
	s := j.slot
	ctx, giveUp := context.WithCancel(j.ctx)
	defer giveUp()
	s.scheduler = new(player.Scheduler)
	s.scheduler.Run(games, func(i int) {
		if !j.playGames(ctx, s.runners[i]) {
			giveUp()
		}
	})
	s.scheduler = nil
}

// playGames plays the span's games until none is left to begin, and reports whether each had an outcome.
func (j *jobInPlay) playGames(ctx context.Context, r *gameRunner) bool {
	for pair, i := j.nextGame(); pair != nil; pair, i = j.nextGame() {
		if i == 1 && !j.checkBetweenGames(ctx) || !r.playGame(ctx, j.assignment, pair, i, [2]pooledPlayer{j.sides[i], j.sides[1-i]}) {
			j.stopped, j.half = true, nil
			return false
		}
		if pair.ended++; pair.ended == len(pair.Games) {
			if j.assignment.Spec.Screen != nil && j.assignment.screenJudge.judgePair(ctx, &pair.Pair) != nil {
				j.stopped, j.half = true, nil
				return false
			}
			j.complete(pair)
			j.stopped = j.stopped || len(j.encoded) > wire.MaxResult || j.overran(r) || j.slot.worker.draining() || j.assignment.ctx.Err() != nil
		}
	}
	return true
}

// nextGame returns a pair and the number of its game to play, or nil.
func (j *jobInPlay) nextGame() (pair *pairInPlay, i int) {
	if pair, j.half = j.half, nil; pair != nil {
		return pair, 1
	} else if j.stopped || j.span.From >= j.span.To {
		return nil, 0
	}
	if spare := &j.slot.sparePairs; len(*spare) > 0 {
		pair, *spare = (*spare)[len(*spare)-1], (*spare)[:len(*spare)-1]
	} else {
		pair = new(pairInPlay)
	}
	pair.start, pair.opening = j.assignment.opening(pair.opening[:0], &j.span, j.span.From)
	pair.Key, pair.Rep, pair.OpeningPlies, pair.ended = j.span.Key, j.span.From, len(pair.opening), 0
	j.span.From++
	j.half = pair
	return pair, 0
}

func (j *jobInPlay) complete(pair *pairInPlay) {
	if j.completed == 0 {
		for _, engine := range j.span.Engines {
			j.assignment.starts.noteStart(j.assignment.identities[engine])
		}
	}
	// Many games at once can bring more than a result may hold. The pairs that are left out are played again.
	if with := j.encode(j.encoded, &pair.Pair); len(with) <= 2*wire.MaxResult {
		j.encoded = with
		j.completed++
		j.slot.games.Observe(&pair.Pair)
	}
	j.slot.sparePairs = append(j.slot.sparePairs, pair)
}

// overran reports whether the job has taken too long. Where it can, it uses the stopwatch's last reading of the clock.
func (j *jobInPlay) overran(r *gameRunner) bool {
	if t := j.assignment.Spec; t.Adjudicate > 0 || t.Screen != nil {
		return elapsed()-j.slot.jobBegan > wire.JobOverrun // solving or screening the game came after the stopwatch's last reading
	}
	return r.stopwatch.last-j.slot.jobBegan > wire.JobOverrun
}
