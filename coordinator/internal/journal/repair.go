package journal

import (
	"context"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// Removed reports whether a repair deletes the tournament, because nothing is left that a config could use.
func (a *Audit) Removed() bool {
	if a.OfContest() {
		return a.empty || a.Name == unnamedPrefix+a.id
	}
	return a.id != clubID && a.History == nil && (a.Games == 0 || a.Name == unnamedPrefix+a.id)
}

// Repair makes a damaged log whole. It appends a copy of what can be kept, as a new chain, and then deletes the
// old entries. If it is interrupted, the log stays damaged and can be repaired again. Nobody else may be writing.
func (l *Log) Repair(ctx context.Context, a Audit) error {
	if a.Removed() {
		return l.Erase(ctx, a.id)
	}
	tail, err := l.Last(ctx, a.id)
	if err != nil {
		return err
	}
	if err := l.writeMark(ctx, a.id, endMark{Name: a.Name, Repairing: &a.span}); err != nil {
		return err
	}
	var s sifter
	var last uint64 // of the copy
	old, counted := tail.Position, count{}
	err = l.scanUnchecked(ctx, a.id, a.span.First, a.span.Last, func(e Entry) error {
		kept, err := s.sift(e)
		for _, data := range kept {
			if data[1] == kindPairs && e.Position < a.voidedBefore {
				continue
			}
			tail, err = l.append(ctx, a.id, tail.Position, counted, data, nats.Header{timeHeader: {e.Written.UTC().Format(time.RFC3339Nano)}})
			if err != nil {
				break
			}
			last, counted = tail.Position, tail.count
		}
		return err
	})
	if err != nil {
		return err
	}
	// From here on, a second repair must start from the copy.
	if err := l.writeMark(ctx, a.id, endMark{Name: a.Name, Repairing: &span{old + 1, last}}); err != nil {
		return err
	}
	if old > 0 {
		if err := l.stream.Purge(ctx, jetstream.WithPurgeSubject(wire.LogPrefix+a.id), jetstream.WithPurgeSequence(old+1)); err != nil {
			return fmt.Errorf("deleting from the log: %w", err)
		}
	}
	if l.snapshots != nil {
		_ = l.snapshots.Delete(ctx, a.id) // the tournament may have no snapshot
	}
	return l.writeMark(ctx, a.id, endMark{Name: a.Name, Last: last})
}
