package lobby

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/accounts"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/ratelimit"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/roomserver"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/input"
)

const (
	// maxRooms does not count the rooms of the daily knockout.
	maxRooms                             = 200
	maxClockSeconds, maxIncrementSeconds = 3 * 60 * 60, 60
	// A room is not closed for a new one until it has been empty for minEmpty, as its people may be reconnecting.
	minEmpty = 3 * room.ReconnectGrace
)

var roomsOpened = ratelimit.Rule{Name: "rooms opened from an address", Burst: 100, Refill: 5 * time.Second}

// Listings describes the open rooms, the fullest first.
func (l *Lobby) Listings() (list []room.Listing) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, server := range l.rooms {
		list = append(list, server.Summary().Listing)
	}
	slices.SortFunc(list, func(a, b room.Listing) int { return cmp.Or(b.People-a.People, cmp.Compare(a.ID, b.ID)) })
	return list
}

// findRoom returns nil if no open room has the ID.
func (l *Lobby) findRoom(id string) *roomserver.Server {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.rooms[id]
}

func (l *Lobby) hasRoom(id string) bool { return l.findRoom(id) != nil }

// startRoom runs a server for a room, and lists the room until the server stops.
func (l *Lobby) startRoom(state room.State, now time.Time) *roomserver.Server {
	server := roomserver.New(l.ctx, l.services, state, now)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.rooms[state.ID] = server
	if l.ctx.Err() == nil {
		l.running.Go(func() {
			server.Run()
			l.mu.Lock()
			defer l.mu.Unlock()
			delete(l.rooms, state.ID)
		})
	}
	return server
}

// openKnockoutRoom need not check that the room is stored: a pairing without a room gets a new one after a restart.
func (l *Lobby) openKnockoutRoom(state room.State, now time.Time) {
	l.startRoom(state, now).SaveInBackground()
}

// openRoom opens a new room, whose moderator is the sender of the request.
func (l *Lobby) openRoom(request api.ClubRequest) (room.Listing, error) {
	asked, err := decodeBody[api.NewRoom](request)
	if err != nil {
		return room.Listing{}, err
	}
	moderator, err := l.accounts.Identify(request.Member, asked.Guest)
	if err != nil {
		return room.Listing{}, err
	}
	settings, err := roomSettings(asked, moderator)
	if err != nil {
		return room.Listing{}, err
	}
	return l.open(request, room.State{ID: strings.ToLower(rand.Text()[:10]), Title: room.TitleFor(moderator.Name), Moderator: moderator, Settings: settings})
}

// open starts and stores a new room, within the limits on rooms.
func (l *Lobby) open(request api.ClubRequest, state room.State) (room.Listing, error) {
	if err := l.limiter.Try(roomsOpened, request.Address); err != nil {
		return room.Listing{}, err
	}
	server := l.startRoom(state, time.Now())
	if err := l.enforceRoomLimit(server); err != nil {
		server.Close()
		return room.Listing{}, err
	}
	return server.Summary().Listing, server.Save()
}

func roomSettings(asked api.NewRoom, moderator room.Identity) (room.Settings, error) {
	rules := board.Rules(cmp.Or(asked.Rules, string(board.Othello)))
	switch {
	case rules == board.AntiOthello:
		return room.Settings{}, input.Errorf("a room cannot play anti-othello; use othello or reversi")
	case rules != board.Othello && rules != board.Reversi:
		return room.Settings{}, input.Errorf("unknown rules %.20q; use othello or reversi", rules)
	case asked.ClockSeconds < 0 || asked.ClockSeconds > maxClockSeconds || asked.IncrementSeconds < 0 || asked.IncrementSeconds > maxIncrementSeconds:
		return room.Settings{}, input.Errorf("a clock has up to %d seconds, and gains up to %d a move", maxClockSeconds, maxIncrementSeconds)
	case asked.Ladder && !moderator.Member:
		return room.Settings{}, input.Errorf("only a member can open a ladder room; sign in first")
	}
	return room.Settings{Rules: rules, Clock: time.Duration(asked.ClockSeconds) * time.Second, Increment: time.Duration(asked.IncrementSeconds) * time.Second, Ladder: asked.Ladder}, nil
}

// enforceRoomLimit closes the room that has been empty longest if the new room makes too many,
// and fails if none is empty. A room with an unfinished game is closed only as a last resort.
func (l *Lobby) enforceRoomLimit(newRoom *roomserver.Server) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	counted := slices.DeleteFunc(slices.Collect(maps.Values(l.rooms)), func(s *roomserver.Server) bool { return s.Summary().Knockout || s.Stopping() })
	if len(counted) <= maxRooms {
		return nil
	}
	empty := slices.DeleteFunc(counted, func(s *roomserver.Server) bool {
		since := s.Summary().EmptySince
		return s == newRoom || since.IsZero() || time.Since(since) < minEmpty
	})
	if len(empty) == 0 {
		return &api.Refusal{Status: http.StatusServiceUnavailable, Message: fmt.Sprintf("all %d rooms are in use; join one, or try again later", maxRooms)}
	}
	slices.MinFunc(empty, func(a, b *roomserver.Server) int {
		x, y := a.Summary(), b.Summary()
		return cmp.Or(len(x.Playing)-len(y.Playing), x.EmptySince.Compare(y.EmptySince))
	}).Close()
	return nil
}

// enterRoom connects a browser to a room, and returns the NATS subject on which the room listens to that browser.
func (l *Lobby) enterRoom(request api.ClubRequest) (subject string, err error) {
	server := l.findRoom(request.ID)
	if server == nil {
		return "", api.NotFound("there is no such room; it may have been closed")
	}
	entry, err := decodeBody[api.EnterRoom](request)
	if err != nil {
		return "", err
	}
	who, err := l.accounts.Identify(request.Member, entry.Guest)
	who = who.InBrowser(entry.Browser)
	if err == nil {
		subject, err = server.Connect(who, entry.Inbox)
	} else if errors.Is(err, accounts.ErrNameTaken) {
		// A guest may finish a game even if somebody has since signed up under the guest's name.
		subject, err = server.ConnectPlayer(who, entry.Inbox)
	}
	if errors.Is(err, roomserver.ErrNotSeated) {
		return "", accounts.ErrNameTaken
	} else if refusal, ok := errors.AsType[*room.Refusal](err); ok {
		return "", &api.Refusal{Status: http.StatusForbidden, Reason: refusal.Reason, Message: refusal.Text}
	} else if err == nil && who.Member {
		server.EndWithToken(entry.Inbox, request.Member)
	}
	return subject, err
}
