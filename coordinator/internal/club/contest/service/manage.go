package service

import (
	"cmp"
	"context"
	"fmt"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest"
	"github.com/outflank-reversi/outflank/coordinator/internal/driver"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// ChangeRuns calls change for run NAME or NAME@N, unless a contest's results depend on it and are fixed. A contest's own
// name stands for whatever it is playing, so that one command pauses a final with its gauntlets. It succeeds if any of
// those could be changed, as some may have finished.
func ChangeRuns[Reply any](s *Service, by wire.Caller, run string, change func(run string) (Reply, error)) (reply Reply, err error) {
	name, _ := spec.SplitRun(run)
	owner := s.ContestOf(name)
	if owner == "" {
		return change(run)
	}
	r, err := s.find(owner)
	if err == nil {
		err = cmp.Or(r.checkHost(by), look(r, (*contest.Contest).CheckNotOver))
	}
	if err != nil {
		return reply, asInputError(err)
	} else if run != owner {
		return change(run)
	}
	tournaments := look(r, (*contest.Contest).Tournaments)
	if len(tournaments) == 0 {
		return reply, input.Errorf("contest %q has nothing to play until an entry has passed its check", owner)
	}
	for i, t := range tournaments {
		if changed, failure := change(t.Name); i == 0 || err != nil && failure == nil {
			reply, err = changed, failure
		}
	}
	return reply, err
}

// PreviewRemoval describes a contest that is to be deleted. It works for an admin even if the contest cannot be read.
func (s *Service) PreviewRemoval(ctx context.Context, by wire.Caller, name string) (report.TournamentToRemove, error) {
	r, err := s.toRemove(by, name)
	if err != nil {
		return report.TournamentToRemove{}, err
	}
	last, err := s.config.Journal.Last(ctx, r.id)
	plan := report.TournamentToRemove{Progress: report.Progress{Name: name, Run: 1, State: report.Failed}, Changed: last.Written, Position: last.Position, WholeContest: true}
	if r.settings() != nil {
		plan.Progress = r.progress()
		plan.Entrants = look(r, func(c *contest.Contest) int { return c.Summary(contest.Live{}).Entrants })
	}
	return plan, err
}

func (s *Service) toRemove(by wire.Caller, name string) (*runner, error) {
	r, err := s.find(name)
	if err == nil {
		err = r.checkHost(by)
	} else if unread := s.named(name); unread != nil && by.Role != wire.Author {
		r, err = unread, nil
	}
	return r, asInputError(err)
}

// tournamentsOf lists the names of a contest's tournaments, among them any that an earlier config had.
func (s *Service) tournamentsOf(ctx context.Context, name string) (names []string) {
	s.drivers.LoadUnfinished(ctx)
	for _, v := range s.drivers.AllViews() {
		if v.Progress.OfContest == name || v.Err != nil && s.ContestOf(v.Progress.Name) == name {
			names = append(names, v.Progress.Name)
		}
	}
	return names
}

// Erase deletes a contest whose last event is at a position, with its tournaments. It does nothing if no contest has
// the name. The tournaments go first, so that an interruption leaves none without its contest.
func (s *Service) Erase(ctx context.Context, by wire.Caller, name string, position uint64) error {
	s.changing.Lock()
	defer s.changing.Unlock()
	if !s.Has(name) {
		return nil
	}
	r, err := s.toRemove(by, name)
	if err != nil {
		return err
	}
	if last, err := s.config.Journal.Last(ctx, r.id); err != nil {
		return err
	} else if last.Position != position && last.Position != 0 {
		return driver.ErrChanged
	}
	wasPlaying := r.playing.Load()
	if wasPlaying {
		r.stop()
	}
	if err := r.erase(ctx); err != nil {
		if wasPlaying {
			r.start()
		}
		return err
	}
	s.forget(r)
	r.queueChecks()
	r.log.Info("contest deleted")
	return nil
}

func (r *runner) erase(ctx context.Context) error {
	for _, name := range r.tournamentsOf(ctx, r.name) {
		if err := r.drivers.EraseForContest(name); err != nil {
			return fmt.Errorf("deleting %q: %w", name, err)
		}
	}
	return r.config.Journal.Erase(ctx, r.id)
}

// NeededFiles returns the files of every contest but those to skip. They are not known if one cannot be read.
func (s *Service) NeededFiles(skip map[string]bool) (needed journal.Files, known bool) {
	for _, r := range s.all() {
		if skip[r.name] {
			continue
		} else if r.load() != nil {
			return needed, false
		}
		r.store.View(func(c *contest.Contest) {
			needed.Books, needed.Lists = append(needed.Books, c.Books...), append(needed.Lists, c.Lists...)
		})
	}
	return needed, true
}
