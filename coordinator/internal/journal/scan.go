package journal

import (
	"context"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// scan visits a tournament's entries at positions from `from` to `to`. The tournament must have an entry
// at `to`.
func (l *Log) scan(ctx context.Context, id string, from, to uint64, visit func(Entry) error) error {
	var visitErr error
	step := func(e Entry) (more bool) {
		from, visitErr = e.Position+1, visit(e)
		return visitErr == nil && from <= to
	}
	// A cluster may put a consumer on a node that has died, and makes none during
	// an election. The stream's leader can still be asked, one entry at a time.
	wait, clustered := 3*timeout, l.stream.CachedInfo().Config.Replicas > 1
	if clustered {
		wait = time.Second
	}
	for ; visitErr == nil && from <= to; wait = min(2*wait, 3*timeout) {
		err := l.consume(ctx, id, from, wait, step)
		if err != nil && clustered {
			err = l.fetch(ctx, id, from, wait, step)
		}
		if err != nil {
			return fmt.Errorf("reading the log: %w", err)
		}
	}
	return visitErr
}

// consume streams entries while step returns true, and fails if the next entry takes longer than wait.
func (l *Log) consume(ctx context.Context, id string, from uint64, wait time.Duration, step func(Entry) bool) error {
	opening, cancel := context.WithTimeout(ctx, min(wait, timeout))
	defer cancel()
	consumer, err := l.stream.OrderedConsumer(opening, jetstream.OrderedConsumerConfig{
		FilterSubjects: []string{wire.LogPrefix + id}, DeliverPolicy: jetstream.DeliverByStartSequencePolicy,
		OptStartSeq: from, InactiveThreshold: timeout, MaxResetAttempts: 5,
	})
	if err != nil {
		return err
	}
	messages, err := consumer.Messages(jetstream.PullMaxBytes(4 << 20))
	if err != nil {
		return err
	}
	defer messages.Stop()
	for {
		waiting, cancel := context.WithTimeout(ctx, wait)
		msg, err := messages.Next(jetstream.NextContext(waiting))
		cancel()
		var meta *jetstream.MsgMetadata
		if err == nil {
			meta, err = msg.Metadata()
		}
		if err != nil || !step(Entry{meta.Sequence.Stream, msg.Data(), msg.Subject(), writtenAt(msg.Headers(), meta.Timestamp)}) {
			return err
		}
	}
}

// fetch asks for entries one at a time while step returns true, for at most a period.
func (l *Log) fetch(ctx context.Context, id string, from uint64, period time.Duration, step func(Entry) bool) error {
	for deadline := time.Now().Add(period); time.Now().Before(deadline); {
		msg, err := l.next(ctx, wire.LogPrefix+id, from)
		if err != nil || !step(entryOf(msg)) {
			return err
		}
		from = msg.Sequence + 1
	}
	return nil
}
