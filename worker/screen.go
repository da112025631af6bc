package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/game/screen"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// Engines are asked about their own turns again in the first repeatFirst pairs, and then in one of every repeatEvery.
const repeatFirst, repeatEvery = 3, 32

// screenGame asks each engine about its opponent's turns in game i of the pair, which has ended. The sides are by colour.
func (r *gameRunner) screenGame(ctx context.Context, a *assignment, pair *pairInPlay, i int, sides [2]pooledPlayer) error {
	g := &pair.Games[i]
	s := &referee.Screening{Start: pair.start}
	g.Screening = s
	if r.slot.scheduler == nil { // an engine that ponders must not slow the one that is asked
		sides[0].Pause()
		sides[1].Pause()
	}
	for _, colour := range [...]board.Colour{board.Black, board.White} {
		// With the mover's seed, two engines that draw the same random numbers differ only where the change makes them.
		q := questioning{runner: r, pair: pair, game: g, side: sides[1-colour], playsAs: 1 - colour, setup: r.setupOf(pair, i, colour)}
		fault, err := q.run(ctx, a, func(ply int, move board.Square) {
			if move != g.Squares[ply] {
				s.Differences = append(s.Differences, referee.Difference{Ply: ply, Move: move})
			}
		})
		if err != nil {
			return err
		}
		s.Faults[colour] = fault
	}
	slices.SortFunc(s.Differences, func(a, b referee.Difference) int { return a.Ply - b.Ply })
	// Two engines that agree on every move cannot be playing at random.
	if len(s.Differences) == 0 || pair.Rep >= repeatFirst && pair.Rep%repeatEvery != 0 {
		return nil
	}
	return r.askMoversAgain(ctx, a, pair, i, sides)
}

// askMoversAgain finds engines that play at random, by asking each about its own turns with another seed.
func (r *gameRunner) askMoversAgain(ctx context.Context, a *assignment, pair *pairInPlay, i int, sides [2]pooledPlayer) error {
	g := &pair.Games[i]
	for _, colour := range [...]board.Colour{board.Black, board.White} {
		if a.engines[sides[colour].engine].Deterministic() {
			continue
		}
		q := questioning{runner: r, pair: pair, game: g, side: sides[colour], playsAs: colour, setup: r.setupOf(pair, i, colour)}
		q.setup.Seed = spec.Mix(q.setup.Seed)
		repeats := &g.Screening.Repeats[colour]
		// A fault is not kept: few pairs are asked twice, and all must be scored alike.
		_, err := q.run(ctx, a, func(ply int, move board.Square) {
			if repeats.Asked++; move != g.Squares[ply] {
				repeats.Changed++
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// questioning takes an engine through one colour's turns of a game that has ended, as if it were playing them.
type questioning struct {
	runner *gameRunner
	pair   *pairInPlay
	game   *referee.Game
	// side is the engine to ask, and playsAs the colour that it had in the game.
	side    pooledPlayer
	playsAs board.Colour
	// setup has the colour whose turns are asked about.
	setup player.GameSetup
}

// run calls answered with the engine's move at each turn that a screen compares. It stops at the engine's first fault.
//
// An engine that may keep state is asked at the other turns too, so that its tables fill as they would in play.
func (q *questioning) run(ctx context.Context, a *assignment, answered func(ply int, move board.Square)) (referee.AskFault, error) {
	g, e := q.game, a.engines[q.side.engine]
	asked, begun := q.side.OutOfTurn(q.runner.number), false
	end := func() {
		if begun {
			asked.EndGame()
			begun = false
		}
	}
	defer func() {
		if end(); q.setup.Scheduler == nil { // otherwise other games may be using its process
			asked.Pause()
		}
	}()
	q.setup.Record = nil
	for ply, p := range g.Turns(q.pair.start, q.pair.OpeningPlies) {
		if p.Turn != q.setup.Colour || e.Deterministic() && !screen.Asks(p) {
			continue
		}
		if !begun {
			began := elapsed()
			if err := asked.NewGame(ctx, &q.setup); err != nil {
				return referee.AskFault{}, err
			}
			begun, g.Screening.Asking = true, g.Screening.Asking+elapsed()-began
		}
		move, err := q.ask(ctx, asked, p, ply)
		if fault, ok := errors.AsType[*referee.Fault](err); ok {
			g.Doubtful = g.Doubtful || fault.Doubtful
			return referee.AskFault{Ply: ply, Termination: fault.Termination, Cause: fault.ShortCause(), Watchdog: fault.Watchdog}, nil
		} else if err != nil || ply == g.Plies {
			return referee.AskFault{}, err
		}
		if screen.Asks(p) {
			answered(ply, move)
		}
		if move != g.Squares[ply] && e.PlaysOwnMoves() {
			// The engine's board has left the game's, so it takes the game over afresh, as it would after an opening.
			end()
			q.setup.Opening = g.Squares[:ply+1]
		}
	}
	return referee.AskFault{}, nil
}

// ask returns the engine's legal move at one turn, and counts its time and tokens.
func (q *questioning) ask(ctx context.Context, asked player.Player, p board.Position, ply int) (board.Square, error) {
	g, began := q.game, elapsed()
	reply, err := asked.Move(ctx, p, g.Squares[:ply])
	if reply.Took == 0 {
		reply.Took = elapsed() - began
	}
	if g.Screening.Asking += reply.Took; reply.Usage != nil {
		g.Usage[q.playsAs].Add(*reply.Usage)
	}
	if _, legal := p.Play(reply.Move); err == nil && !legal {
		err = &referee.Fault{Termination: referee.IllegalMove, Cause: fmt.Sprintf("played %v, which is illegal", reply.Move)}
	}
	return reply.Move, err
}
