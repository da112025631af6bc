package journal

import (
	"context"
	"errors"
	"fmt"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	json "github.com/go-json-experiment/json/v1" // as encoding/json, at twice the speed: opening a store decodes every mark
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// markEvery is how often a tournament that is taking games is marked. Marking every append would double the
// writes to disk.
const markEvery = time.Second

// markTimeout is less than an append gets, since play waits for a mark and can go on without it.
const markTimeout = timeout / 4

// endMark says how far a tournament's log has reached. It is kept in another stream, since the log cannot show
// that its own end is missing. It is written after the entry, so a kill can leave it behind but never ahead.
type endMark struct {
	Name    string   `json:"name,omitempty"`
	Last    uint64   `json:"last,omitempty"`
	Summary *Summary `json:"summary,omitempty"`
	// Deleted stays for good, since damage can bring deleted entries back.
	Deleted bool `json:"deleted,omitempty"`
	// Repairing has the positions of the entries that a repair is copying, until it has finished.
	Repairing *span `json:"repairing,omitempty"`
	// position is where readMark found the mark in its stream.
	position uint64
}

// span is the positions of the log from First to Last.
type span struct {
	First uint64 `json:"first"`
	Last  uint64 `json:"last"`
}

func (l *Log) markStream(ctx context.Context) (jetstream.Stream, error) {
	return broker.RetryValue(ctx, l.js, func(ctx context.Context) (jetstream.Stream, error) { return l.js.Stream(ctx, wire.MarkStream) })
}

func (l *Log) createMarks(ctx context.Context) error {
	_, err := l.markStream(ctx)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		_, err = broker.RetryValue(ctx, l.js, func(ctx context.Context) (jetstream.Stream, error) {
			return l.js.CreateStream(ctx, jetstream.StreamConfig{
				Name: wire.MarkStream, Subjects: []string{wire.MarkPrefix + "*"}, MaxMsgsPerSubject: 1, Replicas: l.stream.CachedInfo().Config.Replicas,
				Duplicates: duplicateWindow,
			})
		})
	}
	if err != nil {
		return fmt.Errorf("creating the log's marks: %w", err)
	}
	return nil
}

func (l *Log) writeMark(ctx context.Context, id string, m endMark, options ...jetstream.PublishOpt) error {
	if err := l.upgrade(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, markTimeout)
	defer cancel()
	data, err := json.Marshal(m)
	if err == nil {
		_, err = l.js.Publish(ctx, wire.MarkPrefix+id, data, options...)
	}
	if err != nil {
		return fmt.Errorf("marking the log's end: %w", err)
	}
	return nil
}

// advanceMark is writeMark for a writer that may have been deposed unawares. It leaves a tournament deleted, which
// would otherwise seem to have been lost.
func (l *Log) advanceMark(ctx context.Context, id string, m endMark) error {
	ctx, cancel := context.WithTimeout(ctx, markTimeout)
	defer cancel()
	stored, err := l.readMark(ctx, id)
	if err != nil || stored.Deleted {
		return err
	}
	err = l.writeMark(ctx, id, m, jetstream.WithExpectLastSequencePerSubject(stored.position))
	if l.marksWritten.Add(1)%marksSnapshotAfter == 0 {
		if marks, err := l.currentMarks(ctx); err == nil {
			l.saveMarksSnapshot(ctx, marks)
		}
	}
	return err
}

// readMark returns the zero endMark for a tournament that has none, as in a store of format 3 or earlier.
func (l *Log) readMark(ctx context.Context, id string) (m endMark, err error) {
	msg, err := broker.LastMessage(ctx, l.js, wire.MarkStream, wire.MarkPrefix+id)
	if err != nil {
		return m, fmt.Errorf("reading the log's marks: %w", err)
	} else if msg != nil {
		m.position = msg.Sequence
		_ = json.Unmarshal(msg.Data, &m) // an unreadable mark proves nothing, like a missing one
	}
	return m, nil
}

// readMarks returns all marks by tournament id, and does not use their snapshot.
func (l *Log) readMarks(ctx context.Context) (map[string]endMark, error) {
	var s marksSnapshot
	err := s.readOn(ctx, l.js)
	return s.decode(), err
}

// onePass decodes as package json does, without first reading the whole text to check it.
var onePass = jsonv2.JoinOptions(json.DefaultOptionsV1(), json.ReportErrorsWithLegacySemantics(false), jsonv2.MatchCaseInsensitiveNames(false))

func (s *marksSnapshot) decode() map[string]endMark {
	marks := make(map[string]endMark, len(s.Marks))
	for id, data := range s.Marks {
		var m endMark
		if jsonv2.Unmarshal(data, &m, onePass) == nil {
			marks[id] = m
		}
	}
	return marks
}

func (l *Log) purgeMarks(ctx context.Context, id string) error {
	stream, err := l.markStream(ctx)
	if err == nil {
		err = stream.Purge(ctx, jetstream.WithPurgeSubject(wire.MarkPrefix+id))
	}
	if err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) {
		return fmt.Errorf("deleting the log's marks: %w", err)
	}
	return nil
}

// MarkAll gives the store this release's format, marks the tournaments that have no mark, and finishes any
// deletion that was interrupted.
func (l *Log) MarkAll(ctx context.Context) error {
	contents, err := l.Contents(ctx)
	if err != nil {
		return err
	}
	return l.MarkListed(ctx, contents)
}

// MarkListed is MarkAll for a caller that has the contents already.
func (l *Log) MarkListed(ctx context.Context, contents Contents) error {
	if err := l.upgrade(ctx); err != nil {
		return err
	}
	l.saveMarksSnapshot(ctx, contents.marks)
	for _, t := range contents.list {
		if t.mark.Deleted && t.entries > 0 {
			if err := l.purge(ctx, t.id); err != nil {
				return err
			}
		} else if !t.marked {
			last, err := l.Last(ctx, t.id)
			if err != nil {
				return err
			}
			if l.writeMark(ctx, t.id, endMark{Name: t.name, Last: last.Position}, jetstream.WithExpectLastSequencePerSubject(0)) != nil {
				return nil //nolint:nilerr // the store works without marks, and must open on a full disk
			}
		}
	}
	return nil
}
