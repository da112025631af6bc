package journal

import (
	"context"
)

// clubID takes the place of a tournament's id for the club's events. No tournament has this id, since
// their ids are in capitals.
const clubID = "club"

// ClubLog holds the club's events, as JSON that the journal does not look into. After Append has failed,
// the ClubLog must be dropped and ReplayClub called again.
type ClubLog struct {
	log   *Log
	last  uint64
	count count
	apply func(event []byte) error
}

// ReplayClub calls apply for each stored event of the club, and later for each that is appended.
func (l *Log) ReplayClub(ctx context.Context, apply func(event []byte) error) (*ClubLog, error) {
	c := &ClubLog{log: l, apply: apply}
	last, err := l.checkedLast(ctx, clubID)
	if err == nil {
		c.count = last.count
		err = l.scan(ctx, clubID, 1, last.Position, c.read)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

func (c *ClubLog) read(e Entry) error {
	c.last = e.Position
	err := e.checkKind(kindClub)
	if err == nil {
		err = c.apply(e.data[2:])
	}
	return e.locate(err)
}

// Append stores an event and then applies it.
func (c *ClubLog) Append(ctx context.Context, event []byte) error {
	e, err := c.log.append(ctx, clubID, c.last, c.count, append([]byte{formatVersion, kindClub}, event...), nil)
	if err != nil {
		return err
	}
	c.count = e.count
	_ = c.log.writeMark(ctx, clubID, endMark{Last: e.Position}) // the earlier mark stays true
	return c.read(e)
}
