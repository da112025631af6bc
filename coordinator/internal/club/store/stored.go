package store

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
)

// Machine is a state that is the result of applying events in order.
type Machine[Event any] interface {
	Apply(Event) error
}

// Stored keeps a state in step with its events in the log. It is safe for concurrent use.
type Stored[State Machine[Event], Event any] struct {
	ctx      context.Context
	canStore func() error
	empty    func() State
	open     func(apply func([]byte) error) (*journal.EventLog, error)
	// stamp returns what is stored for an event.
	stamp func(Event) any

	// writing is held while a caller decides on events, and while those are stored.
	writing sync.Mutex
	// events is nil until the log has been replayed, and again after a failed append.
	events *journal.EventLog
	// mu is held only while the state changes in memory, so that View never waits for the disk.
	mu    sync.RWMutex
	state State
}

// replay replaces the state by that after all stored events, unless it fails.
func (s *Stored[State, Event]) replay() (err error) {
	state := s.empty()
	s.events, err = s.open(func(data []byte) error {
		var event Event
		if err := json.Unmarshal(data, &event); err != nil {
			return err
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		return state.Apply(event)
	})
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.state = state
	}
	return err
}

// Update calls decide while no other event can be stored, then stores and applies the events that decide returns,
// unless it fails. Nothing that points into the state may outlive decide.
func (s *Stored[State, Event]) Update(decide func(State) ([]Event, error)) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.events == nil {
		if err := s.replay(); err != nil {
			return err
		}
	}
	events, err := decide(s.state)
	for i := 0; err == nil && i < len(events); i++ {
		err = s.append(events[i])
	}
	return err
}

func (s *Stored[State, Event]) append(event Event) error {
	if err := s.canStore(); err != nil {
		return err
	}
	data, err := json.Marshal(s.stamp(event))
	if err == nil {
		err = s.events.Append(s.ctx, data)
	}
	if err != nil {
		s.events = nil // the event may or may not be in the log, and only a replay can tell
	}
	return err
}

// View calls look with the state as it was last known, and does no IO. The state is empty until Update has worked once.
func (s *Stored[State, Event]) View(look func(State)) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	look(s.state)
}

// Read calls read with the present state locked, and returns its result, which must not point into the state.
func Read[T any, State Machine[Event], Event any](s *Stored[State, Event], read func(State) (T, error)) (value T, err error) {
	err = s.Update(func(state State) (_ []Event, err error) {
		value, err = read(state)
		return nil, err
	})
	return value, err
}
