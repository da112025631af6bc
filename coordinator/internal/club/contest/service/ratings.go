package service

import (
	"context"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// ratings keeps the last rating of a contest's tournaments, so that no request waits for one.
type ratings struct {
	// mu is held while they are rated.
	mu   sync.Mutex
	last atomic.Pointer[rated]
}

// rated is a contest's tournaments at one moment. It never changes.
type rated struct {
	table contest.Table
	// reports has nil for a tournament that is yet to be submitted.
	reports []*report.Report
	// views are those that were rated, and restUntil is when rating again is worth its cost.
	views     []*view.Tournament
	restUntil time.Time
}

// rated returns the last rating. Only the first call for a contest that is not being played has to wait for it.
func (r *runner) rated() *rated {
	last := r.ratings.last.Load()
	if last == nil && !r.playing.Load() && r.state() != report.ContestOver {
		last, _ = r.rate(r.ctx, look(r, (*contest.Contest).Tournaments), true) // a tournament that cannot be read shows that in status
	}
	if last == nil {
		return new(rated)
	}
	return last
}

// rate rates the tournaments if they have changed, unless the last rating is recent for its cost and now is false.
func (r *runner) rate(ctx context.Context, tournaments []*spec.Tournament, now bool) (*rated, error) {
	r.ratings.mu.Lock()
	defer r.ratings.mu.Unlock()
	began, last := time.Now(), r.ratings.last.Load()
	next := &rated{reports: make([]*report.Report, len(tournaments))}
	for _, t := range tournaments {
		v, err := r.drivers.View(ctx, t.Name)
		if err != nil {
			return nil, err
		}
		next.views = append(next.views, v)
	}
	if last != nil && (slices.EqualFunc(last.views, next.views, sameGames) || !now && began.Before(last.restUntil)) {
		return last, nil
	}
	for i, v := range next.views {
		run := latestRun(v)
		if run == nil {
			continue
		}
		got, err := reportForMarks(ctx, v, r.settings())
		if err != nil {
			return nil, err
		}
		next.reports[i] = got
		if i == 0 {
			next.table = contest.NewTable(r.settings(), got, run.Spec.Engines)
		} else {
			next.table.Games, next.table.PlannedGames = next.table.Games+got.Games, next.table.PlannedGames+got.PlannedGames
		}
	}
	next.restUntil = time.Now().Add(restFactor * time.Since(began))
	r.ratings.last.Store(next)
	return next, nil
}

// reportForMarks rates a tournament's latest run. Of its pairings, it keeps those against the opponents of the marks.
func reportForMarks(ctx context.Context, v *view.Tournament, config *spec.Tournament) (*report.Report, error) {
	opponents := map[string]bool{}
	for _, mark := range config.Contest.Marks {
		opponents[mark.Beats] = true
	}
	var pairings []report.Pairing
	r, err := v.Driver.Report(ctx, v.Progress.Run, scoring.ReportOptions{AllPairings: len(opponents) > 0, TakePairings: func(all iter.Seq[report.Pairing]) {
		for p := range all {
			if opponents[p.Engine] || opponents[p.Opponent] {
				pairings = append(pairings, p)
			}
		}
	}})
	if err == nil {
		r.Pairings = pairings
	}
	return r, err
}

// sameGames reports whether two views, which may be nil, would be rated alike.
func sameGames(a, b *view.Tournament) bool {
	first, second := latestRun(a), latestRun(b)
	if first == nil || second == nil {
		return first == second
	}
	return first.From == second.From && first.Revision == second.Revision && a.Progress.Games == b.Progress.Games
}
