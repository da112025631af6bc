package driver

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"github.com/outflank-reversi/outflank/coordinator/internal/dispatch"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/metrics"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
)

// Config is what all the drivers of a coordinator share.
type Config struct {
	Conn     *broker.Conn
	Journal  *journal.Log
	Fleet    *dispatch.Fleet
	Counters *metrics.Counters
	Log      *slog.Logger
	// Replicas is how many copies of the job queue a NATS cluster keeps.
	Replicas int

	// Lease is the coordinator's right to lead, or nil if no other coordinator could lead.
	Lease *broker.Lease
	// Wake tells workers and clients that a run has changed.
	Wake func()
	// Playing is told of each run whose play begins or goes on, with its tournament's id. It must not wait, and may be nil.
	Playing func(id string, run *tournament.Run)
	// ContestOf returns the contest that has reserved a tournament's name, or "". It must not wait, and may be nil.
	ContestOf func(name string) string
	// Recheck is the share of pairs, from 0 to 1, that may be played again on another worker.
	Recheck float64
	// CheckDisk fails while the disk should take no more games. It may be nil.
	CheckDisk func() error

	// Alone means that no further worker will come, so a run that would wait for one fails instead.
	Alone bool
	// ReadOnly refuses every request for a change.
	ReadOnly bool
	// StartDormant keeps each stored tournament from being played until somebody changes it.
	StartDormant bool
	// NoWorkersReason is the reason that a run shows while no worker is connected.
	NoWorkersReason string
}

// Set has a driver for each tournament, started when the tournament is first needed. It is safe for concurrent use.
type Set struct {
	config         Config
	ctx            context.Context
	stop           context.CancelFunc
	running        sync.WaitGroup
	loadUnfinished sync.Once

	mu      sync.Mutex
	catalog journal.Catalog
	drivers map[string]*Driver // by tournament id
	// summaries has those that the store had when it was opened, by id, until they are turned into unread.
	summaries map[string]*journal.Summary
	// unread has, by id, views made from summaries. Each stands in until its tournament's driver has one.
	unread map[string]*view.Tournament
}

// NewSet returns the drivers for the contents of a store, which the Set keeps and changes. The
// drivers run until ctx ends or Close is called.
func NewSet(ctx context.Context, config Config, contents journal.Contents) *Set {
	s := &Set{config: config, catalog: contents.Catalog, summaries: contents.Summaries, drivers: map[string]*Driver{}}
	s.ctx, s.stop = context.WithCancel(ctx)
	return s
}

// Close stops the drivers and waits for them.
func (s *Set) Close() {
	s.mu.Lock()
	s.stop() // under the lock, so that no driver starts after this
	s.mu.Unlock()
	s.running.Wait()
}

// LeaseLapsed reports whether another coordinator may be leading, so that this one must not act.
func (s *Set) LeaseLapsed() bool { return s.config.Lease != nil && !s.config.Lease.Held() }

// Find returns a tournament's driver. It fails only if no tournament has the name.
func (s *Set) Find(name string) (*Driver, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id, err := s.catalog.ID(name)
	if err != nil {
		return nil, err
	}
	return s.start(id, name), nil
}

func (s *Set) findOrCreate(name string) *Driver {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.catalog[name] == "" {
		s.catalog[name] = rand.Text()
	}
	return s.start(s.catalog[name], name)
}

// start returns a tournament's driver, after starting it if need be. The caller holds the lock.
func (s *Set) start(id, name string) *Driver {
	if s.drivers[id] == nil {
		d := newDriver(s, id, name)
		s.drivers[id] = d
		if s.ctx.Err() == nil {
			s.running.Go(func() { d.loop(d.ctx) })
		}
	}
	return s.drivers[id]
}

func (s *Set) started() []*Driver {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.drivers))
}

func (s *Set) load(ctx context.Context, names []string) {
	for _, name := range names {
		if d, err := s.Find(name); err == nil && d.View() == nil {
			_ = d.refresh(ctx)
		}
	}
}

// View returns a tournament's view, after reading the tournament if need be. It returns nil if no tournament has the name.
func (s *Set) View(ctx context.Context, name string) (*view.Tournament, error) {
	d, _ := s.Find(name)
	if d == nil {
		return nil, nil
	}
	if v := d.View(); v == nil || v.History == nil {
		if err := d.refresh(ctx); err != nil {
			return nil, err
		}
	}
	return d.View(), nil
}

// Peek returns the view of the tournament with an id and a name, and whether that still exists. It reads only a
// tournament that has ended, so as to set none playing, and returns nil for any other that has not been read.
func (s *Set) Peek(ctx context.Context, id, name string) (v *view.Tournament, exists bool) {
	s.mu.Lock()
	d, exists, ended := s.drivers[id], s.catalog[name] == id, s.summaries[id] != nil || s.unread[id] != nil
	s.mu.Unlock()
	if d != nil {
		v = d.View()
	}
	if v == nil && exists && ended {
		v, _ = s.View(ctx, name) // the next call finds any failure in the view
	}
	return v, exists
}

// AllViews returns the view of each tournament that has been read or has a summary, the most recently started first.
func (s *Set) AllViews() (views []*view.Tournament) {
	s.mu.Lock()
	for id, d := range s.drivers {
		if v := d.View(); v != nil {
			views = append(views, v)
			delete(s.unread, id)
		}
	}
	views = slices.AppendSeq(views, maps.Values(s.unread))
	s.mu.Unlock()
	slices.SortFunc(views, func(a, b *view.Tournament) int {
		return cmp.Or(cmp.Compare(b.Started, a.Started), cmp.Compare(a.Progress.Name, b.Progress.Name))
	})
	return views
}

// Views is AllViews without the tournaments that a coordinator running alone has read only to show them.
func (s *Set) Views() []*view.Tournament {
	return slices.DeleteFunc(s.AllViews(), func(v *view.Tournament) bool { return v.Dormant && s.config.Alone })
}
