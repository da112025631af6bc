package worker

import (
	"context"
	"errors"
	"math"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// maxStallReplays limits how often a game is played again after a stall, since a machine that stalls all the time
// must still finish its games.
const maxStallReplays = 3

// gameRunner plays one game after another. A slot has one for each game that it keeps going at once.
type gameRunner struct {
	slot *slot
	// number is the runner's place in its slot. Only the first shows its games on the dashboard.
	number    int
	stopwatch stopwatch
	// setup is a field so that a game allocates nothing.
	setup player.GameSetup
	// alone is true while the game has taken every slot, after a lack of memory.
	alone bool
}

// playGame plays game i of the pair, and reports whether it has an outcome. It plays the game again if an outside
// kill, a stall of the worker or a shortage on its machine may have decided it.
func (r *gameRunner) playGame(ctx context.Context, a *assignment, pair *pairInPlay, i int, sides [2]pooledPlayer) bool {
	w, g := r.slot.worker, &pair.Games[i]
	timed := a.engines[sides[0].engine].Limit.Timed() || a.engines[sides[1].engine].Limit.Timed()
	r.alone = false
	for kills, stalls, shortages := 0, 0, 0; ctx.Err() == nil; {
		err := r.playOnce(ctx, a, pair, i, sides)
		for colour, side := range sides {
			if a.engines[side.engine].KeepLog {
				g.SetLog(board.Colour(colour), side.TakeLog(r.number))
			}
		}
		if err == nil && a.Spec.Screen != nil {
			err = r.screenGame(ctx, a, pair, i, sides)
		}
		if err != nil {
			if failure, ok := errors.AsType[*player.StartError](err); ok {
				a.cannotStart(failure)
			} else if failure, ok := errors.AsType[*player.MachineError](err); ok {
				shortages++
				again := a.recoverMachine(failure, shortages, r.players(sides))
				if again && r.aloneIfOutOfMemory(ctx, failure) {
					continue
				}
			}
			return false
		}
		switch _, late := g.Timeout(); {
		case g.Doubtful && kills == 0:
			kills++
			w.metrics.replays.WithLabelValues(replayKilled).Inc()
		case (timed || late) && stalls < maxStallReplays && w.stalls.stalledSince(r.stopwatch.started):
			stalls++
			w.metrics.replays.WithLabelValues(replayStalled).Inc()
		default:
			g.TimeScale = int(math.Round(1000 * a.timeScale))
			return true
		}
	}
	return false
}

func (r *gameRunner) players(sides [2]pooledPlayer) [2]player.Player {
	return [2]player.Player{sides[0].Player(r.number), sides[1].Player(r.number)}
}

// setupOf returns what the player of a colour needs before game i of the pair.
func (r *gameRunner) setupOf(pair *pairInPlay, i int, colour board.Colour) player.GameSetup {
	return player.GameSetup{
		Seed: pair.Key.Seed(pair.Rep, uint64(2*i)+uint64(colour)), Colour: colour, Start: pair.start, Opening: pair.opening,
		Symmetry: opening.SymmetryOf(pair.Rep, colour), Record: &pair.Games[i], Cores: r.slot.claim.Cores, Scheduler: r.slot.scheduler, Alone: r.alone,
	}
}

// playOnce starts both players, given by colour, and has the referee conduct game i of the pair.
func (r *gameRunner) playOnce(ctx context.Context, a *assignment, pair *pairInPlay, i int, sides [2]pooledPlayer) error {
	s, players := r.slot, r.players(sides)
	ready := func(colour board.Colour) error {
		r.setup = r.setupOf(pair, i, colour)
		return players[colour].NewGame(ctx, &r.setup)
	}
	if err := ready(board.Black); err != nil {
		return err
	}
	defer players[board.Black].EndGame()
	if err := ready(board.White); err != nil {
		return err
	}
	defer players[board.White].EndGame()
	terms := referee.Terms{Rules: a.Spec.Rules, Start: pair.start, Adjudicate: a.Spec.Adjudicate}
	g, movers := &pair.Games[i], [2]referee.Player{players[0], players[1]}
	if r.number > 0 || s.liveBoardAt > 0 && r.stopwatch.last-s.liveBoardAt < liveBoardEvery {
		return referee.Play(ctx, g, terms, pair.opening, movers, &r.stopwatch)
	}
	s.liveBoardAt = elapsed()
	s.liveBoard.begin(a, wire.LiveGame{
		Assignment: a.ID, ID: pair.Key.GameID(pair.Rep, i), Engines: [2]int{sides[0].engine, sides[1].engine}, Start: pair.start.String(), Opening: len(pair.opening),
	})
	movers = [2]referee.Player{watchedPlayer{movers[0], s.liveBoard}, watchedPlayer{movers[1], s.liveBoard}}
	err := referee.Play(ctx, g, terms, pair.opening, movers, &r.stopwatch)
	s.liveBoard.end(g, err == nil)
	return err
}
