package journal

import (
	"context"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// scan visits a tournament's entries from one position to another, where it
// must have an entry.
func (l *Log) scan(ctx context.Context, id string, from, to uint64, visit func(Entry) error) error {
	var refusal error
	step := func(e Entry) (more bool) {
		from, refusal = e.Position+1, visit(e)
		return refusal == nil && from <= to
	}
	// A cluster may put a consumer on a node that has died, and makes none during
	// an election. The stream's leader can still be asked, one entry at a time.
	patience, clustered := 3*timeout, l.stream.CachedInfo().Config.Replicas > 1
	if clustered {
		patience = time.Second
	}
	for ; refusal == nil && from <= to; patience = min(2*patience, 3*timeout) {
		err := l.consume(ctx, id, from, patience, step)
		if err != nil && clustered {
			err = l.fetch(ctx, id, from, patience, step)
		}
		if err != nil {
			return fmt.Errorf("reading the log: %w", err)
		}
	}
	return refusal
}

// consume streams entries while step wants more, and fails if one is too long in coming.
func (l *Log) consume(ctx context.Context, id string, from uint64, patience time.Duration, step func(Entry) bool) error {
	opening, cancel := context.WithTimeout(ctx, min(patience, timeout))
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
		wait, cancel := context.WithTimeout(ctx, patience)
		msg, err := messages.Next(jetstream.NextContext(wait))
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

// fetch asks for single entries while step wants more, for a while.
func (l *Log) fetch(ctx context.Context, id string, from uint64, while time.Duration, step func(Entry) bool) error {
	for deadline := time.Now().Add(while); time.Now().Before(deadline); {
		msg, err := l.next(ctx, wire.LogPrefix+id, from)
		if err != nil || !step(entryOf(msg)) {
			return err
		}
		from = msg.Sequence + 1
	}
	return nil
}
