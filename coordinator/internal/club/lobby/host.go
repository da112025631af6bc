package lobby

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
)

const (
	tickEvery = 200 * time.Millisecond
	// An empty room is closed after the first of these, or the second if its game is unfinished.
	keepEmpty, keepUnfinished = 10 * time.Minute, 24 * time.Hour
)

var errClosed = errors.New("the room has been closed")

// host is the one goroutine that has a room.
type host struct {
	lobby   *Lobby
	ctx     context.Context
	stop    context.CancelCauseFunc
	work    chan func()
	outside atomic.Pointer[outside]

	// The rest belongs to the goroutine.

	room  *room.Room
	links map[string]*link // by person
	// saved is the state that the store has, and filed the last game that the club has.
	saved   []byte
	filed   string
	retryAt time.Time
	// thinking stops the bot that has been asked, and is nil if none has.
	thinking context.CancelFunc
	asked    room.BotTurn
}

// outside is what other goroutines may know of a room.
type outside struct {
	room.Listing
	emptied time.Time
	tie     bool
}

func furnish(state room.State, now time.Time) *room.Room {
	return room.New(state, rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())), now)
}

func (l *Lobby) host(state room.State, now time.Time) *host {
	h := &host{lobby: l, work: make(chan func(), 256), links: map[string]*link{}, room: furnish(state, now)}
	h.ctx, h.stop = context.WithCancelCause(l.ctx)
	h.saved, _ = json.Marshal(state) // texts and numbers always encode
	h.showOutside()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.hosts[state.ID] = h; l.ctx.Err() == nil {
		l.running.Go(h.loop)
	}
	return h
}

func (h *host) showOutside() {
	h.outside.Store(&outside{h.room.Listing(), h.room.Emptied(), h.room.Tie != nil})
}

// close ends the room for good.
func (h *host) close() { h.stop(errClosed) }

// post waits for the room to take the work, which holds up only the one who sent it.
func (h *host) post(work func()) {
	select {
	case h.work <- work:
	case <-h.ctx.Done():
	}
}

func (h *host) call(work func() error) error {
	done := make(chan error, 1)
	h.post(func() { done <- work() })
	select {
	case err := <-done:
		return err
	case <-h.ctx.Done():
		return context.Cause(h.ctx)
	}
}

func (h *host) loop() {
	tick := time.NewTicker(tickEvery)
	defer tick.Stop()
	for {
		select {
		case work := <-h.work:
			work()
		case now := <-tick.C:
			h.tick(now)
		case <-h.ctx.Done():
			h.end()
			return
		}
		h.spread()
	}
}

func (h *host) tick(now time.Time) {
	for _, link := range h.links {
		if now.Sub(link.heard) > 3*api.BeatEvery {
			h.hangUp(link, nil)
		}
	}
	r := h.room
	r.Tick(now)
	keep := keepEmpty
	if r.Game != nil && r.Game.End == nil || r.Tie != nil && r.Tie.Outcome == nil {
		keep = keepUnfinished
	}
	if !r.Emptied().IsZero() && now.Sub(r.Emptied()) > keep && h.retryAt.IsZero() {
		h.close()
	}
}

func (h *host) end() {
	for _, link := range h.links {
		h.hangUp(link, nil)
	}
	l := h.lobby
	if errors.Is(context.Cause(h.ctx), errClosed) {
		_ = l.store.remove(l.ctx, h.room.ID) // else it is closed again after a restart
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.hosts, h.room.ID)
}

func (h *host) save() error {
	state, err := json.Marshal(h.room.State)
	if err == nil {
		err = h.lobby.Fit()
	}
	if err == nil {
		err = h.lobby.store.save(h.ctx, h.room.ID, state)
	}
	if err == nil {
		h.saved = state
	}
	return err
}

// spread stores what has changed and only then tells it, so that nobody sees a move that a crash could take back.
func (h *host) spread() {
	news := h.room.News()
	if news.Save {
		if err := h.save(); err != nil {
			h.rewind(err)
			return
		}
	}
	h.file()
	if news.Game {
		h.broadcast(message{Table: new(h.room.Table())})
	}
	if news.People {
		h.broadcast(message{People: h.room.People()})
	}
	if news.Lines != nil {
		h.broadcast(message{Lines: news.Lines})
	}
	for _, id := range news.Expelled {
		h.hangUp(h.links[id], room.ErrRemoved)
	}
	if news.Game || news.People {
		h.showOutside()
	}
	h.consultBot()
}

// rewind goes back to what is stored, as a restart would. Browsers come back by themselves.
func (h *host) rewind(cause error) {
	if h.ctx.Err() != nil {
		return
	}
	h.lobby.Log.Warn("a room could not be stored", "cause", cause)
	h.broadcast(message{Error: "that could not be stored, and has been taken back: " + cause.Error()})
	for _, link := range h.links {
		h.hangUp(link, nil)
	}
	h.stopBot()
	var state room.State
	_ = json.Unmarshal(h.saved, &state) // we encoded it
	h.room = furnish(state, time.Now())
}

func (h *host) stopBot() {
	if h.thinking != nil {
		h.thinking()
	}
	h.thinking = nil
}

// consultBot has the bot whose turn it is think, and stops one whose answer is no longer wanted.
func (h *host) consultBot() {
	turn, wanted := h.room.Thinker()
	if h.thinking != nil && wanted && turn.Game == h.asked.Game && len(turn.Moves) == len(h.asked.Moves) {
		return
	}
	if h.stopBot(); !wanted {
		return
	}
	ctx, stop := context.WithCancel(h.ctx)
	h.thinking, h.asked = stop, turn
	go h.lobby.bots.think(ctx, turn, func(a room.BotAnswer) {
		h.post(func() { h.room.BotMoved(turn, a, time.Now()) })
	})
}
