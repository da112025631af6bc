package store

import (
	"errors"
	"fmt"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/clubtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// leader is one term's store of the room "r", whose title stands for its state.
type leader struct {
	*Rooms
	t *testing.T
}

func newStore(t *testing.T) jetstream.JetStream {
	conn, _ := clubtest.NewJournal(t)
	return conn.JS
}

func leading() error { return nil }

func takeOver(t *testing.T, js jetstream.JetStream, canStore func() error) (l leader, titles []string) {
	t.Helper()
	l = leader{NewRooms(js, 1, canStore), t}
	states, err := l.Load(t.Context())
	check.NoError(t, err)
	for _, state := range states {
		titles = append(titles, state.Title)
	}
	return l, titles
}

func (l leader) save(title string) error {
	return l.Save(l.t.Context(), "r", []byte(check.JSON(room.State{ID: "r", Title: title})))
}

// stored returns the stored titles, and changes nothing.
func stored(t *testing.T, js jetstream.JetStream) []string {
	t.Helper()
	_, titles := takeOver(t, js, func() error { return errors.New("the disk is full") })
	return titles
}

func TestADeposedLeaderCannotChangeARoom(t *testing.T) {
	js := newStore(t)
	old, _ := takeOver(t, js, leading)
	check.NoError(t, old.save("first"))
	next, titles := takeOver(t, js, leading)
	check.Equal(t, "the rooms taken over", titles, []string{"first"})
	check.Equal(t, "a save before the successor's", old.save("stale"), broker.ErrNotLeader)
	check.NoError(t, next.save("second"))
	check.Equal(t, "a save after the successor's", old.save("stale"), broker.ErrNotLeader)
	check.Equal(t, "closing it", old.Delete(t.Context(), "r"), broker.ErrNotLeader)
	check.Equal(t, "the rooms", stored(t, js), []string{"second"})
}

func TestADeposedLeaderCannotBringBackAClosedRoom(t *testing.T) {
	js, asked := newStore(t), 0
	// The lease lapses just after the check for the second save.
	old, _ := takeOver(t, js, func() error {
		asked++
		if asked > 2 {
			return broker.ErrNotLeader
		}
		return nil
	})
	check.NoError(t, old.save("first"))
	next, _ := takeOver(t, js, leading)
	check.NoError(t, next.Delete(t.Context(), "r"))
	check.Equal(t, "the save", old.save("stale"), broker.ErrNotLeader)
	check.Equal(t, "the rooms", stored(t, js), nil)
}

// Both leaders open a room with the same id for a pairing of the knockout.
func TestARoomThatTheLastLeaderOpenedLateIsTakenOver(t *testing.T) {
	js := newStore(t)
	old, _ := takeOver(t, js, leading)
	next, _ := takeOver(t, js, leading)
	check.NoError(t, old.save("stale"))
	check.NoError(t, next.save("current"))
	check.Equal(t, "the old leader's next save", old.save("stale"), broker.ErrNotLeader)
	check.Equal(t, "the rooms", stored(t, js), []string{"current"})
}

func TestASaveWhoseAnswerWasLostHoldsUpNoOther(t *testing.T) {
	js := newStore(t)
	l, _ := takeOver(t, js, leading)
	check.NoError(t, l.save("first"))
	for i := range 2 {
		before := l.revision(wire.RoomPrefix + "r")
		check.NoError(t, l.save(fmt.Sprint("try ", i)))
		l.setRevision(wire.RoomPrefix+"r", before)
	}
	check.Equal(t, "the rooms", stored(t, js), []string{"try 1"})
	check.NoError(t, l.Delete(t.Context(), "r"))
	check.Equal(t, "the rooms after closing", stored(t, js), nil)
}
