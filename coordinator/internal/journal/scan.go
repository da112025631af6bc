package journal

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// scan visits a tournament's entries at positions from `from` to `to`. It must have had an entry at
// `to`. It fails with a *Damage at the first sign that an entry is missing.
func (l *Log) scan(ctx context.Context, id string, from, to uint64, visit func(Entry) error) error {
	var before uint64
	return l.scanUnchecked(ctx, id, from, to, func(e Entry) error {
		switch {
		case before > 0 && e.count.entries == 1:
			return e.damage(faultBeforeRepair)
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
	var err, visitErr error
	step := func(e Entry) (more bool) {
		from, visitErr = e.Position+1, visit(e)
		return visitErr == nil && from <= to
	}
	broker.Confirm(ctx, l.js, func() bool {
		err = broker.Read(ctx, l.js, l.stream, wire.LogPrefix+id, from, func(msg *jetstream.RawStreamMsg) bool {
			// A cluster may serve a read from any copy. What that skips is asked of the log's leader, so that
			// damage always means the leader's copy.
			e := entryOf(msg)
			for l.replicated() && (e.previous >= from || id == "*" && e.Position > from) {
				skipped, err := l.next(ctx, wire.LogPrefix+id, from)
				if errors.Is(err, jetstream.ErrMsgNotFound) || err == nil && skipped.Sequence >= e.Position {
					break
				} else if err != nil {
					visitErr = fmt.Errorf("reading the log: %w", err)
					return false
				} else if !step(entryOf(skipped)) {
					return false
				}
			}
			return step(e)
		})
		return errors.Is(err, jetstream.ErrMsgNotFound)
	})
	switch {
	case err == nil:
		return visitErr
	case ctx.Err() != nil:
		return err
	case errors.Is(err, jetstream.ErrMsgNotFound):
		return l.explainLoss(ctx, id, to)
	}
	return fmt.Errorf("reading the log: %w", err)
}
