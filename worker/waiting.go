package worker

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

const (
	// reportDelayAfter is how long a move must wait for a busy engine before the coordinator hears of it.
	reportDelayAfter = time.Second
	// A game is given up, to free its slot, once a move has waited so long: for an engine that has made no move, for
	// one that has, and for a model that has, whose moves cost money.
	firstMovePatience, gamePatience, modelPatience = 2 * time.Second, 10 * time.Second, 10 * time.Minute
	// maxDoublings keeps the last two, which double with each game given up, from overflowing.
	maxDoublings = 12
)

// busyEngines is an assignment's player.Waiter. A move waits in its game for a while. Then the game is handed back,
// so that the slot can play others, and the move is asked for in the background until the engine answers.
type busyEngines struct {
	assignment *assignment

	mu      sync.Mutex
	engines map[int]*busyEngine
	// until is when the last wait of any game will have ended, from elapsed.
	until time.Duration
}

// busyEngine is the state of an engine that has made a move wait. It is busy while it has delays, or is probed.
type busyEngine struct {
	why     string
	delays  map[*player.Delay]bool // those that have lasted reportDelayAfter
	probing bool
	// doublings of the patience make sure that games get finished under any limit on the rate of requests.
	doublings int
}

func (e *busyEngine) busy() bool { return e != nil && (e.probing || len(e.delays) > 0) }

// Wait implements player.Waiter. A draining worker does not wait.
func (b *busyEngines) Wait(ctx context.Context, d *player.Delay) bool {
	w := b.assignment.worker
	if w.draining() || !b.allow(d) {
		return false
	}
	select {
	case <-time.After(d.Next):
		return true
	case <-w.options.Drain:
	case <-ctx.Done():
	}
	return false
}

// allow takes note of a delay, and reports whether its game should go on waiting.
func (b *busyEngines) allow(d *player.Delay) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	a, e := b.assignment, b.engines[d.Engine.Index]
	if e == nil {
		e = &busyEngine{delays: map[*player.Delay]bool{}}
		b.engines[d.Engine.Index] = e
	}
	e.why = d.Why
	if d.Waited+d.Next >= reportDelayAfter {
		if !e.busy() {
			a.worker.options.Log.Info("waiting for an engine", "tournament", a.Spec.Name, "engine", d.Engine.Name, "cause", d.Why)
			a.worker.heartbeatSoon()
		}
		e.delays[d] = true
	}
	if d.Waited+d.Next <= e.patience(d) {
		b.until = max(b.until, elapsed()+d.Next)
		return true
	}
	if !e.probing {
		e.probing = true
		if d.HasMoved {
			e.doublings = min(e.doublings+1, maxDoublings)
		}
		ask := d.Detach()
		a.worker.background.Go(func() { b.probe(d.Engine.Index, ask) })
	}
	return false
}

func (e *busyEngine) patience(d *player.Delay) time.Duration {
	switch {
	case !d.HasMoved:
		return firstMovePatience
	case d.Engine.IsModel():
		return modelPatience << e.doublings
	}
	return gamePatience << e.doublings
}

// Done implements player.Waiter.
func (b *busyEngines) Done(d *player.Delay) {
	b.update(d.Engine.Index, func(e *busyEngine) { delete(e.delays, d) })
}

// update changes an engine's state, and tells the coordinator at once if the engine is then no longer busy.
func (b *busyEngines) update(engine int, change func(*busyEngine)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if e := b.engines[engine]; e.busy() {
		change(e)
		if !e.busy() {
			b.assignment.worker.heartbeatSoon()
		}
	}
}

// probe asks for a move until the engine gives any answer but a retry. If that is an error, the next game meets it.
func (b *busyEngines) probe(engine int, ask func(context.Context, player.Player) error) {
	a := b.assignment
	options := a.playerOptions(nil, a.worker.options.deviceOf(0))
	options.Waiter = player.WaitWhile(func(d *player.Delay) bool {
		b.update(engine, func(e *busyEngine) { e.why = d.Why })
		return true
	})
	p := a.worker.host.NewPlayer(a.engines[engine], options)
	defer p.Close()
	_ = ask(a.ctx, p)
	b.update(engine, func(e *busyEngine) { e.probing = false })
}

// report returns why each busy engine is, and whether any game has waited within the last two heartbeats.
func (b *busyEngines) report() (reasons map[int]string, waited bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for engine, e := range b.engines {
		if e.busy() {
			if reasons == nil {
				reasons = map[int]string{}
			}
			reasons[engine] = e.why
		}
		waited = cmp.Or(waited, len(e.delays) > 0)
	}
	return reasons, waited || b.until > 0 && elapsed() < b.until+2*wire.HeartbeatEvery
}

// turnsAway reports whether a span must be handed back because one of its engines is away. It first holds on to it
// for a moment, since the coordinator queues it again at once if another worker may be able to play it.
func (b *busyEngines) turnsAway(span wire.Span) bool {
	b.mu.Lock()
	away := false
	for _, engine := range span.Engines {
		away = away || b.engines[engine] != nil && b.engines[engine].probing
	}
	b.mu.Unlock()
	if away {
		_ = retry.Sleep(b.assignment.ctx, pullWait) // the span is handed back either way
	}
	return away
}
