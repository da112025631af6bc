package journal

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
)

// clubID is the subject of the club's events. Tournaments' ids are in capitals.
const clubID = "club"

// Club is the club as of its last entry. After Record has failed it must be dropped and loaded again.
type Club struct {
	*club.Club
	log  *Log
	last uint64
}

// LoadClub folds the club's events.
func (l *Log) LoadClub(ctx context.Context) (*Club, error) {
	c := &Club{Club: club.New(), log: l}
	last, err := l.last(ctx, clubID)
	if err == nil {
		err = l.scan(ctx, clubID, 1, last.position, c.apply)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Club) apply(e entry) error {
	var event club.Event
	err := e.checkKind(kindClub)
	if err == nil {
		err = json.Unmarshal(e.data[2:], &event)
	}
	if c.last = e.position; err == nil {
		err = c.Apply(event)
	}
	if err != nil {
		return fmt.Errorf("entry %d of the log: %w", e.position, err)
	}
	return nil
}

// Record appends an event and applies it.
func (c *Club) Record(ctx context.Context, event club.Event) error {
	data, err := json.Marshal(event)
	if err != nil {
		return err
	}
	e, err := c.log.append(ctx, clubID, c.last, append([]byte{formatVersion, kindClub}, data...), nil)
	if err != nil {
		return err
	}
	return c.apply(e)
}
