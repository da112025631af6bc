// Package journal stores tournaments' events and games in a log, and replays the log to get their state.
// The log is the only lasting record: everything else that a coordinator knows follows from it.
package journal

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/filestore"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

const timeout = 10 * time.Second

// ErrWrite marks a failure to append. Reading may still work, as on a full disk, so only a successful
// append shows that the failure is over.
var ErrWrite = errors.New("cannot write to the log")

// Log is the JetStream stream of all tournaments' entries, with a subject for each tournament.
type Log struct {
	js        jetstream.JetStream
	stream    jetstream.Stream
	snapshots jetstream.ObjectStore // nil if there is no such bucket
	// fileDamage is what an embedded server found in its files when it started.
	fileDamage []filestore.Damage
	// upgraded is set once the store is known to have this release's format.
	upgraded atomic.Bool
	// marksWritten tells when to see whether the marks need a new snapshot.
	marksWritten atomic.Int64
	// hasRunStream is set once wire.RunStream is known to exist.
	hasRunStream atomic.Bool
	testLog      testLog
}

// append adds an entry, but only if the tournament's last entry is still at position `after`. The tournament
// has `before` entries so far.
func (l *Log) append(ctx context.Context, id string, after uint64, before count, data []byte, header nats.Header) (Entry, error) {
	if err := l.upgrade(ctx); err != nil {
		return Entry{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if header == nil {
		header = nats.Header{}
	}
	counted := before.with(data)
	header.Set(countHeader, counted.String())
	ack, err := l.js.PublishMsg(ctx, &nats.Msg{Subject: wire.LogPrefix + id, Data: data, Header: header}, jetstream.WithExpectLastSequencePerSubject(after))
	if err != nil {
		return Entry{}, fmt.Errorf("%w (if the disk is full, make room and restart NATS, or the command that embeds it): %w", ErrWrite, err)
	}
	return Entry{Position: ack.Sequence, data: data, count: counted}, nil
}

// next returns a subject's first message at or after a position.
func (l *Log) next(ctx context.Context, subject string, from uint64) (*jetstream.RawStreamMsg, error) {
	return broker.NextMessage(ctx, l.js, l.stream, subject, from)
}

// Last returns the last entry of the tournament with an id, or the zero Entry if it has none.
func (l *Log) Last(ctx context.Context, id string) (Entry, error) {
	msg, err := broker.RetryValue(ctx, l.js, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return l.stream.GetLastMsgForSubject(ctx, wire.LogPrefix+id)
	})
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return Entry{}, nil
	} else if err != nil {
		return Entry{}, fmt.Errorf("reading the log's tail: %w", err)
	}
	return entryOf(msg), nil
}

func entryOf(msg *jetstream.RawStreamMsg) Entry {
	previous, _ := strconv.ParseUint(msg.Header.Get(jetstream.ExpectedLastSubjSeqHeader), 10, 64) // every release has written it
	return Entry{
		Position: msg.Sequence, data: msg.Data, count: parseCount(msg.Header.Get(countHeader)),
		subject: msg.Subject, Written: writtenAt(msg.Header, msg.Time), previous: previous, copied: msg.Header.Get(timeHeader) != "",
	}
}
