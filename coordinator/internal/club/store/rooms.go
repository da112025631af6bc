package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// Rooms keeps the latest state of each open room, in a stream with one subject for each
// room. The log gets only finished games, because it would keep every move for ever.
// Rooms is safe for concurrent use once Load has returned.
type Rooms struct {
	js       jetstream.JetStream
	replicas int
	canStore func() error

	mu sync.Mutex
	// stream is nil until the first room is stored.
	stream jetstream.Stream
}

// NewRooms returns a store whose stream has the given number of replicas. No state is stored while canStore fails.
func NewRooms(js jetstream.JetStream, replicas int, canStore func() error) *Rooms {
	return &Rooms{js: js, replicas: replicas, canStore: canStore}
}

// Load returns the state of every stored room.
func (s *Rooms) Load(ctx context.Context) (states []room.State, err error) {
	stream, err := broker.RetryValue(ctx, s.js, func(ctx context.Context) (jetstream.Stream, error) { return s.js.Stream(ctx, wire.RoomStream) })
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	s.stream = stream
	for next := uint64(1); ; {
		msg, err := broker.RetryValue(ctx, s.js, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
			return stream.GetMsg(ctx, next, jetstream.WithGetMsgSubject(wire.RoomPrefix+"*"))
		})
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			return states, nil
		} else if err != nil {
			return nil, err
		}
		var state room.State
		if err := json.Unmarshal(msg.Data, &state); err != nil {
			return nil, fmt.Errorf("%s: %w", msg.Subject, err)
		}
		states, next = append(states, state), msg.Sequence+1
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

// Save replaces a room's state, which is the JSON of a room.State.
func (s *Rooms) Save(ctx context.Context, id string, state []byte) error {
	if err := s.canStore(); err != nil {
		return err
	}
	if _, err := s.ensureStream(ctx); err != nil {
		return err
	}
	_, err := broker.RetryValue(ctx, s.js, func(ctx context.Context) (*jetstream.PubAck, error) {
		return s.js.Publish(ctx, wire.RoomPrefix+id, state)
	})
	return err
}

// Delete removes a room's state.
func (s *Rooms) Delete(ctx context.Context, id string) error {
	stream, err := s.ensureStream(ctx)
	if err != nil {
		return err
	}
	return stream.Purge(ctx, jetstream.WithPurgeSubject(wire.RoomPrefix+id))
}
