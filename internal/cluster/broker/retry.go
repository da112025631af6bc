package broker

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
)

// clusterTimeout is long enough for a NATS election followed by a standby's takeover.
const clusterTimeout = 3 * Timeout

// Retry calls request, which must be safe to repeat. A single server gets one try.
// A NATS cluster drops requests during an election, or routes them to a node that
// has just died, so it gets many short tries, each longer in case it is only slow.
func Retry(ctx context.Context, js jetstream.JetStream, request func(context.Context) error) error {
	if js.Conn().ConnectedClusterName() == "" {
		ctx, cancel := context.WithTimeout(ctx, Timeout)
		defer cancel()
		return request(ctx)
	}
	timeout := 400 * time.Millisecond
	// The request's own error is returned even if ctx ends between tries, since it says more.
	var err error
	_ = retry.Policy{If: isTemporary, Within: clusterTimeout}.Do(ctx, func() error {
		attempt, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		err = request(attempt)
		if attempt.Err() != nil {
			timeout += timeout / 4
		}
		return err
	})
	return err
}

// isTemporary reports whether an election or a reconnection may end the failure.
func isTemporary(err error) bool {
	const streamOffline, consumerOffline = 10118, 10119
	if api, ok := errors.AsType[*jetstream.APIError](err); ok {
		return api.Code == http.StatusServiceUnavailable && api.ErrorCode != jetstream.JSErrCodeJetStreamNotEnabledForAccount ||
			api.ErrorCode == streamOffline || api.ErrorCode == consumerOffline
	}
	return isUnanswered(err)
}

func isUnanswered(err error) bool {
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, nats.ErrTimeout) || errors.Is(err, jetstream.ErrNoStreamResponse) ||
		errors.Is(err, nats.ErrNoResponders) || errors.Is(err, nats.ErrReconnectBufExceeded)
}

// RetryValue is Retry for a request that returns a value.
func RetryValue[T any](ctx context.Context, js jetstream.JetStream, request func(context.Context) (T, error)) (value T, err error) {
	err = Retry(ctx, js, func(ctx context.Context) (err error) {
		value, err = request(ctx)
		return err
	})
	return value, err
}

// Confirm calls look, and on a cluster calls it again for a second while it finds something missing. A node that
// wakes from a freeze answers as the leader of its streams, with their old state, until it hears of its successor.
func Confirm(ctx context.Context, js jetstream.JetStream, look func() (missing bool)) {
	const tries, every = 4, 300 * time.Millisecond
	for try := 1; look() && try < tries && js.Conn().ConnectedClusterName() != "" && retry.Sleep(ctx, every) == nil; {
		try++
	}
}
