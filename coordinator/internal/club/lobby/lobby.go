// Package lobby runs a coordinator's rooms and its club: it gives the pure
// packages room and club their storage, their clock and their connections.
package lobby

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/config/cron"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
)

const (
	maxRooms, roomsByAddress    = 200, 100
	longestClock, mostIncrement = 3 * 60 * 60, 60 // seconds
)

// Options is what the admin has chosen.
type Options struct {
	// Engines, unless it is nil, has those that may take a seat beside the built-ins.
	Engines *spec.Tournament
	// Daily is nil if no knockout is held. ShowUp is how long a player has to come to a round.
	Daily  *cron.Schedule
	ShowUp time.Duration
}

// Ground is what a coordinator gives its lobby.
type Ground struct {
	Conn     *broker.Conn
	Journal  *journal.Log
	Replicas int
	// Fit fails while nothing should be stored.
	Fit func() error
	// Wake has the workers report in.
	Wake func()
	Log  *slog.Logger
}

// Lobby is safe for concurrent use.
type Lobby struct {
	Ground
	options Options
	ctx     context.Context
	running sync.WaitGroup
	store   roomStore
	bots    *botRoster
	gate    gate

	// clubMu is held while an event is stored. The club is nil when it has to be loaded.
	clubMu sync.Mutex
	club   *store.Club

	mu    sync.Mutex
	hosts map[string]*host
}

// Open takes up the stored rooms. The lobby works until life ends; ctx bounds only the opening.
func Open(ctx, life context.Context, ground Ground, options Options) (*Lobby, error) {
	l := &Lobby{Ground: ground, options: options, ctx: life, hosts: map[string]*host{}, store: roomStore{js: ground.Conn.JS, replicas: ground.Replicas}}
	l.bots, l.gate = newBotRoster(options.Engines, ground.Wake), newGate()
	states, err := l.store.load(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the rooms: %w", err)
	}
	for _, state := range states {
		l.host(state, time.Now())
	}
	if options.Daily != nil || len(states) > 0 {
		l.running.Go(l.holdDailies)
	}
	return l, nil
}

// Wait returns when all has stopped, after life has ended.
func (l *Lobby) Wait() { l.running.Wait() }

// consult lends the club to a function, and stores the events that it gives.
func (l *Lobby) consult(decide func(*club.Club) ([]club.Event, error)) (err error) {
	l.clubMu.Lock()
	defer l.clubMu.Unlock()
	if l.club == nil {
		if l.club, err = store.LoadClub(l.ctx, l.Journal); err != nil {
			return err
		}
	}
	events, err := decide(l.club.Club)
	for i := 0; err == nil && i < len(events); i++ {
		if events[i].At, err = time.Now().UTC(), l.Fit(); err != nil {
			break
		} else if err = l.club.Record(l.ctx, events[i]); err != nil {
			l.club = nil // the log may hold more or less
		}
	}
	return err
}

// read is consult for a function that changes nothing.
func read[T any](l *Lobby, look func(*club.Club) (T, error)) (value T, err error) {
	err = l.consult(func(c *club.Club) (_ []club.Event, err error) {
		value, err = look(c)
		return nil, err
	})
	return value, err
}

func body[T any](v api.Visit) (value T, err error) {
	if json.Unmarshal(v.Body, &value) != nil {
		example, _ := json.Marshal(value) // it has just been decoded into
		err = input.Errorf("the body must be a JSON object with fields of the right types, like %s", example)
	}
	return value, err
}

// Visit answers a request.
func (l *Lobby) Visit(v api.Visit) (any, error) {
	switch v.Topic {
	case api.OfRooms:
		return api.Cut(l.Listings(), v.Window), nil
	case api.ToOpen:
		return l.openRoom(v)
	case api.ToEnter:
		return l.enter(v)
	case api.ToSignUp, api.ToSignIn, api.ToReset:
		return l.account(v)
	case api.ToClaim, api.ToConfirm, api.ToDispute, api.ToSettle, api.ToEnrol, api.ToWithdraw:
		return api.Done{}, l.consult(func(c *club.Club) ([]club.Event, error) {
			event, err := l.change(c, v)
			return []club.Event{event}, err
		})
	}
	return read(l, func(c *club.Club) (any, error) { return l.show(c, v) })
}

// Listings describes the rooms, the fullest first.
func (l *Lobby) Listings() (list []room.Listing) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, h := range l.hosts {
		list = append(list, h.outside.Load().Listing)
	}
	slices.SortFunc(list, func(a, b room.Listing) int { return cmp.Or(b.People-a.People, cmp.Compare(a.ID, b.ID)) })
	return list
}

func (l *Lobby) find(id string) *host {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.hosts[id]
}

func (l *Lobby) openRoom(v api.Visit) (room.Listing, error) {
	asked, err := body[api.NewRoom](v)
	var who room.Identity
	if err == nil {
		who, err = l.identify(v.Member, asked.Guest)
	}
	rules := board.Rules(cmp.Or(asked.Rules, string(board.Othello)))
	switch {
	case err != nil:
	case rules != board.Othello && rules != board.Reversi:
		err = input.Errorf("unknown rules %.20q; use othello or reversi", rules)
	case asked.ClockSeconds < 0 || asked.ClockSeconds > longestClock || asked.IncrementSeconds < 0 || asked.IncrementSeconds > mostIncrement:
		err = input.Errorf("a clock has up to %d seconds, and gains up to %d a move", longestClock, mostIncrement)
	case asked.Ladder && !who.Member:
		err = input.Errorf("only a member can open a ladder room; sign in first")
	default:
		err = l.gate.try("rooms "+v.Address, roomsByAddress, addressRefill)
	}
	if err != nil {
		return room.Listing{}, err
	}
	h := l.host(room.State{
		ID: strings.ToLower(rand.Text()[:10]), Title: who.Name + "’s room", Moderator: who,
		Settings: room.Settings{Rules: rules, Clock: time.Duration(asked.ClockSeconds) * time.Second, Increment: time.Duration(asked.IncrementSeconds) * time.Second, Ladder: asked.Ladder},
	}, time.Now())
	if err := l.makeWay(h); err != nil {
		h.close()
		return room.Listing{}, err
	}
	return h.outside.Load().Listing, h.call(func() error { return h.save() })
}

// makeWay closes the room that has been empty longest, if a new one makes too many. One with an unfinished game goes last.
func (l *Lobby) makeWay(newcomer *host) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	open := slices.DeleteFunc(slices.Collect(maps.Values(l.hosts)), func(h *host) bool { return h.outside.Load().tie || h.ctx.Err() != nil })
	if len(open) <= maxRooms {
		return nil
	}
	empty := slices.DeleteFunc(open, func(h *host) bool {
		emptied := h.outside.Load().emptied
		return h == newcomer || emptied.IsZero() || time.Since(emptied) < 3*room.Grace
	})
	if len(empty) == 0 {
		return &api.Refusal{Status: http.StatusServiceUnavailable, Message: fmt.Sprintf("all %d rooms are in use; join one, or try again later", maxRooms)}
	}
	slices.MinFunc(empty, func(a, b *host) int {
		x, y := a.outside.Load(), b.outside.Load()
		return cmp.Or(len(x.Playing)-len(y.Playing), x.emptied.Compare(y.emptied))
	}).close()
	return nil
}
