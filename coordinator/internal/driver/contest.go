package driver

import (
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// SubmitForContest is Submit for a tournament that has OfContest set, and its contest's Author.
func (s *Set) SubmitForContest(t spec.Tournament) (report.Progress, error) {
	return s.submit(wire.AuthorNamed(t.Author), t)
}

// contestOf returns the contest that has reserved a tournament's name, or "".
func (s *Set) contestOf(name string) string {
	if s.config.ContestOf == nil {
		return ""
	}
	return s.config.ContestOf(name)
}

// checkContest keeps a contest's tournaments apart from all others. last is the latest run of that name, or nil.
func (s *Set) checkContest(t *spec.Tournament, last *tournament.Run) error {
	owner := s.contestOf(t.Name)
	if last != nil {
		owner = last.Spec.OfContest
	}
	switch {
	case t.Contest != nil:
		return input.Errorf("%q is a contest, which cannot follow another config or be added to one; submit it by itself", t.Name)
	case owner == t.OfContest, owner == "" && last == nil:
		return nil
	case owner == "":
		return input.Errorf(`the contest needs the name %q, which a tournament has; "outflank delete" that one`, t.Name)
	}
	return input.Errorf("the name %q belongs to contest %q; give the tournament another, such as with --set name=NAME", t.Name, owner)
}

// EraseForContest deletes one of a contest's tournaments, whatever state it is in.
func (s *Set) EraseForContest(name string) error {
	d, _ := s.Find(name)
	if d == nil {
		return nil
	}
	return d.call(s.ctx, func() error {
		if d.dispatcher != nil {
			_ = d.dispatcher.queue.Close(s.ctx) // no worker is assigned its jobs any more, and a restart drops them
			defer s.config.Wake()
		}
		last, err := d.config.Journal.Last(s.ctx, d.id)
		if err != nil {
			return err
		}
		return d.erase(last.Position)
	})
}
