// Package suite asks an engine for its move in each position of a file, and finds what those moves lose.
package suite

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// Runner puts positions to one engine.
type Runner struct {
	Engine *spec.Engine
	Player player.Player
	Seed   uint64
	// Solve is the most empty squares at which a move that the file does not score is solved.
	Solve int
}

// Reasons to skip a position. They are worded to follow "skipped: ".
var (
	errNoMoves = errors.New("the engine cannot be set up, and the line has no moves from the usual start")
	errStrayed = errors.New("the engine must play its own way to the position, and chose other moves")
)

// NeedsSetUp reports whether the file has no moves that lead to the position from the usual start.
func NeedsSetUp(position *record.Game) bool { return routeTo(position).Start != board.Othello.Start() }

// CanTake reports whether the engine's protocol has a way to give it the position.
func CanTake(e *spec.Engine, position *record.Game) bool {
	return e.Builtin != "" || e.Speaks().Takes.Position || !NeedsSetUp(position)
}

// routeTo returns the game that the engine is told of. That has the file's moves wherever it can, since an engine may
// depend on them, as for its book.
func routeTo(position *record.Game) record.Origin {
	if o := position.Origin; o != nil && referee.CentreFilled(o.Start) {
		return *o
	}
	return record.Origin{Start: referee.ToMove(position.Start)}
}

// Try asks for a move in a position whose game is not over, and scores it. An engine is never asked to pass, so where
// the side to move must, it plays the other side. An error means that the suite cannot go on.
func (r *Runner) Try(ctx context.Context, position *record.Game) (Result, error) {
	p := referee.ToMove(position.Start)
	result := Result{Line: position.Place, Empties: p.Empties(), AfterPass: p != position.Start, Remark: position.Remark}
	reply, err := r.ask(ctx, position)
	r.Player.Pause() // it must not think while the judge does
	result.Seconds = float64(reply.Took.Microseconds()) / 1e6
	played := reply.Move
	fault, forfeited := errors.AsType[*referee.Fault](err)
	switch {
	case ctx.Err() != nil:
		return result, context.Cause(ctx)
	case errors.Is(err, errNoMoves), errors.Is(err, errStrayed):
		result.Skipped, result.Seconds = err.Error(), 0
		return result, nil
	case forfeited:
		played, result.Forfeit = noMove, fmt.Sprintf("%v: %s", fault.Termination, fault.Cause)
	case err != nil:
		return result, err
	default:
		result.Move = played.String()
	}
	return result, result.score(ctx, position, played, r.Solve)
}

func (r *Runner) ask(ctx context.Context, position *record.Game) (reply referee.Reply, err error) {
	if !CanTake(r.Engine, position) {
		return reply, errNoMoves
	}
	p, route := referee.ToMove(position.Start), routeTo(position)
	// The seed comes from the position, so that adding lines to a file changes no other answer.
	setup := player.GameSetup{Seed: spec.Mix(r.Seed ^ spec.Mix(p.Mover^spec.Mix(p.Other))), Colour: p.Turn, Start: route.Start}
	if !r.Engine.FirstPositionOnly() {
		setup.Opening = route.Moves
		return r.inNewGame(ctx, &setup, func() (referee.Reply, error) { return r.move(ctx, p, route.Moves) })
	}
	// Tournaments turn the board for such an engine, and the file does not say which way.
	for setup.Symmetry = range opening.Symmetry(opening.Symmetries) {
		reply, err = r.inNewGame(ctx, &setup, func() (referee.Reply, error) { return r.playUpTo(ctx, p, route) })
		if !errors.Is(err, errStrayed) {
			break
		}
	}
	return reply, err
}

func (r *Runner) inNewGame(ctx context.Context, setup *player.GameSetup, play func() (referee.Reply, error)) (referee.Reply, error) {
	if err := r.Player.NewGame(ctx, setup); err != nil {
		return referee.Reply{}, err
	}
	defer r.Player.EndGame()
	return play()
}

// playUpTo asks for a move in target, of an engine that is told only its opponent's moves. It gets there only if it
// chooses the route's moves itself.
func (r *Runner) playUpTo(ctx context.Context, target board.Position, route record.Origin) (referee.Reply, error) {
	p := route.Start
	for ply, move := range route.Moves {
		if p = referee.ToMove(p); p.Turn == target.Turn {
			reply, err := r.move(ctx, p, route.Moves[:ply])
			if err != nil {
				return reply, err
			} else if reply.Move != move {
				return reply, errStrayed
			}
		}
		p, _ = p.Play(move)
	}
	return r.move(ctx, target, route.Moves)
}

// move gets a legal move and its time, or an error.
func (r *Runner) move(ctx context.Context, p board.Position, moves []board.Square) (referee.Reply, error) {
	began := time.Now()
	reply, err := r.Player.Move(ctx, p, moves)
	if reply.Took == 0 {
		reply.Took = time.Since(began)
	}
	if _, legal := p.Play(reply.Move); err == nil && !legal {
		err = &referee.Fault{Termination: referee.IllegalMove, Cause: fmt.Sprintf("played %v, which is illegal", reply.Move)}
	}
	return reply, err
}
