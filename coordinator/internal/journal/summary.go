package journal

import (
	"context"

	"github.com/outflank-reversi/outflank/internal/report"
)

// Summary is what a list shows of a tournament that has ended, so that listing it needs no replay. It is a cache,
// and is kept in the tournament's endMark.
type Summary struct {
	// Version is the snapshotVersion, since replaying may give another result once that has risen.
	Version int `json:"version"`
	// Entries is how many the tournament had.
	Entries  uint64          `json:"entries"`
	Progress report.Progress `json:"progress"`
	// Started is the position at which the latest run started.
	Started  uint64 `json:"started"`
	Priority int    `json:"priority,omitempty"`
	// Files is nil in a summary of an earlier release.
	Files *Files `json:"files,omitempty"`
	// Last is the position of the tournament's last entry, which is stored in the endMark.
	Last uint64 `json:"-"`
}

// summary returns nil for a tournament that a coordinator may have to play, or whose score is yet to be worked out.
func (s *State) summary() *Summary {
	run := s.History.Latest()
	if run == nil || s.Score == nil || !run.State.Over() || run.Spec.Repeat != nil || s.Score.NextDue() {
		return nil
	}
	return &Summary{snapshotVersion, s.count.entries, s.Score.Progress(), run.From, run.Spec.Priority, new(NeededFiles(s.History)), s.last.Position}
}

// fits reports whether a Summary, which may be nil, is true of a tournament with so many entries.
func (s *Summary) fits(entries uint64) bool {
	return s != nil && s.Version == snapshotVersion && s.Entries == entries
}

// Contents is the stored tournaments, with those that are damaged or wholly lost.
type Contents struct {
	Catalog Catalog
	// Contests has each contest's id by its name.
	Contests map[string]string
	// Summaries has, by id, those that have ended and have neither gained nor lost an entry since.
	Summaries map[string]*Summary
	list      []listed
	marks     marksSnapshot
}

// Contents lists the tournaments.
func (l *Log) Contents(ctx context.Context) (Contents, error) {
	var marks marksSnapshot
	list, err := l.list(ctx, func(ctx context.Context) (_ map[string]endMark, err error) {
		marks, err = l.currentMarks(ctx)
		return marks.decode(), err
	})
	if err != nil {
		return Contents{}, err
	}
	ids, summaries := make(Catalog, len(list)), make(map[string]*Summary, len(list))
	contests := map[string]string{}
	for _, t := range list {
		if t.id == clubID || t.mark.Deleted {
			continue
		} else if IsContest(t.id) {
			contests[t.name] = t.id
			continue
		}
		ids[t.name] = t.id
		if t.mark.Summary.fits(t.entries) && t.name == t.mark.Name && !l.hasFileDamage(t.id) {
			summaries[t.id], t.mark.Summary.Last = t.mark.Summary, t.mark.Last
		}
	}
	return Contents{ids, contests, summaries, list, marks}, nil
}
