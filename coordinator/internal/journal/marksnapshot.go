package journal

import (
	"bytes"
	"context"
	"encoding/gob"
	"strings"

	"github.com/klauspost/compress/s2"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

const (
	// marksSnapshotName is no tournament's id, since those are in capitals.
	marksSnapshotName = "marks"
	// The marks are saved again once marksSnapshotAfter of them have changed.
	marksSnapshotAfter = 250
	// newestMarks are always read from the stream, since they are the likeliest to be replaced.
	newestMarks = 8
)

// marksSnapshot is the marks of all tournaments in one piece, which is far quicker to read than a message for
// each. Like a tournament's snapshot it is a cache, which gob stores by the names of these fields. It is
// compressed, since replaced copies stay in the bucket's newest file, all of which a server reads when it starts.
type marksSnapshot struct {
	// Marks has the JSON by id, and is true of the stream up to Last, for as long as that message is there.
	Marks map[string][]byte
	Last  mark
	// unsaved counts the marks that were read from the stream.
	unsaved int
}

// readOn adds the marks that follow Last.
func (s *marksSnapshot) readOn(ctx context.Context, js jetstream.JetStream) error {
	if s.Marks == nil {
		s.Marks = map[string][]byte{}
	}
	var read []mark
	err := broker.EachMessage(ctx, js, wire.MarkStream, s.Last.Position+1, func(msg *jetstream.RawStreamMsg) {
		s.Marks[strings.TrimPrefix(msg.Subject, wire.MarkPrefix)] = msg.Data
		read = append(read, Entry{Position: msg.Sequence, data: msg.Data}.mark())
	})
	if s.unsaved = len(read); len(read) > newestMarks {
		s.Last = read[len(read)-1-newestMarks]
	}
	return err
}

// currentMarks returns all marks, starting from their snapshot if that fits the stream.
func (l *Log) currentMarks(ctx context.Context) (s marksSnapshot, err error) {
	s, stored := l.loadMarksSnapshot(ctx)
	if s.Marks != nil {
		// A mark that has been removed, and not replaced, shows only in their number.
		if err := s.readOn(ctx, l.js); err != nil || uint64(len(s.Marks)) == stored {
			return s, err
		}
	}
	s = marksSnapshot{}
	err = s.readOn(ctx, l.js)
	return s, err
}

// loadMarksSnapshot returns the zero snapshot if there is no usable one. It also says how many marks are stored.
func (l *Log) loadMarksSnapshot(ctx context.Context) (s marksSnapshot, stored uint64) {
	stream, err := l.markStream(ctx)
	if err != nil || l.snapshots == nil || stream.CachedInfo().State.Msgs < marksSnapshotAfter {
		return s, 0
	}
	ctx, cancel := context.WithTimeout(ctx, markTimeout)
	defer cancel()
	data, err := broker.GetObject(ctx, l.snapshots, marksSnapshotName)
	if err == nil {
		data, err = s2.Decode(nil, data)
	}
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&s) != nil {
		return marksSnapshot{}, 0
	}
	if msg, err := stream.GetMsg(ctx, s.Last.Position); err != nil || entryOf(msg).mark() != s.Last {
		return marksSnapshot{}, 0
	}
	return s, stream.CachedInfo().State.Msgs
}

// saveMarksSnapshot does nothing unless enough marks have changed. If it fails, opening the store is only slower.
func (l *Log) saveMarksSnapshot(ctx context.Context, s marksSnapshot) {
	var data bytes.Buffer
	if s.unsaved < marksSnapshotAfter || l.snapshots == nil || gob.NewEncoder(&data).Encode(s) != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, markTimeout)
	defer cancel()
	_, _ = l.snapshots.PutBytes(ctx, marksSnapshotName, s2.EncodeBetter(nil, data.Bytes()))
}
