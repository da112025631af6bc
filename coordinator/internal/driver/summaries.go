package driver

import (
	"context"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/internal/report"
)

// LoadUnfinished makes AllViews complete, the first time that it is called. It reads only the tournaments that
// have no summary, one at a time, to hold only one snapshot in memory. One that cannot be read shows that in its
// view, and holds up no other. The rest get a driver when they are needed, so that a store costs no more as it ages.
func (s *Set) LoadUnfinished(ctx context.Context) {
	s.loadUnfinished.Do(func() { s.load(ctx, s.listSummaries()) })
}

// listSummaries gives a view to each tournament that has a summary, and returns the names of the others.
func (s *Set) listSummaries() (others []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unread = make(map[string]*view.Tournament, len(s.summaries))
	for name, id := range s.catalog {
		summary := s.summaries[id]
		if summary == nil {
			others = append(others, name)
			continue
		}
		v := &view.Tournament{ID: id, Progress: summary.Progress, Started: summary.Started, Summary: summary, Dormant: s.config.StartDormant}
		v.Driver, s.unread[id] = unstarted{s, v}, v
	}
	s.summaries = nil
	return others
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
