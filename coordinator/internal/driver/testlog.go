package driver

import (
	"context"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
)

// TestLog returns a line for every run of every tournament, the newest first. The caller must not change them.
func (s *Set) TestLog(ctx context.Context) ([]*journal.RunLine, error) {
	s.LoadUnfinished(ctx)
	return s.config.Journal.TestLog(ctx, s.heads, !s.config.ReadOnly)
}

func (s *Set) heads() []journal.Head {
	// A contest's standings have a run for every few entries, which would bury the tests.
	views := slices.DeleteFunc(s.AllViews(), func(v *view.Tournament) bool { return v.Progress.OfContest != "" })
	heads := make([]journal.Head, len(views))
	for i, v := range views {
		heads[i] = journal.Head{ID: v.ID, Name: v.Progress.Name, Last: v.Log.Last()}
		if v.Summary != nil {
			heads[i].Last = v.Summary.Last
		} else if v.History == nil {
			heads[i].Err = v.Err
		} else if d, started := v.Driver.(*Driver); started && v.Assignment != nil && v.Err == nil {
			heads[i].Playing = d.runs
		}
	}
	return heads
}

func (d *Driver) runs(ctx context.Context) (journal.Runs, error) {
	var runs journal.Runs
	var failure error // which is not the tournament's
	err := d.do(ctx, func() error {
		runs, failure = d.state.Runs(ctx)
		return nil
	})
	if err != nil {
		return journal.Runs{}, err
	}
	return runs, failure
}
