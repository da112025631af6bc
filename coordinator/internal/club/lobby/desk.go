package lobby

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// Workers keep asking for errands for this long after the last one.
const errandsLinger = 2 * time.Minute

// desk is where workers pick up bots' moves to make.
type desk struct {
	wake func()

	mu      sync.Mutex
	errands []*errand
	last    time.Time
	// posted is closed and dropped when there is a new errand.
	posted chan struct{}
}

type errand struct {
	*wire.Errand
	// worker has taken it, and was last heard from at seen.
	worker string
	seen   time.Time
	done   chan wire.ErrandReport
}

// post offers an errand for a while, and then waits for the worker that took it, if that lives.
func (d *desk) post(ctx context.Context, wanted *wire.Errand, offer time.Duration) wire.ErrandReport {
	e, t := &errand{Errand: new(*wanted), done: make(chan wire.ErrandReport, 1)}, wanted.Spec.Timeouts
	d.mu.Lock()
	if d.errands = append(d.errands, e); d.posted != nil {
		close(d.posted)
	}
	first := time.Since(d.last) > errandsLinger
	d.posted, d.last = nil, time.Now()
	d.mu.Unlock()
	if first {
		d.wake()
	}
	defer func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.errands = slices.DeleteFunc(d.errands, func(other *errand) bool { return other == e })
	}()
	for deadline := time.Now().Add(offer + 2*t.Start + t.Move); ; offer = time.Second {
		select {
		case report := <-e.done:
			return report
		case <-ctx.Done():
			return wire.ErrandReport{Cause: "its move is no longer wanted"}
		case <-time.After(offer):
		}
		d.mu.Lock()
		worker, silence := e.worker, time.Since(e.seen)
		d.mu.Unlock()
		if worker == "" {
			return wire.ErrandReport{Cause: "no worker that can run it is free"}
		} else if silence > wire.Lease || time.Now().After(deadline) {
			return wire.ErrandReport{Cause: "the worker that was running it has not answered"}
		}
	}
}

// Heard takes a worker's heartbeat, and reports whether it should ask for errands.
func (l *Lobby) Heard(worker string) bool {
	d := &l.bots.desk
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, e := range d.errands {
		if e.worker == worker {
			e.seen = time.Now()
		}
	}
	return time.Since(d.last) < errandsLinger
}

// Errand takes a worker's report, and gives its next errand, or nil after a short wait.
func (l *Lobby) Errand(hello wire.Hello) *wire.Errand {
	for patience := time.After(wire.ErrandWait); ; {
		next, posted := l.bots.desk.exchange(hello)
		if next != nil || hello.Draining {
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

func (d *desk) exchange(hello wire.Hello) (next *wire.Errand, posted <-chan struct{}) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, e := range d.errands {
		bot := &e.Spec.Engines[0]
		able := !hello.Draining && (bot.Command == nil || hello.Trust) && (bot.Use == "" || slices.Contains(hello.Engines, bot.Use))
		if e.worker == hello.ID && e.ID == hello.Errand.ID && len(e.done) == 0 {
			e.done <- *hello.Errand
		} else if e.worker == "" && next == nil && able {
			next, e.worker, e.seen = e.Errand, hello.ID, time.Now()
		}
	}
	if d.posted == nil {
		d.posted = make(chan struct{})
	}
	return next, d.posted
}
