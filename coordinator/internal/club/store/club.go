// Package store keeps the events of the club and of contests, and the state of each open room, in NATS.
package store

import (
	"context"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
)

// Club keeps a club.Club in step with the club's events in the log.
type Club = Stored[*club.Club, club.Event]

// NewClub returns a store that replays the log on first use, and works until ctx
// ends. No event is stored while canStore fails.
func NewClub(ctx context.Context, log *journal.Log, canStore func() error) *Club {
	return &Club{
		ctx: ctx, canStore: canStore, empty: club.New, state: club.New(),
		open: func(apply func([]byte) error) (*journal.EventLog, error) { return log.ReplayClub(ctx, apply) },
		stamp: func(e club.Event) any {
			e.At = time.Now().UTC()
			return e
		},
	}
}

// ReplayClub returns the state after all stored events, for a caller that only reads once.
func ReplayClub(ctx context.Context, log *journal.Log) (*club.Club, error) {
	s := NewClub(ctx, log, nil)
	if err := s.replay(); err != nil {
		return nil, err
	}
	return s.state, nil
}
