package broker

import (
	"context"
	"errors"
	"sync"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
)

// ErrDisconnected means that the connection is down, and being made again.
var ErrDisconnected = errors.New("not connected to NATS")

// disconnects signals each break of the connection. A request that is under way
// at a break gets no answer, and without the signal would wait for its timeout.
type disconnects struct {
	mu     sync.Mutex
	broken context.Context
	signal context.CancelCauseFunc
}

// next returns a context that ends when the connection next breaks.
func (d *disconnects) next() context.Context {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.broken == nil || d.broken.Err() != nil {
		d.broken, d.signal = context.WithCancelCause(context.Background())
	}
	return d.broken
}

func (d *disconnects) notify() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.signal != nil {
		d.signal(ErrDisconnected)
	}
}

// RetryOnReconnect runs work, which must be safe to repeat, and starts it again if the
// connection breaks meanwhile. It gives up if the connection stays down for Timeout.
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

// endingWith derives a context from ctx that also ends when other does, with other's cause.
func endingWith(ctx, other context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(other, func() { cancel(context.Cause(other)) })
	return ctx, func() { stop(); cancel(nil) }
}
