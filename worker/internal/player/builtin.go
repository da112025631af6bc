package player

import (
	"context"
	"time"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
)

// instant is a built-in that takes no limit. It does not search, and so needs
// no watchdog.
type instant struct{ player engine.Player }

func (b instant) NewGame(_ context.Context, seed uint64) error {
	b.player.NewGame(seed)
	return nil
}

func (b instant) Move(ctx context.Context, p board.Position, _ []board.Square) (board.Square, error) {
	return b.player.Move(ctx, p), nil
}

func (instant) Close() {}

// searching is a built-in under a watchdog. One context and timer serve a
// whole game: new ones for each move would slow fast games by a few percent.
type searching struct {
	player engine.Player
	limit  time.Duration

	game     context.Context
	stop     context.CancelFunc
	watchdog *time.Timer
}

func (b *searching) NewGame(ctx context.Context, seed uint64) error {
	b.Close()
	b.player.NewGame(seed)
	b.game, b.stop = context.WithCancel(ctx)
	b.watchdog = time.AfterFunc(time.Hour, b.stop)
	b.watchdog.Stop()
	return nil
}

func (b *searching) Move(ctx context.Context, p board.Position, _ []board.Square) (board.Square, error) {
	b.watchdog.Reset(b.limit)
	move := b.player.Move(b.game, p)
	switch inTime := b.watchdog.Stop(); {
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case !inTime:
		return 0, expired(b.limit)
	}
	return move, nil
}

func (b *searching) Close() {
	if b.stop != nil {
		b.stop()
	}
}
