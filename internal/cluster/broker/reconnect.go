package broker

import (
	"context"
	"errors"
	"sync"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
)

// ErrDisconnected means that the connection is down, and being made again.
var ErrDisconnected = errors.New("not connected to NATS")

// disconnects tells when the connection breaks. A request that was under way then
// gets no answer, and would otherwise be waited for until it timed out.
type disconnects struct {
	mu     sync.Mutex
	broken context.Context
	signal context.CancelCauseFunc
}

// next gives a context that ends at the next break.
func (l *disconnects) next() context.Context {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.broken == nil || l.broken.Err() != nil {
		l.broken, l.signal = context.WithCancelCause(context.Background())
	}
	return l.broken
}

func (l *disconnects) notify() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.signal != nil {
		l.signal(ErrDisconnected)
	}
}

// RetryOnReconnect runs work, which must be safe to repeat, and starts it again if the
// connection breaks meanwhile. It gives up when that stays down for Patience.
func (c *Conn) RetryOnReconnect(ctx context.Context, work func(context.Context) error) error {
	var interrupted bool
	return retry.Policy{If: func(error) bool { return interrupted }}.Do(ctx, func() error {
		interrupted = false
		broken := c.disconnects.next()
		if err := c.awaitConnection(ctx); err != nil {
			return err
		}
		attempt, cancel := endingWith(ctx, broken)
		defer cancel()
		err := work(attempt)
		interrupted = ctx.Err() == nil && (broken.Err() != nil || !c.NATS.IsConnected())
		return err
	})
}

func (c *Conn) awaitConnection(ctx context.Context) error {
	return retry.Policy{Within: Timeout}.Do(ctx, func() error {
		if !c.NATS.IsConnected() {
			return ErrDisconnected
		}
		return nil
	})
}

// endingWith derives a context from ctx that also ends with other, for its cause.
func endingWith(ctx, other context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(other, func() { cancel(context.Cause(other)) })
	return ctx, func() { stop(); cancel(nil) }
}
