// Package service runs a coordinator's contests. It stores their events, answers their hosts and entrants, has entries
// checked, and submits the tournaments that package plan makes.
//
// A request reads only what is in memory. A goroutine for each contest does what is slow: it submits runs, and rates them.
package service

import (
	"context"
	"crypto/rand"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest/checks"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest/plan"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/driver"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Config is what a Service needs.
type Config struct {
	Conn    *broker.Conn
	Journal *journal.Log
	Log     *slog.Logger
	// CanStore fails while no event may be stored.
	CanStore func() error
	// Wake tells workers that there are checks.
	Wake func()
	// FinalBegan is told of each contest whose final begins or goes on. It must not wait.
	FinalBegan func(id string, config *spec.Tournament)
	// PublicURL begins the entrants' links. If it is empty, each contest uses the last that it had.
	PublicURL string
	// Alone means that a contest is played only once it has been submitted, and Offline that none is.
	Alone, Offline bool
	// HasRivals means that another coordinator may have led until now, and may not know that it has stopped.
	HasRivals bool
}

// Service has all the contests of a store. It is safe for concurrent use.
type Service struct {
	// Checks has the entries that wait for workers.
	Checks *checks.Queue

	config  Config
	ctx     context.Context
	drivers *driver.Set
	running sync.WaitGroup
	// changing is held while a contest is opened, given another config or deleted.
	changing sync.Mutex

	// mu is never held while a driver or the log is waited for.
	mu       sync.Mutex
	contests map[string]*runner // by name
	// reserved has, by a tournament's name, the contest that needs it.
	reserved map[string]string
}

// Open reads the contests whose ids are given by name, and writes nothing. One that cannot be read holds up no other.
// The Service works from Start until ctx ends.
func Open(ctx context.Context, config Config, ids map[string]string) *Service {
	s := &Service{config: config, ctx: ctx, contests: map[string]*runner{}, reserved: map[string]string{}}
	s.Checks = checks.NewQueue(ctx, checks.Config{Done: s.checked, WakeWorkers: config.Wake, Log: config.Log})
	for name, id := range ids {
		if err := s.add(id, name).load(); journal.IsDamage(err) {
			config.Log.Error("the contest cannot be used", "contest", name, "cause", err)
		}
	}
	return s
}

// Start goes on with the contests that are not over, unless they wait to be submitted.
func (s *Service) Start(drivers *driver.Set) {
	s.drivers = drivers
	for _, r := range s.all() {
		if !s.config.Alone && !journal.IsDamage(r.load()) {
			r.start()
		}
	}
}

// Wait returns once the contests have stopped. The Service's context must have ended first.
func (s *Service) Wait() {
	s.changing.Lock() // a contest that is being opened has started, or will not
	defer s.changing.Unlock()
	s.running.Wait()
	s.Checks.Wait()
}

// Damaged reports whether the log of any contest is not whole.
func (s *Service) Damaged() bool {
	return slices.ContainsFunc(s.all(), func(r *runner) bool { return journal.IsDamage(r.load()) })
}

func (s *Service) add(id, name string) *runner {
	r := &runner{
		Service: s, id: id, name: name, log: s.config.Log.With("contest", name), poked: make(chan struct{}, 1),
		store: store.NewContest(s.ctx, s.config.Journal, id, name, s.config.CanStore),
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.contests[name], s.reserved[name] = r, name
	return r
}

// all lists the contests by name.
func (s *Service) all() (runners []*runner) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(s.contests)) {
		runners = append(runners, s.contests[name])
	}
	return runners
}

func (s *Service) named(name string) *runner {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.contests[name]
}

// find returns a contest that has been read and has a config.
func (s *Service) find(name string) (*runner, error) {
	r := s.named(name)
	if r == nil {
		return nil, api.NotFound("no contest is named %.80q", name)
	} else if err := r.load(); err != nil {
		return nil, err
	} else if r.settings() == nil {
		return nil, api.NotFound("contest %q has no config; submit that again", name)
	}
	return r, nil
}

// Has reports whether a name is a contest's.
func (s *Service) Has(name string) bool { return s.named(name) != nil }

// ContestOf returns the contest that needs a tournament's name, or "".
func (s *Service) ContestOf(tournament string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.reserved[tournament]
}

// reserve gives a contest these names in place of those that it had.
func (s *Service) reserve(owner string, names []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.reserved, func(_, other string) bool { return other == owner })
	for _, name := range names {
		s.reserved[name] = owner
	}
}

// Submit opens a contest, or changes its settings and keeps its entrants and entries.
func (s *Service) Submit(by wire.Caller, t spec.Tournament) (report.Progress, error) {
	s.changing.Lock()
	defer s.changing.Unlock()
	r := s.named(t.Name)
	if r != nil {
		if err := r.load(); err != nil {
			return report.Progress{}, err
		} else if old := r.settings(); old != nil {
			t.KeepOpenings(old)
		}
	}
	t.OfContest = ""
	if err := s.drivers.Check(&t); err != nil {
		return report.Progress{}, err
	} else if err := s.checkNamesFree(&t); err != nil {
		return report.Progress{}, err
	} else if err := s.config.CanStore(); err != nil {
		return report.Progress{}, err
	}
	if r == nil {
		r = s.add(journal.NewContestID(), t.Name)
	}
	err := r.store.Update(func(c *contest.Contest) ([]contest.Event, error) { return c.Configure(by, t, rand.Text) })
	if input.IsError(err) && r.settings() == nil {
		s.forget(r)
	}
	if err != nil {
		return report.Progress{}, err
	}
	s.reserve(t.Name, plan.Names(&t))
	r.submitted.Store(true)
	r.start()
	return r.progress(), nil
}

// checkNamesFree refuses a contest that needs the name of a tournament, or one that another contest needs.
func (s *Service) checkNamesFree(t *spec.Tournament) error {
	const advice = "give the contest another name, such as with --set name=NAME"
	for _, name := range plan.Names(t) {
		owner := s.ContestOf(name)
		if owner == t.Name {
			continue
		} else if owner != "" {
			return input.Errorf("the contest needs the name %q, which contest %q has; %s", name, owner, advice)
		}
		v, err := s.drivers.View(s.ctx, name)
		if err != nil && !journal.IsDamage(err) {
			return err
		} else if err != nil || v != nil && v.Progress.OfContest != t.Name {
			return input.Errorf("the contest needs the name %q, which a tournament has; %s", name, advice)
		}
	}
	return nil
}

func (s *Service) forget(r *runner) {
	s.reserve(r.name, nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.contests, r.name)
}
