// Package notify tells a webhook when a run ends. It follows the tournaments' views on a goroutine of its own, so
// that no game waits for it.
//
// A run is noted in the store when its play begins, and its end turns that note into a message, which stays until it
// is delivered. So a restart loses no end, and runs that ended before are never told.
package notify

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	lookEvery = 100 * time.Millisecond
	// thenWait is how long a message waits to say what the config's key then has started.
	thenWait = 3 * time.Second
	// failureWait keeps a view's failure from being told as play goes on again, before the next view is published.
	failureWait = time.Second
	// maxUnsent bounds a tournament's messages, so that they fit in one NATS message. The oldest go first.
	maxUnsent = 50
	// rememberedEnds is how many ends are kept in mind, so that none is told twice.
	rememberedEnds = 4096
)

// Tournaments is where a Notifier looks for ends.
type Tournaments interface {
	// Peek returns a tournament's view, or nil if that cannot be had yet, and whether the tournament still exists.
	Peek(ctx context.Context, id, name string) (v *view.Tournament, exists bool)
	// LeaseLapsed reports whether another coordinator may be leading.
	LeaseLapsed() bool
}

// Config is what a Notifier needs.
type Config struct {
	// URL may have {author}. It is never logged or stored.
	URL      string
	JS       jetstream.JetStream
	Replicas int
	Log      *slog.Logger
	Metrics  prometheus.Registerer
	// Contest returns the progress of the contest with an id, and whether that still exists.
	Contest func(id string) (p report.Progress, exists bool)
}

// Notifier tells of ends. Its methods are safe for concurrent use.
type Notifier struct {
	config   Config
	outcomes *prometheus.CounterVec
	waiting  prometheus.Gauge
	closing  chan time.Time
	stop     context.CancelFunc
	running  sync.WaitGroup

	mu    sync.Mutex
	begun []begun
	wake  chan struct{}

	// Only the Notifier's goroutine uses the fields below.

	tournaments Tournaments
	outbox      outbox
	starts      int
	told        *simplelru.LRU[string, bool] // by message id
	sender
}

type begun struct {
	id  string
	run *tournament.Run
}

// New returns a Notifier that does nothing but take in calls of Watch until it is started.
func New(config Config) *Notifier {
	register := promauto.With(config.Metrics)
	n := &Notifier{
		config: config, closing: make(chan time.Time, 1), wake: make(chan struct{}, 1),
		outbox: outbox{js: config.JS, replicas: config.Replicas, records: map[string]*record{}},
		sender: sender{answers: make(chan answer, 1), quietUntil: map[string]time.Time{}},
		outcomes: register.NewCounterVec(prometheus.CounterOpts{
			Name: "outflank_notifications_total", Help: "Messages for --notify, by what came of a try.",
		}, []string{"outcome"}),
		waiting: register.NewGauge(prometheus.GaugeOpts{Name: "outflank_waiting_notifications", Help: "Messages for --notify that are yet to be delivered."}),
	}
	for _, outcome := range []string{delivered, retried, refused, expired} {
		n.outcomes.WithLabelValues(outcome)
	}
	n.told, _ = simplelru.NewLRU[string, bool](rememberedEnds, nil) // fails only for a size below 1
	return n
}

// Watch has the next end of a run told, unless the run is one step of a bisect or of a contest. It returns at once.
func (n *Notifier) Watch(id string, run *tournament.Run) {
	if run.Spec.Bisecting || run.Spec.OfContest != "" {
		return
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.begun = append(n.begun, begun{id, run})
	select {
	case n.wake <- struct{}{}:
	default: // it has been woken already
	}
}

// Start begins to look for ends, and to deliver what an earlier coordinator has left.
func (n *Notifier) Start(ctx context.Context, tournaments Tournaments) {
	ctx, n.stop = context.WithCancel(ctx)
	n.tournaments = tournaments
	n.running.Go(func() { n.loop(ctx) })
}

// Close stops a Notifier that was started, after waiting at most so long for what can be delivered in that time.
func (n *Notifier) Close(wait time.Duration) {
	n.closing <- time.Now().Add(wait)
	defer time.AfterFunc(wait, n.stop).Stop()
	n.running.Wait()
}

func (n *Notifier) loop(ctx context.Context) {
	defer n.stop()
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	var deadline time.Time
	for ctx.Err() == nil {
		busy := !n.tournaments.LeaseLapsed() && n.step(ctx, deadline)
		if !busy && !deadline.IsZero() {
			break
		}
		select {
		case <-ctx.Done():
		case <-ticker.C:
		case <-n.wake:
		case deadline = <-n.closing:
		case a := <-n.answers:
			n.settle(a, time.Now())
		}
	}
	if unsent := len(n.outbox.unsent()); unsent > 0 && !n.tournaments.LeaseLapsed() {
		n.config.Log.Warn("not all notifications were delivered; the next start with --notify sends them", "waiting", unsent)
	}
}

// step does all that is due, and reports whether more could be done before a deadline.
func (n *Notifier) step(ctx context.Context, deadline time.Time) (busy bool) {
	n.mu.Lock()
	list := n.begun
	n.begun = nil
	n.mu.Unlock()
	for _, b := range list {
		r := n.outbox.record(b.id, b.run.Spec.Name)
		n.starts++
		r.began = n.starts
		r.Playing[b.run.Number], r.changed = &playing{Revision: b.run.Revision, Author: b.run.Spec.Author}, true
	}
	// The first save keeps the notes while reports are made, and the second the messages before they are sent.
	n.save(ctx)
	// A test's verdict comes before that of the test which it has started, however short that was.
	for _, id := range n.outbox.inOrderOfPlay() {
		if busy = n.lookForEnds(ctx, id, n.outbox.records[id]); busy {
			break
		}
	}
	n.save(ctx)
	return n.send(ctx, time.Now(), deadline) || busy
}

// save goes on after a failure, since a message from memory is better than none, as when the disk is full.
func (n *Notifier) save(ctx context.Context) {
	if err := n.outbox.sync(ctx); err != nil && ctx.Err() == nil {
		n.config.Log.Warn("notifications cannot be stored, and a restart would lose them", "cause", err)
	}
}

// lookForEnds turns a tournament's ended runs into messages, and reports whether one is about to be ready.
func (n *Notifier) lookForEnds(ctx context.Context, id string, r *record) (soon bool) {
	if len(r.Playing) == 0 {
		return false
	} else if journal.IsContest(id) {
		n.lookForContestEnd(id, r)
		return false
	}
	v, exists := n.tournaments.Peek(ctx, id, r.Name)
	if !exists {
		clear(r.Playing)
		r.changed = true
	}
	for _, number := range slices.Sorted(maps.Keys(r.Playing)) {
		p := r.Playing[number]
		m, over := p.end(ctx, v, number)
		if !over {
			soon = soon || !p.ended.IsZero()
			continue
		}
		delete(r.Playing, number)
		r.changed = true
		if m != nil {
			n.queue(r, m)
		}
	}
	return soon
}

// queue adds a message to those that wait for delivery, unless it has been there before.
func (n *Notifier) queue(r *record, m *Message) {
	if !n.told.Contains(m.ID) {
		n.told.Add(m.ID, true)
		r.Unsent = append(r.Unsent, &unsent{Message: *m, Made: time.Now()})
	}
	if extra := len(r.Unsent) - maxUnsent; extra > 0 {
		n.outcomes.WithLabelValues(expired).Add(float64(extra))
		r.Unsent = slices.Delete(r.Unsent, 0, extra)
	}
}

// end reports whether a run is over in a view, which may be nil, and returns its message if the end is worth one.
func (p *playing) end(ctx context.Context, v *view.Tournament, number int) (_ *Message, over bool) {
	id := func(revision int, state report.State) string {
		return fmt.Sprintf("%s-%d-%d-%s", v.ID, number, revision, state)
	}
	switch {
	case v == nil:
		return nil, false
	case v.Err != nil && v.Progress.State == report.Failed && (v.History == nil || !v.History.Latest().State.Over()):
		// The log is damaged or cannot be written, and so does not have this failure.
		if !p.hasLasted(failureWait) {
			return nil, false
		}
		r := &report.Report{Progress: v.Progress}
		r.Run, r.Author = number, p.Author
		return newMessage(id(p.Revision, r.State), r, nil), true
	case number > len(v.History):
		return nil, false
	}
	run := v.History[number-1]
	if run.Revision <= p.Revision || !run.State.Over() && !run.AtTokenCap {
		p.ended = time.Time{}
		return nil, run.Until != 0
	} else if run.Spec.Watched && run.State != report.Failed {
		return nil, true // each new checkpoint ends a run
	}
	if v.Progress.Passed() && run.Until == 0 && !run.Spec.Then.IsZero() && run.Followed == nil && !p.hasLasted(thenWait) {
		return nil, false
	}
	r, err := v.Driver.Report(ctx, number, scoring.ReportOptions{})
	if err != nil || r.State != run.State {
		return nil, false
	}
	hide := spec.HideEnv(run.Spec.Engines...)
	r.Reason, r.NextRefusal = hide(r.Reason), hide(r.NextRefusal)
	return newMessage(id(run.Revision, run.State), r, run), true
}

// hasLasted reports whether the end was first seen so long ago.
func (p *playing) hasLasted(wait time.Duration) bool {
	if p.ended.IsZero() {
		p.ended = time.Now()
	}
	return time.Since(p.ended) >= wait
}
