package roomserver

import (
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/bots"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/clubtest"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

var must, fails, equal = check.NoError, clubtest.Fails, clubtest.Equal

// fixture is a running room whose moderator is ann.
type fixture struct {
	*Server
	t *testing.T
	// Each of these makes one of the stores fail.
	roomsDown, clubDown atomic.Bool
	stopped             chan struct{}
}

func newFixture(t *testing.T) *fixture {
	conn, log := clubtest.NewJournal(t)
	f, roster := &fixture{t: t, stopped: make(chan struct{})}, bots.NewRoster(nil, nil)
	unless := func(down *atomic.Bool) func() error {
		return func() error {
			if down.Load() {
				return errors.New("the disk is full")
			}
			return nil
		}
	}
	f.Server = New(t.Context(), Services{
		NATS: conn.NATS, Club: store.NewClub(t.Context(), log, unless(&f.clubDown)), Rooms: store.NewRooms(conn.JS, 1, unless(&f.roomsDown)),
		Bots: roster, Mover: bots.NewMover(roster, bots.NewQueue(t.Context(), func() {})), Log: slog.New(slog.DiscardHandler),
	}, room.State{ID: "r", Moderator: guest("ann"), Settings: room.Settings{Rules: board.Othello}}, time.Now())
	go func() {
		defer close(f.stopped)
		f.Run()
	}()
	t.Cleanup(func() { <-f.stopped })
	must(t, f.Save())
	return f
}

func guest(name string) room.Identity { return room.Guest(name, name) }

func (f *fixture) join(name string) *clubtest.Browser {
	f.t.Helper()
	b := clubtest.NewBrowser(f.t, f.services.NATS, func(inbox string) (string, error) { return f.Connect(guest(name), inbox) })
	b.See(`"you"`)
	return b
}

// startGame starts a game between ann and bob, and returns their browsers.
func (f *fixture) startGame() (ann, bob *clubtest.Browser) {
	f.t.Helper()
	ann, bob = f.join("ann"), f.join("bob")
	ann.Do(`{"type": "launch"}`)
	ann.See("moves first")
	bob.See("moves first")
	return ann, bob
}

// tickAfter ticks the room as if some time had passed, and reports whether the room is still open.
func (f *fixture) tickAfter(d time.Duration) bool {
	_ = f.call(func() error {
		f.tick(time.Now().Add(d))
		return nil
	})
	return !f.Stopping()
}

func TestAMoveThatCannotBeStoredIsNeverShown(t *testing.T) {
	f := newFixture(t)
	black, white := f.startGame()
	if black.Table.Seats[0].Name != "ann" {
		black, white = white, black
	}
	black.Do(`{"type": "move", "square": "f5"}`)
	white.See(`"moves":"f5"`)
	f.roomsDown.Store(true)
	white.Do(`{"type": "move", "square": "f6", "ply": 1}`)
	frames := black.Await(api.FrameEnd, "")
	if strings.Contains(frames, "f5f6") || !strings.Contains(frames, "has been taken back: the disk is full") {
		t.Errorf("the opponent was sent:\n%s", frames)
	}
	f.roomsDown.Store(false)
	equal(t, "the moves after reconnecting", f.join("ann").Table.Moves, "f5")
}

func TestNoGameStartsUntilTheLastHasReachedTheClub(t *testing.T) {
	f := newFixture(t)
	ann, _ := f.startGame()
	f.clubDown.Store(true)
	ann.Do(`{"type": "resign"}`)
	ann.Do(`{"type": "rematch"}`)
	ann.See("the last game has not been stored yet")
	f.clubDown.Store(false)
	must(t, f.call(func() error {
		f.retryRecordAt = time.Now()
		return nil
	}))
	ann.Do(`{"type": "rematch"}`)
	ann.See(`"id":"r-2"`)
	stored, err := store.Read(f.services.Club, func(c *club.Club) (games []any, _ error) {
		for _, g := range c.Games() {
			games = append(games, g.ID, g.Guests, g.Cause)
		}
		return games, nil
	})
	must(t, err)
	equal(t, "the club's games", stored, "[r-1 [true true] resigned]")
}

func TestFramesFromABrowser(t *testing.T) {
	f := newFixture(t)
	ann, bob := f.join("ann"), f.join("bob")
	ann.Send(api.FrameVoice, "samples")
	bob.Await(api.FrameVoice, guest("ann").ID+"samples")
	ann.Do("nonsense")
	equal(t, "a speaker hears their own voice", strings.Contains(ann.See("not JSON"), "samples"), false)
	ann.Send(api.FrameHeartbeat, "")
	ann.Await(api.FrameHeartbeat, "")
	bob.Send(api.FrameEnd, "")
	ann.See(`"name":"bob","away":true`)
}

func TestASecondTabAndRemovalEndAConnection(t *testing.T) {
	f := newFixture(t)
	ann, firstTab := f.join("ann"), f.join("bob")
	secondTab := f.join("bob")
	firstTab.See(`"refused":"elsewhere"`)
	firstTab.Await(api.FrameEnd, "")
	ann.Do(`{"type": "remove", "person": "` + guest("bob").ID + `"}`)
	secondTab.See(`"refused":"removed"`)
	secondTab.Await(api.FrameEnd, "")
	_, err := f.Connect(guest("bob"), "inbox")
	fails(t, err, "the moderator has removed you")
}

func TestAnEmptyRoomIsClosedAndDeleted(t *testing.T) {
	for keep, enter := range map[time.Duration]func(*fixture){
		10 * time.Minute: func(f *fixture) { f.join("ann") },
		24 * time.Hour:   func(f *fixture) { f.startGame() },
	} {
		f := newFixture(t)
		enter(f)
		// The browsers send no heartbeats, so the first tick empties the room.
		equal(t, "open after the silence", f.tickAfter(3*api.HeartbeatEvery+time.Second), true)
		equal(t, "open a minute before its time", f.tickAfter(keep-time.Minute), true)
		if f.tickAfter(keep + time.Minute) {
			t.Fatalf("the room is still open after %v", keep)
		}
		<-f.stopped
		stored, err := f.services.Rooms.Load(t.Context())
		equal(t, "the stored rooms", []any{len(stored), err}, []any{0, nil})
	}
}

func TestARequestWithARefIsAnsweredAfterItsChanges(t *testing.T) {
	f := newFixture(t)
	ann, _ := f.startGame()
	ann.Do(`{"type": "resign", "game": "r-1", "ref": 1}`)
	check.Contains(t, ann.See(`{"ref":1}`), "ann resigned")
	ann.Do(`{"type": "claim", "ref": 2}`)
	ann.See(`{"error":"that seat is not free","ref":2}`)
	ann.Do(`{"type": "rematch"}`)
	ann.Do(`{"type": "stop", "ref": 3}`)
	ann.See(`{"ref":3}`)
	games, err := store.Read(f.services.Club, func(c *club.Club) (int, error) { return len(c.Games()), nil })
	equal(t, "the games that are kept", []any{games, err}, []any{1, nil})
}
