package player

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// The wait before a busy engine is asked again doubles from firstBackoff to maxBackoff, give or take a quarter.
const firstBackoff, maxBackoff = 50 * time.Millisecond, 4 * time.Second

// Delay is a move that waits for a busy engine. As an error it means that the wait was given up, and with it the
// game, which neither side has lost.
type Delay struct {
	Engine *Engine
	// Why is the latest reason, without secrets. It is worded to follow the engine's name.
	Why string
	// Waited is the time since the move was first asked for, and Next the wait before it is asked for again.
	Waited, Next time.Duration
	// HasMoved is true if the engine has moved since one of its players last gave up.
	HasMoved bool

	game     GameSetup
	position board.Position
	moves    []board.Square
}

func (d *Delay) Error() string { return d.Why }

// Detach returns a function that asks another player of the engine for the delayed move, outside any game, to learn
// when the engine is back. The function may be called on any goroutine, after the game has been given up.
func (d *Delay) Detach() (ask func(context.Context, Player) error) {
	position, moves, next := d.position, slices.Clone(d.moves), d.Next
	game := GameSetup{Seed: d.game.Seed, Colour: d.game.Colour, Start: d.game.Start, Opening: moves}
	return func(ctx context.Context, p Player) error {
		if err := retry.Sleep(ctx, next); err != nil {
			return err
		} else if err := p.NewGame(ctx, &game); err != nil {
			return err
		}
		defer p.EndGame()
		_, err := p.Move(ctx, position, moves)
		return err
	}
}

// Waiter decides how long moves wait for busy engines. Its methods may be called from any goroutine.
type Waiter interface {
	// Wait lets d.Next pass, or reports false to give the game up.
	Wait(ctx context.Context, d *Delay) bool
	// Done is called when a move no longer waits, for whatever reason.
	Done(d *Delay)
}

// WaitWhile is a Waiter that waits whenever the function returns true.
type WaitWhile func(d *Delay) bool

// Wait implements Waiter.
func (f WaitWhile) Wait(ctx context.Context, d *Delay) bool {
	return f(d) && retry.Sleep(ctx, d.Next) == nil
}

// Done implements Waiter.
func (WaitWhile) Done(*Delay) {}

// retrying asks a player again for as long as it answers with a protocol.Retry. Neither those answers nor the waits
// are charged to a clock, since players charge only the answer that they return.
type retrying struct {
	Player
	engine *Engine
	waiter Waiter
	hide   func(string) string

	game GameSetup
	// notBefore keeps a Retry-After beyond a game that was given up, and why is its reason.
	notBefore time.Time
	why       string
}

// withRetries wraps a player whose protocol can ask for a retry.
func withRetries(p Player, e *Engine, options Options) Player {
	if !e.Speaks().Stateless {
		return p
	}
	r := &retrying{Player: p, engine: e, waiter: options.Waiter, hide: e.hider(options.Params)}
	if r.waiter == nil {
		r.waiter = WaitWhile(func(*Delay) bool { return true })
	}
	return r
}

func (r *retrying) NewGame(ctx context.Context, g *GameSetup) error {
	r.game = *g
	return r.Player.NewGame(ctx, g)
}

func (r *retrying) Move(ctx context.Context, p board.Position, moves []board.Square) (referee.Reply, error) {
	if !r.notBefore.IsZero() {
		return r.moveAfterWait(ctx, p, moves)
	}
	reply, err := r.Player.Move(ctx, p, moves)
	if r.isBusy(err) {
		return r.moveAfterWait(ctx, p, moves)
	}
	return reply, err
}

// isBusy takes note of how a move ended, and reports whether it must be asked for again.
func (r *retrying) isBusy(err error) bool {
	if err == nil {
		if !r.engine.hasMoved.Load() { // most moves only read it, as all slots share it
			r.engine.hasMoved.Store(true)
		}
		return false
	}
	busy, ok := errors.AsType[*protocol.Retry](err)
	if !ok {
		return false
	}
	r.notBefore, r.why = time.Now().Add(busy.After), r.hide(fmt.Sprintf("%.300s", busy.Why))
	if r.engine.IsService() {
		r.why = "at " + r.engine.ShownURL() + " " + r.why
	} else {
		r.why = askedToRetry + r.why
	}
	return true
}

// askedToRetry goes before the reason in an engine's own reply.
const askedToRetry = "asks to be tried again: "

func (r *retrying) moveAfterWait(ctx context.Context, p board.Position, moves []board.Square) (referee.Reply, error) {
	d := &Delay{Engine: r.engine, game: r.game, position: p, moves: moves}
	defer r.waiter.Done(d)
	waits := backoff.ExponentialBackOff{InitialInterval: firstBackoff, MaxInterval: maxBackoff, Multiplier: 2, RandomizationFactor: 0.25}
	for began := time.Now(); ; {
		d.Why, d.Waited, d.Next = r.why, time.Since(began), max(time.Until(r.notBefore), waits.NextBackOff())
		d.HasMoved = r.engine.hasMoved.Load()
		var waited bool
		r.game.Scheduler.await(func() { waited = r.waiter.Wait(ctx, d) })
		if ctx.Err() != nil {
			return referee.Reply{}, ctx.Err()
		} else if !waited {
			r.engine.hasMoved.Store(false)
			return referee.Reply{}, d
		}
		r.notBefore = time.Time{}
		if reply, err := r.Player.Move(ctx, p, moves); !r.isBusy(err) {
			return reply, err
		}
	}
}
