// Package store keeps the club's state in NATS.
package store

import (
	"context"
	"encoding/json"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
)

// Club is the club's state after its last stored event. After Record has failed
// it must be dropped and loaded again.
type Club struct {
	*club.Club
	log *journal.ClubLog
}

// LoadClub replays the club's events.
func LoadClub(ctx context.Context, log *journal.Log) (*Club, error) {
	state := club.New()
	events, err := log.ReplayClub(ctx, func(data []byte) error {
		var event club.Event
		if err := json.Unmarshal(data, &event); err != nil {
			return err
		}
		return state.Apply(event)
	})
	if err != nil {
		return nil, err
	}
	return &Club{state, events}, nil
}

// Record stores an event and applies it.
func (c *Club) Record(ctx context.Context, event club.Event) error {
	data, err := json.Marshal(event)
	if err != nil {
		return err
	}
	return c.log.Append(ctx, data)
}
