package query

import (
	"context"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/index"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	maxIndexes = 16
	// An index is dropped after indexLifetime without use.
	indexLifetime = 10 * time.Minute
	// The newest tournaments are indexed before anyone asks, up to so many of them and of their games.
	aheadTournaments, aheadGames = 8, 2_000_000
	// While games are being played, indexing ahead rests for aheadRest times as long as it has worked.
	aheadRest = 100
)

// indexCache keeps the indexes of the runs that have been asked about lately. The library's expiring
// cache is not used, since its goroutine cannot be stopped and each term of leadership has its own cache.
type indexCache struct {
	mu      sync.Mutex
	indexes *simplelru.LRU[indexKey, *cachedIndex]
}

type indexKey struct {
	tournamentID string
	run          int
}

// cachedIndex is a run's index, and the log position up to which it has the games.
type cachedIndex struct {
	used time.Time // guarded by the cache's lock

	mu       sync.Mutex
	index    *index.Index // nil until first used
	position uint64
}

func newIndexCache() *indexCache {
	indexes, _ := simplelru.NewLRU[indexKey, *cachedIndex](maxIndexes, nil) // fails only for a size below 1
	return &indexCache{indexes: indexes}
}

// get returns a run's entry, after adding an empty one if need be.
func (c *indexCache) get(key indexKey, now time.Time) *cachedIndex {
	c.mu.Lock()
	defer c.mu.Unlock()
	cached, ok := c.indexes.Get(key)
	if !ok {
		cached = new(cachedIndex)
		c.indexes.Add(key, cached)
	}
	cached.used = now
	return cached
}

func (c *indexCache) dropUnused(now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for {
		_, oldest, ok := c.indexes.GetOldest()
		if !ok || now.Sub(oldest.used) <= indexLifetime {
			return
		}
		c.indexes.RemoveOldest()
	}
}

// withIndex brings a run's index up to date with the log, and calls read while it holds the index's lock.
func (s *Service) withIndex(ctx context.Context, v *view.Tournament, number int, read func(*index.Index, journal.Reader) error) error {
	cached := s.indexes.get(indexKey{v.ID, number}, time.Now())
	cached.mu.Lock()
	defer cached.mu.Unlock()
	v = v.Driver.View() // taken under the lock, so that the index is never ahead of the view
	run, err := v.History.Find(v.Progress.Name, number)
	if err != nil {
		return err // the log has lost its last entries
	} else if run, err = v.Log.Whole(ctx, run); err != nil {
		return err
	}
	if cached.index == nil || !cached.index.Follow(run) {
		var openings *opening.Source
		if run.Spec.Openings.Positions {
			if openings, err = journal.LoadOpenings(ctx, s.from.Conn, &run.Spec); err != nil {
				return err
			}
		}
		var expectedGames int64
		if run.Number == v.Progress.Run {
			expectedGames = v.Progress.Games
		}
		cached.index, cached.position = index.New(run, openings, expectedGames), 0
	}
	if cached.position, err = v.Log.Since(ctx, run, cached.position, cached.index.Add); err != nil {
		return err
	}
	return read(cached.index, v.Log)
}

// MaintainIndexes runs until ctx ends. It indexes the newest tournaments, so that the first query about
// one need not read its whole log, and drops the indexes that are no longer used.
func (s *Service) MaintainIndexes(ctx context.Context) {
	for rest := time.Duration(0); retry.Sleep(ctx, rest) == nil; {
		began, games, playing := time.Now(), int64(0), false
		views := s.from.Tournaments.AllViews()
		for _, v := range views[:min(len(views), aheadTournaments)] {
			playing = playing || v.Progress.State == report.Running && v.Progress.Reason == ""
			if v.History != nil && games+v.Progress.Games <= aheadGames {
				games += v.Progress.Games
				// A query would meet the same failure, and report it.
				_ = s.withIndex(ctx, v, v.Progress.Run, func(*index.Index, journal.Reader) error { return nil })
			}
		}
		s.indexes.dropUnused(time.Now())
		rest = time.Second
		if playing {
			rest = max(rest, aheadRest*time.Since(began))
		}
	}
}
