package player

import (
	"context"
	"math"
	"time"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// instant plays a built-in that takes no limit. It does not search, and so needs
// no watchdog.
type instant struct{ player engine.Player }

func (b instant) NewGame(_ context.Context, g *GameSetup) error {
	b.player.NewGame(g.Seed)
	return nil
}

func (b instant) Move(ctx context.Context, p board.Position, _ []board.Square) (referee.Reply, error) {
	return referee.Reply{Move: b.player.Move(ctx, p)}, nil
}

func (instant) EndGame() {}

func (instant) Pause() {}

func (instant) Close() {}

// searching plays a built-in under a watchdog. One context and timer serve a
// whole game: new ones for each move would slow fast games by a few percent.
//
// A built-in never loses for overrunning its limit. It stops itself in time, so
// an overrun could only be a delay of the worker's.
type searching struct {
	player   engine.Player
	limit    spec.Limit
	watchdog watchdog
	share    func(p board.Position, left, increment time.Duration) time.Duration
	verdict  func() (discs float64, depth int)

	clock referee.Clock
	game  context.Context
	stop  context.CancelFunc
	timer *time.Timer
}

// evaluator is a built-in that divides up its own clock, and reports an eval and a depth.
type evaluator interface {
	Share(p board.Position, left, increment time.Duration) time.Duration
	Verdict() (discs float64, depth int)
}

func newSearching(p engine.Player, limit spec.Limit, w watchdog) *searching {
	b := &searching{player: p, limit: limit, watchdog: w, share: engine.Share, verdict: func() (float64, int) { return 0, 0 }}
	if t, ok := p.(evaluator); ok {
		b.share, b.verdict = t.Share, t.Verdict
	}
	return b
}

func (b *searching) NewGame(ctx context.Context, g *GameSetup) error {
	b.player.NewGame(g.Seed)
	b.clock = referee.NewClock(b.limit)
	b.game, b.stop = context.WithCancel(ctx)
	b.timer = time.AfterFunc(time.Hour, b.stop)
	b.timer.Stop()
	return nil
}

func (b *searching) Move(ctx context.Context, p board.Position, _ []board.Square) (reply referee.Reply, err error) {
	b.timer.Reset(b.watchdog.limit)
	if b.limit.Clock > 0 {
		began := time.Now()
		share, cancel := context.WithTimeout(b.game, b.share(p, b.clock.Left(), b.limit.Increment))
		reply.Move = b.player.Move(share, p)
		cancel()
		b.clock.Charge(time.Since(began))
	} else {
		reply.Move = b.player.Move(b.game, p)
	}
	if discs, depth := b.verdict(); depth > 0 {
		reply.Evaluation = referee.Evaluation{Eval: int16(math.Round(100 * discs)), Evaluated: true, Depth: uint8(depth)}
	}
	switch inTime := b.timer.Stop(); {
	case ctx.Err() != nil:
		return reply, ctx.Err()
	case !inTime:
		return reply, b.watchdog.expired()
	}
	return reply, nil
}

func (b *searching) EndGame() { b.stop() }

func (*searching) Pause() {}

func (*searching) Close() {}
