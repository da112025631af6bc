package lobby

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

// roomStore keeps each open room's latest state, on a subject of its own. In the log
// every move would stay for ever; only a game's end goes there.
type roomStore struct {
	js       jetstream.JetStream
	replicas int

	mu sync.Mutex
	// stream is nil until there has been a room.
	stream jetstream.Stream
}

func (s *roomStore) load(ctx context.Context) (states []room.State, err error) {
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

func (s *roomStore) open(ctx context.Context) (_ jetstream.Stream, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stream == nil {
		s.stream, err = broker.RetryValue(ctx, s.js, func(ctx context.Context) (jetstream.Stream, error) {
			return s.js.CreateStream(ctx, jetstream.StreamConfig{Name: wire.RoomStream, Subjects: []string{wire.RoomPrefix + "*"}, MaxMsgsPerSubject: 1, Replicas: s.replicas})
		})
	}
	return s.stream, err
}

func (s *roomStore) save(ctx context.Context, id string, state []byte) error {
	if _, err := s.open(ctx); err != nil {
		return err
	}
	_, err := broker.RetryValue(ctx, s.js, func(ctx context.Context) (*jetstream.PubAck, error) {
		return s.js.Publish(ctx, wire.RoomPrefix+id, state)
	})
	return err
}

func (s *roomStore) remove(ctx context.Context, id string) error {
	stream, err := s.open(ctx)
	if err != nil {
		return err
	}
	return stream.Purge(ctx, jetstream.WithPurgeSubject(wire.RoomPrefix+id))
}
