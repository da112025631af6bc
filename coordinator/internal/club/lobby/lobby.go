// Package lobby is the coordinator's entry point to the club. It holds the open
// rooms, and routes each of the dashboard's requests to the package that answers it.
package lobby

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/accounts"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/bots"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/daily"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/ratelimit"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/roomserver"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/config/cron"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// Options are the admin's settings for the club.
type Options struct {
	// Engines is a config whose engines may take a seat, as the built-ins always may. It may be nil.
	Engines *spec.Tournament
	// Daily is when the members' knockout begins, or nil if none is held.
	Daily *cron.Schedule
	// ShowUp is how long a player has to show up for a round of the knockout.
	ShowUp time.Duration
}

// Dependencies are what a lobby needs from its coordinator.
type Dependencies struct {
	Conn    *broker.Conn
	Journal *journal.Log
	// Replicas is how many copies of the rooms' stream a NATS cluster keeps.
	Replicas int
	// CanStore fails while nothing may be stored, such as when the disk is nearly full.
	CanStore func() error
	// WakeWorkers asks every worker to send a heartbeat now.
	WakeWorkers func()
	Contests    bots.Contests
	Log         *slog.Logger
}

// Lobby holds a coordinator's open rooms. It is safe for concurrent use.
type Lobby struct {
	// Queue answers the workers that poll for bots' moves.
	*bots.Queue

	ctx      context.Context
	running  sync.WaitGroup
	club     *store.Club
	limiter  ratelimit.Limiter
	accounts *accounts.Accounts
	daily    *daily.Organiser
	services roomserver.Services

	// mu may be locked while the club is locked, but not the other way round.
	mu    sync.Mutex
	rooms map[string]*roomserver.Server // by ID
}

// Open starts a lobby and reopens the stored rooms. The lobby runs until lifetime ends; ctx bounds only this call.
func Open(ctx, lifetime context.Context, deps Dependencies, options Options) (*Lobby, error) {
	roomStore := store.NewRooms(deps.Conn.JS, deps.Replicas, deps.CanStore)
	stored, err := roomStore.Load(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the rooms: %w", err)
	}
	l := &Lobby{
		Queue: bots.NewQueue(lifetime, deps.WakeWorkers),
		ctx:   lifetime,
		club:  store.NewClub(lifetime, deps.Journal, deps.CanStore),
		rooms: map[string]*roomserver.Server{},
	}
	roster := bots.NewRoster(options.Engines, deps.Contests)
	l.accounts = accounts.New(l.club, roster, &l.limiter)
	l.services = roomserver.Services{NATS: deps.Conn.NATS, Club: l.club, Rooms: roomStore, Bots: roster, Mover: bots.NewMover(roster, l.Queue), Log: deps.Log}
	l.daily = &daily.Organiser{
		Schedule: options.Daily, ShowUp: options.ShowUp, Club: l.club, Limiter: &l.limiter, Log: deps.Log,
		HasRoom: l.hasRoom, OpenRoom: l.openKnockoutRoom,
	}
	for _, state := range stored {
		l.startRoom(state, time.Now())
	}
	l.running.Go(func() { roomStore.KeepMarked(lifetime) })
	// A stored room may belong to a knockout that began before the schedule was turned off.
	if options.Daily != nil || len(stored) > 0 {
		l.running.Go(func() { l.daily.Run(lifetime) })
	}
	return l, nil
}

// Wait returns once the lobby's lifetime has ended, and its rooms have stopped and been marked.
func (l *Lobby) Wait() {
	l.running.Wait()
	if l.services.NATS.IsConnected() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(l.ctx), 3*time.Second)
		defer cancel()
		_ = l.services.Rooms.Mark(ctx) // the earlier mark stays true
	}
}
