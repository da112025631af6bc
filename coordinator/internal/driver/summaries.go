package driver

import (
	"context"

	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/internal/report"
)

// LoadUnfinished reads the tournaments that have no summary. The others are listed from their summaries, and
// get a driver only when they are needed, so that opening a store does not cost more as it ages.
func (s *Set) LoadUnfinished(ctx context.Context, summaries map[string]*journal.Summary) {
	var names []string
	s.mu.Lock()
	s.unread = make(map[string]*view.Tournament, len(summaries))
	for name, id := range s.catalog {
		summary := summaries[id]
		if summary == nil {
			names = append(names, name)
			continue
		}
		v := &view.Tournament{ID: id, Progress: summary.Progress, Started: summary.Started, UnreadPriority: summary.Priority}
		v.Driver, s.unread[id] = unstarted{s, v}, v
	}
	s.mu.Unlock()
	s.load(ctx, names)
}

// LoadNewest reads so many of the most recently started tournaments.
func (s *Set) LoadNewest(ctx context.Context, count int) {
	views := s.AllViews()
	for _, v := range views[:min(count, len(views))] {
		s.load(ctx, []string{v.Progress.Name})
	}
}

// unstarted is the view.Driver of a tournament that has not been read.
type unstarted struct {
	set  *Set
	view *view.Tournament
}

func (u unstarted) View() *view.Tournament { return u.view }

func (u unstarted) Report(ctx context.Context, run int, options scoring.ReportOptions) (*report.Report, error) {
	d, err := u.set.Find(u.view.Progress.Name)
	if err != nil {
		return nil, err
	}
	return d.Report(ctx, run, options)
}
