package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// writerHeader names the leader's term in which a room's state was stored.
const writerHeader = "Outflank-Writer"

// Rooms keeps the latest state of each open room, in a stream with one subject for each
// room. The log gets only finished games, because it would keep every move for ever.
//
// A Rooms lasts for one leader's term. Each write is conditional on the one before, so a leader that has been
// deposed unawares cannot undo its successor's. Once Load has returned, different rooms may be used concurrently.
type Rooms struct {
	js       jetstream.JetStream
	replicas int
	canStore func() error
	writer   string

	mu sync.Mutex
	// stream is nil until the first room is stored.
	stream    jetstream.Stream
	revisions map[string]revision // by subject, of the rooms and of their mark

	// marking is held while the mark is written.
	marking sync.Mutex
	// marked is the mark that is known to be stored, or nil.
	marked []byte
	// damage is what Load has found.
	damage RoomDamage
}

// revision is the last state of a room that this leader knows of.
type revision struct {
	position uint64
	// written says that this leader has stored the room, after which no earlier leader can.
	written bool
}

// NewRooms returns a store whose stream has the given number of replicas. No state is stored while canStore fails.
func NewRooms(js jetstream.JetStream, replicas int, canStore func() error) *Rooms {
	return &Rooms{js: js, replicas: replicas, canStore: canStore, writer: rand.Text(), revisions: map[string]revision{}}
}

// Load returns the state of every stored room. It stores each again, and their mark, which shuts the last leader out.
func (s *Rooms) Load(ctx context.Context) ([]room.State, error) {
	last, err := readMark(ctx, s.js)
	if err == nil {
		s.damage, err = CheckRooms(ctx, s.js)
	}
	if err != nil {
		return nil, err
	}
	if len(last.Open) == 0 {
		s.marked = last.encode()
	}
	// Rooms can still be read on a full disk, so no mark has to succeed.
	if len(s.damage) > 0 {
		_ = s.Mark(ctx) // before the rooms are stored again, which hides what they have lost
	}
	states, err := s.takeOver(ctx)
	if err == nil {
		_ = s.Mark(ctx)
	}
	return states, err
}

func (s *Rooms) takeOver(ctx context.Context) ([]room.State, error) {
	stream, err := broker.RetryValue(ctx, s.js, func(ctx context.Context) (jetstream.Stream, error) { return s.js.Stream(ctx, wire.RoomStream) })
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	s.stream = stream
	states, writable := map[string]room.State{}, true
	for next := uint64(1); ; {
		msg, err := broker.NextMessage(ctx, s.js, stream, wire.RoomPrefix+"*", next)
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			return slices.Collect(maps.Values(states)), nil
		} else if err != nil {
			return nil, err
		}
		var state room.State
		if err := json.Unmarshal(msg.Data, &state); err != nil {
			return nil, fmt.Errorf("%s: %w", msg.Subject, err)
		}
		states[msg.Subject], next = state, msg.Sequence+1
		s.setRevision(msg.Subject, revision{msg.Sequence, s.wrote(msg)})
		if s.wrote(msg) || !writable {
			continue
		}
		if err := s.write(ctx, msg.Subject, msg.Data); isConflict(err) {
			// The room has been closed since, or its new state comes later in the stream.
			delete(states, msg.Subject)
			s.forget(msg.Subject)
		} else if err != nil {
			writable = false // rooms can still be read on a full disk
		}
	}
}

func (s *Rooms) ensureStream(ctx context.Context) (_ jetstream.Stream, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stream == nil {
		s.stream, err = broker.RetryValue(ctx, s.js, func(ctx context.Context) (jetstream.Stream, error) {
			return s.js.CreateStream(ctx, jetstream.StreamConfig{Name: wire.RoomStream, Subjects: []string{wire.RoomPrefix + "*"}, MaxMsgsPerSubject: 1, Replicas: s.replicas})
		})
	}
	return s.stream, err
}

// Save replaces a room's state, which is the JSON of a room.State. It fails if a later leader has stored the room.
func (s *Rooms) Save(ctx context.Context, id string, state []byte) error {
	return s.replace(ctx, wire.RoomPrefix+id, state)
}

func (s *Rooms) replace(ctx context.Context, subject string, state []byte) error {
	err := s.write(ctx, subject, state)
	if !isConflict(err) {
		return err
	}
	// A write of this leader's may have been stored without an answer, or the last leader's after Load.
	if err := s.catchUp(ctx, subject); err != nil {
		return err
	}
	return s.write(ctx, subject, state)
}

// Delete removes a room's state, unless a later leader has stored the room.
func (s *Rooms) Delete(ctx context.Context, id string) error {
	subject := wire.RoomPrefix + id
	defer s.forget(subject)
	if err := s.catchUp(ctx, subject); err != nil {
		return err
	}
	last := s.revision(subject)
	if last.position == 0 {
		return nil
	}
	if !last.written {
		if err := s.canStore(); err != nil {
			return err // only the lease tells whose state this is
		}
	}
	s.forget(subject)
	if err := s.Mark(ctx); err != nil {
		return err // the room would count as lost
	}
	stream, err := s.ensureStream(ctx)
	if err != nil {
		return err
	}
	return stream.Purge(ctx, jetstream.WithPurgeSubject(subject), jetstream.WithPurgeSequence(last.position+1))
}

// write stores a room's state, or the mark, if its revision is still the latest. It asks canStore after that revision
// was read, so a leader that holds the lease here cannot have read its successor's.
func (s *Rooms) write(ctx context.Context, subject string, state []byte) error {
	if err := s.canStore(); err != nil {
		return err
	}
	if subject != markSubject {
		if _, err := s.ensureStream(ctx); err != nil {
			return err
		}
	}
	after := jetstream.WithExpectLastSequencePerSubject(s.revision(subject).position)
	ack, err := broker.RetryValue(ctx, s.js, func(ctx context.Context) (*jetstream.PubAck, error) {
		return s.js.PublishMsg(ctx, &nats.Msg{Subject: subject, Data: state, Header: nats.Header{writerHeader: {s.writer}}}, after)
	})
	if err == nil {
		s.setRevision(subject, revision{ack.Sequence, true})
	}
	return err
}

// catchUp reads the latest revision of a room, or of the mark. It fails if that is a later leader's.
func (s *Rooms) catchUp(ctx context.Context, subject string) error {
	stream := wire.RoomStream
	if subject == markSubject {
		stream = wire.MarkStream
	}
	msg, err := broker.LastMessage(ctx, s.js, stream, subject)
	switch known := s.revision(subject); {
	case err != nil:
		return err
	case msg == nil:
		s.forget(subject)
	case known.written && !s.wrote(msg) && msg.Sequence > known.position:
		return broker.ErrNotLeader
	default:
		s.setRevision(subject, revision{msg.Sequence, s.wrote(msg)})
	}
	return nil
}

func (s *Rooms) wrote(msg *jetstream.RawStreamMsg) bool {
	return msg.Header.Get(writerHeader) == s.writer
}

// isConflict reports whether a write was refused because its room has another revision.
func isConflict(err error) bool {
	api, ok := errors.AsType[*jetstream.APIError](err)
	return ok && (api.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence || api.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequenceConstant)
}

func (s *Rooms) revision(subject string) revision {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.revisions[subject]
}

func (s *Rooms) setRevision(subject string, r revision) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.revisions[subject] = r
}

func (s *Rooms) forget(subject string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.revisions, subject)
}
