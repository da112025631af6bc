package journal

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"strings"
)

// The club and each contest have a subject that holds only events. No tournament has clubID or an id that begins
// with contestPrefix, since their ids are in capitals.
const clubID, contestPrefix = "club", "contest-"

// NewContestID returns a random id for a contest's events.
func NewContestID() string { return contestPrefix + rand.Text() }

// IsContest reports whether an id is a contest's.
func IsContest(id string) bool { return strings.HasPrefix(id, contestPrefix) }

// ContestHeader is the part of a contest's event that the journal reads. Every event has the contest's name, so that
// damage cannot take that.
type ContestHeader struct {
	Contest string `json:"contest"`
	// Needs has the stored files that the contest needs from this event on.
	Needs Files `json:"needs,omitzero"`
}

// contestHeader is zero for an entry that is not a contest's, or that cannot be read.
func (e Entry) contestHeader() (h ContestHeader) {
	if IsContest(e.id()) && e.checkKind(kindClub) == nil {
		_ = json.Unmarshal(e.data[2:], &h) // replaying reports the fault
	}
	return h
}

// EventLog holds the events of the club or of one contest, as JSON. After Append has failed, the EventLog must be
// dropped and the events replayed again.
type EventLog struct {
	log      *Log
	id, name string
	last     uint64
	count    count
	apply    func(event []byte) error
}

// ReplayClub calls apply for each stored event of the club, and later for each that is appended.
func (l *Log) ReplayClub(ctx context.Context, apply func(event []byte) error) (*EventLog, error) {
	return l.replayEvents(ctx, clubID, "", apply)
}

// ReplayContest is ReplayClub for a contest, each of whose events must have the fields of a ContestHeader.
func (l *Log) ReplayContest(ctx context.Context, id, name string, apply func(event []byte) error) (*EventLog, error) {
	events, err := l.replayEvents(ctx, id, name, apply)
	return events, Named(err, name)
}

func (l *Log) replayEvents(ctx context.Context, id, name string, apply func(event []byte) error) (*EventLog, error) {
	c := &EventLog{log: l, id: id, name: name, apply: apply}
	last, err := l.checkedLast(ctx, id)
	if err == nil {
		c.count = last.count
		err = l.scan(ctx, id, 1, last.Position, c.read)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

func (c *EventLog) read(e Entry) error {
	c.last = e.Position
	err := e.checkKind(kindClub)
	if err == nil {
		err = c.apply(e.data[2:])
	}
	return e.locate(err)
}

// Append stores an event and then applies it.
func (c *EventLog) Append(ctx context.Context, event []byte) error {
	e, err := c.log.append(ctx, c.id, c.last, c.count, append([]byte{formatVersion, kindClub}, event...), nil)
	if err != nil {
		return err
	}
	c.count = e.count
	_ = c.log.writeMark(ctx, c.id, endMark{Name: c.name, Last: e.Position}) // the earlier mark stays true
	return c.read(e)
}
