// Package store keeps the club's events, and the state of each open room, in NATS.
package store

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
)

// Club keeps a club.Club in step with the club's events in the log. It is safe for concurrent use.
type Club struct {
	ctx      context.Context
	log      *journal.Log
	canStore func() error

	// mu is held while a caller looks at the state, and while events are stored.
	mu sync.Mutex
	// state is nil until the log has been replayed, and again after a failed append.
	state  *club.Club
	events *journal.ClubLog
}

// NewClub returns a store that replays the log on first use, and works until ctx
// ends. No event is stored while canStore fails.
func NewClub(ctx context.Context, log *journal.Log, canStore func() error) *Club {
	return &Club{ctx: ctx, log: log, canStore: canStore}
}

// ReplayClub returns the state after all stored events, for a caller that only reads once.
func ReplayClub(ctx context.Context, log *journal.Log) (*club.Club, error) {
	state, _, err := replay(ctx, log)
	return state, err
}

// replay also returns the log to append to, which applies each new event to the state.
func replay(ctx context.Context, log *journal.Log) (*club.Club, *journal.ClubLog, error) {
	state := club.New()
	events, err := log.ReplayClub(ctx, func(data []byte) error {
		var event club.Event
		if err := json.Unmarshal(data, &event); err != nil {
			return err
		}
		return state.Apply(event)
	})
	if err != nil {
		return nil, nil, err
	}
	return state, events, nil
}

// Update calls decide with the club locked, then stores and applies the events that
// decide returns, unless it fails. Nothing that points into the club may outlive decide.
func (s *Club) Update(decide func(*club.Club) ([]club.Event, error)) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state == nil {
		s.state, s.events, err = replay(s.ctx, s.log)
		if err != nil {
			return err
		}
	}
	events, err := decide(s.state)
	for i := 0; err == nil && i < len(events); i++ {
		err = s.append(events[i])
	}
	return err
}

func (s *Club) append(event club.Event) error {
	event.At = time.Now().UTC()
	if err := s.canStore(); err != nil {
		return err
	}
	data, err := json.Marshal(event)
	if err == nil {
		err = s.events.Append(s.ctx, data)
	}
	if err != nil {
		s.state = nil // the event may or may not be in the log, and only a replay can tell
	}
	return err
}

// Read calls read with the club locked, and returns its result, which must not point into the club.
func Read[T any](s *Club, read func(*club.Club) (T, error)) (value T, err error) {
	err = s.Update(func(c *club.Club) (_ []club.Event, err error) {
		value, err = read(c)
		return nil, err
	})
	return value, err
}
