package journal

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// The costs of asking for one entry and of making a consumer, in bytes of entries.
const fetchCost, consumerCost = 4 << 10, 64 << 10

// scan visits a tournament's entries at positions from `from` to `to`. It must have had an entry at
// `to`. It fails with a *Damage at the first sign that an entry is missing.
func (l *Log) scan(ctx context.Context, id string, from, to uint64, visit func(Entry) error) error {
	var before uint64
	return l.scanUnchecked(ctx, id, from, to, func(e Entry) error {
		switch {
		case before > 0 && e.count.entries == 1:
			return e.damage("the log has entries from before a repair")
		case e.followsGap(max(before, from-1)):
			return l.explainLoss(ctx, e.id(), e.previous)
		}
		before = e.Position
		return visit(e)
	})
}

// scanUnchecked is scan without looking for gaps. The id "*" takes all tournaments.
func (l *Log) scanUnchecked(ctx context.Context, id string, from, to uint64, visit func(Entry) error) error {
	if from > to {
		return nil
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go l.stopIfGone(ctx, stop, id, to)
	var visitErr error
	step := func(e Entry) (more bool) {
		from, visitErr = e.Position+1, visit(e)
		return visitErr == nil && from <= to
	}
	// A consumer costs more than asking for a few small entries, and stays in the server's memory for a while.
	// Any failure here is met again below.
	work := 0
	_ = l.fetch(ctx, id, from, timeout, func(e Entry) bool {
		work += fetchCost + len(e.data)
		return step(e) && work < consumerCost
	})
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
		if err != nil && ctx.Err() != nil {
			return context.Cause(ctx)
		} else if errors.Is(err, jetstream.ErrMsgNotFound) {
			return l.explainLoss(ctx, id, to)
		} else if err != nil {
			return fmt.Errorf("reading the log: %w", err)
		}
	}
	return visitErr
}

// stopIfGone ends a scan whose last entry has gone, since a consumer would simply wait for it.
func (l *Log) stopIfGone(ctx context.Context, stop context.CancelCauseFunc, id string, last uint64) {
	for retry.Sleep(ctx, 250*time.Millisecond) == nil {
		if _, err := l.next(ctx, wire.LogPrefix+id, last); errors.Is(err, jetstream.ErrMsgNotFound) {
			stop(l.explainLoss(ctx, id, last))
		}
	}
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
		if err != nil || !step(readEntry(meta.Sequence.Stream, msg.Subject(), msg.Headers(), msg.Data(), meta.Timestamp)) {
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
