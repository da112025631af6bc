package store

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

const (
	// markSubject is no tournament's, since their ids are in capitals.
	markSubject = wire.MarkPrefix + "rooms"
	// markEvery is how often rooms that change are marked. Marking every move would double the writes to disk.
	markEvery = time.Second
)

// RoomDamage says what has happened to each damaged room, by its id.
type RoomDamage map[string]string

// mark says which rooms are open. It is kept with the log's marks, since the rooms' stream cannot show what it
// has lost. It is written after a room is stored and before one is deleted, so a kill never leaves it ahead.
type mark struct {
	// Open has, by id, a position that each room's state has reached.
	Open map[string]uint64 `json:"open,omitempty"`
	// Damaged stays until a repair, since the next save of a room would hide its loss.
	Damaged RoomDamage `json:"damaged,omitempty"`
	// Deleted is always set, so that no release takes this for the mark of a tournament.
	Deleted bool `json:"deleted"`
}

func (m mark) encode() []byte {
	m.Deleted = true
	data, _ := json.Marshal(m) // strings and numbers always encode
	return data
}

// readMark returns the zero mark if there is none.
func readMark(ctx context.Context, js jetstream.JetStream) (m mark, err error) {
	msg, err := broker.LastMessage(ctx, js, wire.MarkStream, markSubject)
	if err != nil {
		return m, fmt.Errorf("reading the rooms' mark: %w", err)
	} else if msg != nil {
		_ = json.Unmarshal(msg.Data, &m) // an unreadable mark proves nothing, like a missing one
	}
	return m, nil
}

// CheckRooms returns the damage to rooms that has not been repaired. It changes nothing, and rooms may be in use.
func CheckRooms(ctx context.Context, js jetstream.JetStream) (damage RoomDamage, err error) {
	broker.Confirm(ctx, js, func() bool {
		damage, err = compareWithMark(ctx, js)
		return len(damage) > 0
	})
	return damage, err
}

func compareWithMark(ctx context.Context, js jetstream.JetStream) (RoomDamage, error) {
	before, err := readMark(ctx, js)
	if err != nil || len(before.Open) == 0 {
		return before.Damaged, err
	}
	stored := map[string]uint64{}
	err = broker.EachMessage(ctx, js, wire.RoomStream, 1, func(msg *jetstream.RawStreamMsg) {
		stored[strings.TrimPrefix(msg.Subject, wire.RoomPrefix)] = msg.Sequence
	})
	if err != nil {
		return nil, err
	}
	after, err := readMark(ctx, js)
	damage := RoomDamage{}
	maps.Copy(damage, after.Damaged)
	for id, marked := range before.Open {
		switch {
		case after.Open[id] != marked: // it has been closed or stored again meanwhile
		case stored[id] == 0:
			damage[id] = "it is lost"
		case stored[id] < marked:
			damage[id] = "its latest state is lost"
		}
	}
	return damage, err
}

// RepairRooms accepts the rooms as they are. No coordinator may be running.
func RepairRooms(ctx context.Context, js jetstream.JetStream) error {
	s := NewRooms(js, 1, func() error { return nil })
	if _, err := s.Load(ctx); err != nil {
		return err
	}
	s.damage = nil
	return s.Mark(ctx)
}

// Mark records how far the open rooms have been stored. If it fails, the earlier mark stays true.
func (s *Rooms) Mark(ctx context.Context) error {
	s.marking.Lock()
	defer s.marking.Unlock()
	data := mark{Open: s.positions(), Damaged: s.damage}.encode()
	if bytes.Equal(data, s.marked) {
		return nil
	}
	s.marked = nil // a write that fails may still have been stored
	if err := s.replace(ctx, markSubject, data); err != nil {
		return fmt.Errorf("marking the rooms: %w", err)
	}
	s.marked = data
	return nil
}

// KeepMarked calls Mark often, until ctx ends.
func (s *Rooms) KeepMarked(ctx context.Context) {
	for retry.Sleep(ctx, markEvery) == nil {
		_ = s.Mark(ctx) // the next round tries again
	}
}

func (s *Rooms) positions() map[string]uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	open := map[string]uint64{}
	for subject, r := range s.revisions {
		if id, isRoom := strings.CutPrefix(subject, wire.RoomPrefix); isRoom {
			open[id] = r.position
		}
	}
	return open
}
