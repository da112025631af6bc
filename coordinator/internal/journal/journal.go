// Package journal is the log that holds the truth, and the fold over it.
package journal

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

const timeout = 10 * time.Second

// ErrWrite marks a failure that no amount of successful reading rules out.
var ErrWrite = errors.New("cannot write to the log")

// Log is the stream of every tournament's entries, a subject for each.
type Log struct {
	js        jetstream.JetStream
	stream    jetstream.Stream
	snapshots jetstream.ObjectStore // nil if there is no such bucket
}

// Catalog gives each tournament's id by its name.
func (l *Log) Catalog(ctx context.Context) (map[string]string, error) {
	info, err := broker.RetryValue(ctx, l.js, func(ctx context.Context) (*jetstream.StreamInfo, error) {
		return l.stream.Info(ctx, jetstream.WithSubjectFilter(wire.LogPrefix+"*"))
	})
	if err != nil {
		return nil, fmt.Errorf("listing tournaments: %w", err)
	}
	ids := map[string]string{}
	delete(info.State.Subjects, wire.LogPrefix+clubID)
	for subject := range info.State.Subjects {
		first, err := l.next(ctx, subject, 1)
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", subject, err)
		}
		err = entryOf(first).read(func(e tournament.Event) error {
			if e.Started == nil {
				return errors.New("it should start a run")
			}
			ids[e.Started.Name] = strings.TrimPrefix(subject, wire.LogPrefix)
			return nil
		}, nil)
		if err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// append succeeds only if the tournament's last entry is still at `after`.
func (l *Log) append(ctx context.Context, id string, after uint64, data []byte, header nats.Header) (Entry, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	ack, err := l.js.PublishMsg(ctx, &nats.Msg{Subject: wire.LogPrefix + id, Data: data, Header: header}, jetstream.WithExpectLastSequencePerSubject(after))
	if err != nil {
		return Entry{}, fmt.Errorf("%w (if the disk is full, make room and restart NATS, or the command that embeds it): %w", ErrWrite, err)
	}
	return Entry{Position: ack.Sequence, data: data}, nil
}

// next gives a subject's first message at or after a position.
func (l *Log) next(ctx context.Context, subject string, from uint64) (*jetstream.RawStreamMsg, error) {
	return broker.RetryValue(ctx, l.js, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return l.stream.GetMsg(ctx, from, jetstream.WithGetMsgSubject(subject))
	})
}

// Last gives a tournament's last entry, which is zero if it has none.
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

// Tail gives the position and time of a tournament's last entry, or zeros.
func (l *Log) Tail(ctx context.Context, id string) (uint64, time.Time, error) {
	e, err := l.Last(ctx, id)
	return e.Position, e.Written, err
}

func entryOf(msg *jetstream.RawStreamMsg) Entry {
	return Entry{msg.Sequence, msg.Data, msg.Subject, writtenAt(msg.Header, msg.Time)}
}
