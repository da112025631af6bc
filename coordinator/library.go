package coordinator

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/index"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	maxShelves = 16
	shelfLife  = 10 * time.Minute
	// The newest tournaments are indexed before anyone asks, up to so many of them and of their games.
	aheadTournaments, aheadGames = 8, 2_000_000
	// While games are being played, that takes at most one part in so many of a core.
	aheadShare = 100
)

// library keeps the indexes of the runs that have been looked at lately.
type library struct {
	mu      sync.Mutex
	shelves map[shelfKey]*shelf
}

type shelfKey struct {
	tournament string
	run        int
}

// shelf is a run's index, and how far into the log that goes.
type shelf struct {
	used time.Time // under the library's lock

	mu       sync.Mutex
	gallery  *index.Index
	position uint64
}

func (l *library) shelf(key shelfKey) *shelf {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.shelves == nil {
		l.shelves = map[shelfKey]*shelf{}
	}
	if l.shelves[key] == nil {
		if len(l.shelves) == maxShelves {
			delete(l.shelves, slices.MinFunc(slices.Collect(maps.Keys(l.shelves)), func(a, b shelfKey) int { return l.shelves[a].used.Compare(l.shelves[b].used) }))
		}
		l.shelves[key] = new(shelf)
	}
	l.shelves[key].used = time.Now()
	return l.shelves[key]
}

func (l *library) tidy() {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.shelves, func(_ shelfKey, s *shelf) bool { return time.Since(s.used) > shelfLife })
}

// browse brings a run's index up to the log's tail, and lends it to read.
func (d *driver) browse(ctx context.Context, number int, read func(*index.Index, journal.Reader) error) error {
	s := d.c.library.shelf(shelfKey{d.id, number})
	s.mu.Lock()
	defer s.mu.Unlock()
	v := d.view.Load() // under the lock, so that the index is never ahead of it
	run, err := pickRun(d.name, v.history, number)
	if err != nil {
		return err // the log has lost its tail
	}
	if s.gallery == nil || !s.gallery.Follow(run) {
		var openings *opening.Source
		if run.Spec.Openings.Positions {
			if openings, err = loadOpenings(ctx, d.c.conn, &run.Spec); err != nil {
				return err
			}
		}
		s.gallery, s.position = index.New(run, openings, expected(v, run)), 0
	}
	if s.position, err = v.archive.Since(ctx, run, s.position, s.gallery.Add); err != nil {
		return err
	}
	return read(s.gallery, v.archive)
}

func expected(v *view, run *tournament.Run) int64 {
	if run.Number != v.progress.Run {
		return 0
	}
	return v.progress.Games
}

// indexAhead spares the first look at a tournament the reading of its whole log.
func (c *Coordinator) indexAhead() {
	for rest := time.Duration(0); retry.Sleep(c.ctx, rest) == nil; {
		began, games, playing := time.Now(), int64(0), false
		views := c.allViews()
		for _, v := range views[:min(len(views), aheadTournaments)] {
			playing = playing || v.progress.State == report.Running && v.progress.Reason == ""
			if v.history != nil && games+v.progress.Games <= aheadGames {
				games += v.progress.Games
				_ = v.driver.browse(c.ctx, v.progress.Run, func(*index.Index, journal.Reader) error { return nil }) // whoever asks is told
			}
		}
		c.library.tidy()
		if rest = time.Second; playing {
			rest = max(rest, aheadShare*time.Since(began))
		}
	}
}
