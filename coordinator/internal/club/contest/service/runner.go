package service

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest/plan"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	// stepEvery is how often a contest looks at the clock and at its tournaments.
	stepEvery = 200 * time.Millisecond
	// stepAgainAfter is the wait after a step that has failed.
	stepAgainAfter = time.Second
)

// runner is one contest.
type runner struct {
	*Service
	id, name string
	log      *slog.Logger
	store    *store.Contest
	// loaded is set once the events have been read, and damage once they have turned out not to be whole.
	loaded atomic.Bool
	damage atomic.Pointer[error]

	// playing is set while the contest's goroutine runs. stop, which Service.changing guards, ends that and waits.
	playing atomic.Bool
	stop    func()
	poked   chan struct{}
	// submitted tells the goroutine that the host has given the config again, and so wants all of it played at once.
	submitted atomic.Bool
	// obstacle says what held up the last step, or is empty.
	obstacle atomic.Pointer[string]

	// queueing guards queued, which has the ids of the entries that Service.Checks has been given.
	queueing sync.Mutex
	queued   map[string]bool

	ratings  ratings
	likeness likeness
}

// load reads the events, unless that has been done. Damage stays until a repair, and is not looked for again.
func (r *runner) load() error {
	if r.loaded.Load() {
		return nil
	} else if damage := r.damage.Load(); damage != nil {
		return *damage
	}
	config, err := store.Read(r.store, func(c *contest.Contest) (*spec.Tournament, error) { return c.Config, nil })
	if journal.IsDamage(err) {
		r.damage.Store(&err)
	} else if config != nil {
		r.reserve(r.name, plan.Names(config))
	}
	r.loaded.Store(err == nil)
	return err
}

// look returns what read makes of the state in memory.
func look[T any](r *runner, read func(*contest.Contest) T) (value T) {
	r.store.View(func(c *contest.Contest) { value = read(c) })
	return value
}

// settings returns the config, which is nil until the contest has been opened.
func (r *runner) settings() *spec.Tournament {
	return look(r, func(c *contest.Contest) *spec.Tournament { return c.Config })
}

func (r *runner) state() report.ContestState {
	return look(r, func(c *contest.Contest) report.ContestState { return c.State(time.Now()) })
}

// change stores the events that decide returns, and sees to what follows from them.
func (r *runner) change(decide func(*contest.Contest) ([]contest.Event, error)) error {
	err := r.store.Update(decide)
	r.queueChecks()
	select {
	case r.poked <- struct{}{}:
	default: // the goroutine has been told already
	}
	return err
}

// record stores events that were decided on outside the lock.
func (r *runner) record(events ...contest.Event) error {
	return r.change(func(*contest.Contest) ([]contest.Event, error) { return events, nil })
}

// start plays the contest on a goroutine of its own until it is over, unless that goroutine runs already.
func (r *runner) start() {
	if r.config.Offline || r.ctx.Err() != nil || r.playing.Swap(true) {
		return
	}
	ctx, cancel := context.WithCancel(r.ctx)
	stopped := make(chan struct{})
	r.stop = func() { cancel(); <-stopped }
	r.running.Go(func() {
		defer close(stopped)
		defer r.playing.Store(false)
		r.loop(ctx)
	})
}

func (r *runner) loop(ctx context.Context) {
	p := &player{runner: r, tries: map[string]*try{}}
	for logged := ""; ctx.Err() == nil; {
		over, err := p.step(ctx)
		if over {
			return
		} else if err != nil && ctx.Err() == nil {
			if err.Error() != logged {
				r.log.Warn("the contest is held up, trying again", "cause", err)
			}
			logged = err.Error()
			r.obstacle.Store(new("waiting: " + logged))
			_ = retry.Sleep(ctx, stepAgainAfter) // the loop's condition checks ctx
			continue
		}
		logged = ""
		select {
		case <-ctx.Done():
		case <-r.poked:
		case <-time.After(stepEvery):
		}
	}
}

// reason says what holds up checks or games, or is empty.
func (r *runner) reason() string {
	var awaited, obstacle, checks string
	over := false
	r.store.View(func(c *contest.Contest) {
		awaited, over = c.Awaited(time.Now()), c.State(time.Now()) == report.ContestOver
		if len(c.Unchecked()) > 0 {
			checks = r.Checks.Reason()
		}
	})
	if over {
		return ""
	} else if !r.playing.Load() {
		return report.Stopped
	}
	if text := r.obstacle.Load(); text != nil {
		obstacle = *text
	}
	return cmp.Or(checks, awaited, obstacle)
}

// progress describes the whole contest as if it were one run.
func (r *runner) progress() report.Progress {
	live := r.live()
	p := look(r, func(c *contest.Contest) report.Progress {
		v := c.Summary(live)
		return report.Progress{
			ID: r.id, Name: r.name, Run: 1, State: report.Running, Contest: v.State, Author: c.Config.Author, Note: c.Config.Note,
			Games: v.Games, PlannedGames: v.PlannedGames,
		}
	})
	if p.Contest == report.ContestOver {
		p.State = report.Finished
	}
	return p
}

// live returns what views need beside the state.
func (r *runner) live() contest.Live {
	configs := look(r, func(c *contest.Contest) int { return c.Configs })
	return contest.Live{Now: time.Now(), Table: r.rated().table, Progress: func(entry *contest.Entry) (report.EntryCheck, report.EntryState) {
		if !r.playing.Load() {
			return report.EntryCheck{Doing: "waiting until the host starts the contest again"}, report.EntryWaiting
		}
		return r.Checks.Progress(r.checkID(entry, configs))
	}}
}
