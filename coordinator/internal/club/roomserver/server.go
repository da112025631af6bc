// Package roomserver runs one open room. It gives the pure room.Room a goroutine and
// a clock, connects browsers and bots to it, and stores its state and its results.
package roomserver

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/bots"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
)

const (
	tickEvery = 200 * time.Millisecond
	// An empty room is closed after keepEmpty, or after keepUnfinished if its game is unfinished.
	keepEmpty, keepUnfinished = 10 * time.Minute, 24 * time.Hour
)

var errClosed = errors.New("the room has been closed")

// Services are what the servers of all rooms share.
type Services struct {
	NATS  *nats.Conn
	Club  *store.Club
	Rooms *store.Rooms
	Bots  *bots.Roster
	Mover *bots.Mover
	Log   *slog.Logger
}

// Server runs one room. Its exported methods are safe for concurrent use.
type Server struct {
	services Services
	// ctx ends when the room is closed or the coordinator stops; parentCtx only in the second case.
	ctx, parentCtx context.Context
	cancel         context.CancelCauseFunc
	tasks          chan func()
	summary        atomic.Pointer[Summary]

	// Only the goroutine of Run uses the fields below.

	room        *room.Room
	connections map[string]*connection // by person's ID
	followed    followed
	// savedState is the JSON of the state that was last stored.
	savedState []byte
	// recordedID is the ID of the last result that the club has stored.
	recordedID string
	// retryRecordAt is when to try again to store a result, or zero if none has failed.
	retryRecordAt time.Time
	// botTurn is the turn that a bot has been asked to play. cancelBot is nil if there is none.
	botTurn   room.BotTurn
	cancelBot context.CancelFunc
}

// Summary is a snapshot of a room for other goroutines.
type Summary struct {
	room.Listing
	// EmptySince is zero while anybody is connected.
	EmptySince time.Time
	// Knockout is true if the room was opened for a pairing of the daily knockout.
	Knockout bool
}

// New returns a server for a new or a stored room. Nothing happens until Run is called.
func New(ctx context.Context, services Services, state room.State, now time.Time) *Server {
	s := &Server{services: services, parentCtx: ctx, tasks: make(chan func(), 256), connections: map[string]*connection{}, room: newRoom(state, now)}
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	s.savedState, _ = json.Marshal(state) // strings and numbers always encode
	s.updateSummary()
	return s
}

func newRoom(state room.State, now time.Time) *room.Room {
	return room.New(state, rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())), now)
}

// Summary returns the room as it was after its latest change.
func (s *Server) Summary() *Summary { return s.summary.Load() }

func (s *Server) updateSummary() {
	s.summary.Store(&Summary{s.room.Listing(), s.room.EmptySince(), s.room.Pairing != nil})
}

// Close makes Run disconnect everybody, delete the room from the store and return.
func (s *Server) Close() { s.cancel(errClosed) }

// Stopping reports whether the room has been closed, or the context of New has ended.
func (s *Server) Stopping() bool { return s.ctx.Err() != nil }

// Save stores the room's state. Only a new room needs this, as every change is stored.
func (s *Server) Save() error { return s.call(s.save) }

// SaveInBackground is Save without waiting for the outcome.
func (s *Server) SaveInBackground() { s.enqueue(func() { _ = s.save() }) }

// enqueue hands a task to the room's goroutine. While the queue is full, only the sender waits.
func (s *Server) enqueue(task func()) {
	select {
	case s.tasks <- task:
	case <-s.ctx.Done():
	}
}

// call runs a task on the room's goroutine, and waits for its error.
func (s *Server) call(task func() error) error {
	done := make(chan error, 1)
	s.enqueue(func() { done <- task() })
	select {
	case err := <-done:
		return err
	case <-s.ctx.Done():
		return context.Cause(s.ctx)
	}
}

// Run serves the room until it is closed, or until the context of New ends, which leaves the room in the store.
func (s *Server) Run() {
	ticker := time.NewTicker(tickEvery)
	defer ticker.Stop()
	for {
		select {
		case task := <-s.tasks:
			s.followMembers()
			task()
		case now := <-ticker.C:
			s.followMembers()
			s.tick(now)
		case <-s.ctx.Done():
			closed := errors.Is(context.Cause(s.ctx), errClosed)
			if !closed {
				s.broadcast(message{Paused: true})
			}
			s.disconnectAll()
			if closed {
				_ = s.services.Rooms.Delete(s.parentCtx, s.room.ID) // if this fails, the room is closed again after a restart
			}
			return
		}
		s.commitChanges()
	}
}

func (s *Server) tick(now time.Time) {
	for _, conn := range s.connections {
		if now.Sub(conn.lastHeard) > 3*api.HeartbeatEvery {
			s.disconnect(conn)
		}
	}
	s.room.Tick(now)
	keep, emptySince := keepEmpty, s.room.EmptySince()
	if s.room.Unfinished() {
		keep = keepUnfinished
	}
	if !emptySince.IsZero() && now.Sub(emptySince) > keep && !s.resultPending() {
		s.Close()
	}
}

func (s *Server) save() error {
	state, err := json.Marshal(s.room.State)
	if err == nil {
		err = s.services.Rooms.Save(s.ctx, s.room.ID, state)
	}
	if err == nil {
		s.savedState = state
	}
	return err
}

// commitChanges stores the room's changes and only then sends them to the browsers,
// so that nobody sees a move that a crash could undo.
func (s *Server) commitChanges() {
	changes := s.room.TakeChanges()
	if changes.State {
		if err := s.save(); err != nil {
			s.rollBack(err)
			return
		}
	}
	s.recordResult()
	if changes.Listing {
		s.broadcast(message{Room: new(s.room.Listing())})
	}
	if changes.Table {
		s.broadcast(message{Table: new(s.room.Table())})
	}
	if changes.People {
		s.broadcast(message{People: s.room.People()})
	}
	if changes.Lines != nil {
		s.broadcast(message{Lines: changes.Lines})
	}
	for _, id := range changes.Removed {
		s.expel(id, room.ErrRemoved)
	}
	if changes.Table || changes.People {
		s.updateSummary()
	}
	s.askBot()
}

// rollBack returns the room to its stored state, as a restart would. Browsers reconnect by themselves.
func (s *Server) rollBack(cause error) {
	if s.Stopping() {
		return
	}
	s.services.Log.Warn("a room could not be stored", "cause", cause)
	s.broadcast(message{Error: "that could not be stored, and has been taken back: " + cause.Error()})
	s.disconnectAll()
	s.stopBot()
	var state room.State
	_ = json.Unmarshal(s.savedState, &state) // this server encoded it
	s.room = newRoom(state, time.Now())
}

// askBot asks for a move if it is a bot's turn, and cancels a request whose answer is no longer needed.
func (s *Server) askBot() {
	turn, needed := s.room.BotToMove()
	if needed && s.cancelBot != nil && turn.Game == s.botTurn.Game && len(turn.Moves) == len(s.botTurn.Moves) {
		return
	}
	s.stopBot()
	if !needed {
		return
	}
	ctx, cancel := context.WithCancel(s.ctx)
	s.botTurn, s.cancelBot = turn, cancel
	go s.services.Mover.Move(ctx, turn, func(answer room.BotAnswer) {
		s.enqueue(func() { s.room.BotAnswered(turn, answer, time.Now()) })
	})
}

func (s *Server) stopBot() {
	if s.cancelBot != nil {
		s.cancelBot()
	}
	s.cancelBot = nil
}
