package lobby

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// Workers keep asking for errands for this long after the last one.
const pollLinger = 2 * time.Minute

// botMoveQueue is where workers pick up bots' moves to make.
type botMoveQueue struct {
	wake func()

	mu    sync.Mutex
	moves []*queuedMove
	last  time.Time
	// posted is closed and dropped when there is a new errand.
	posted chan struct{}
}

type queuedMove struct {
	*wire.BotMoveRequest
	// worker has taken it, and was last heard from at seen.
	worker string
	seen   time.Time
	done   chan wire.BotMoveResult
}

// post offers an errand for a while, and then waits for the worker that took it, if that lives.
func (d *botMoveQueue) post(ctx context.Context, wanted *wire.BotMoveRequest, offer time.Duration) wire.BotMoveResult {
	e, t := &queuedMove{BotMoveRequest: new(*wanted), done: make(chan wire.BotMoveResult, 1)}, wanted.Spec.Timeouts
	d.mu.Lock()
	if d.moves = append(d.moves, e); d.posted != nil {
		close(d.posted)
	}
	first := time.Since(d.last) > pollLinger
	d.posted, d.last = nil, time.Now()
	d.mu.Unlock()
	if first {
		d.wake()
	}
	defer func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.moves = slices.DeleteFunc(d.moves, func(other *queuedMove) bool { return other == e })
	}()
	for deadline := time.Now().Add(offer + 2*t.Start + t.Move); ; offer = time.Second {
		select {
		case report := <-e.done:
			return report
		case <-ctx.Done():
			return wire.BotMoveResult{Cause: "its move is no longer wanted"}
		case <-time.After(offer):
		}
		d.mu.Lock()
		worker, silence := e.worker, time.Since(e.seen)
		d.mu.Unlock()
		if worker == "" {
			return wire.BotMoveResult{Cause: "no worker that can run it is free"}
		} else if silence > wire.WorkerTimeout || time.Now().After(deadline) {
			return wire.BotMoveResult{Cause: "the worker that was running it has not answered"}
		}
	}
}

// WantsBotMoves takes a worker's heartbeat, and reports whether it should ask for errands.
func (l *Lobby) WantsBotMoves(worker string) bool {
	d := &l.bots.queue
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, e := range d.moves {
		if e.worker == worker {
			e.seen = time.Now()
		}
	}
	return time.Since(d.last) < pollLinger
}

// PollBotMove takes a worker's report, and gives its next errand, or nil after a short wait.
func (l *Lobby) PollBotMove(poll wire.BotMovePoll) *wire.BotMoveRequest {
	for patience := time.After(wire.BotMovePollWait); ; {
		next, posted := l.bots.queue.exchange(poll)
		if next != nil || poll.Draining {
			return next
		}
		select {
		case <-posted:
		case <-patience:
			return nil
		case <-l.ctx.Done():
			return nil
		}
	}
}

func (d *botMoveQueue) exchange(poll wire.BotMovePoll) (next *wire.BotMoveRequest, posted <-chan struct{}) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, e := range d.moves {
		bot := &e.Spec.Engines[0]
		able := !poll.Draining && (bot.Command == nil || poll.Trust) && (bot.Use == "" || slices.Contains(poll.Engines, bot.Use))
		if e.worker == poll.ID && e.ID == poll.Last.ID && len(e.done) == 0 {
			e.done <- poll.Last
		} else if e.worker == "" && next == nil && able {
			next, e.worker, e.seen = e.BotMoveRequest, poll.ID, time.Now()
		}
	}
	if d.posted == nil {
		d.posted = make(chan struct{})
	}
	return next, d.posted
}
