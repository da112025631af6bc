package journal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// Audit is what reading all the entries of a tournament, a contest or the club has found.
type Audit struct {
	// Name is "" for the club.
	Name string
	// Damage is nil if the log is whole.
	Damage *Damage
	// Games counts the stored games that can be read, and History has the runs that a repair would keep.
	Games   int64
	History tournament.History
	// Needs has the stored files that those runs need, or that a contest does.
	Needs Files
	// EventsLost means that more than games may be lost.
	EventsLost bool

	id   string
	span span
	// empty means that no entry can be read.
	empty bool
	// voidedBefore is the position of the last voiding that has lost its run. No earlier game can be trusted.
	voidedBefore uint64
}

// OfContest reports whether the entries are a contest's own events.
func (a *Audit) OfContest() bool { return IsContest(a.id) }

// KnownDamage returns the damage that shows without reading the log.
func (l *Log) KnownDamage(ctx context.Context) (found []*Damage, err error) {
	list, err := l.list(ctx, l.readMarks)
	if err != nil {
		return nil, err
	}
	for _, t := range list {
		damage, err := l.quickCheck(ctx, t)
		if err != nil {
			return nil, err
		} else if damage != nil {
			found = append(found, damage)
		}
	}
	return found, nil
}

// CheckClub fails with a *Damage if the club's log has damage that shows without reading it.
func (l *Log) CheckClub(ctx context.Context) error {
	_, err := l.checkedLast(ctx, clubID)
	return err
}

func (l *Log) quickCheck(ctx context.Context, t listed) (*Damage, error) {
	if t.mark.Deleted {
		return nil, nil
	}
	_, err := l.checkedLast(ctx, t.id)
	if damage, is := errors.AsType[*Damage](Named(err, t.name)); is {
		return damage, nil
	} else if errors.Is(err, errDeleted) {
		return nil, nil
	}
	return nil, err
}

// Verify reads every entry of the log, and changes nothing.
func (l *Log) Verify(ctx context.Context) ([]Audit, error) {
	return l.verify(ctx, func(string) bool { return true })
}

// VerifyAgain is Verify for only those tournaments that earlier audits have found damaged.
func (l *Log) VerifyAgain(ctx context.Context, earlier []Audit) ([]Audit, error) {
	damaged := map[string]bool{}
	for _, a := range earlier {
		damaged[a.id] = a.Damage != nil
	}
	return l.verify(ctx, func(id string) bool { return damaged[id] })
}

func (l *Log) verify(ctx context.Context, wanted func(id string) bool) (audits []Audit, err error) {
	list, err := l.list(ctx, l.readMarks)
	if err != nil {
		return nil, err
	}
	for _, t := range list {
		if t.mark.Deleted || !wanted(t.id) {
			continue
		}
		a, err := l.audit(ctx, t)
		if errors.Is(err, errDeleted) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("verifying %q: %w", t.name, err)
		}
		audits = append(audits, a)
	}
	return audits, nil
}

func (l *Log) audit(ctx context.Context, t listed) (a Audit, err error) {
	a = Audit{Name: t.name, id: t.id}
	if a.Damage, err = l.quickCheck(ctx, t); err != nil {
		return a, err
	}
	last, err := l.Last(ctx, t.id)
	if err != nil {
		return a, err
	}
	a.span = span{1, last.Position}
	if t.mark.Repairing != nil {
		if done, err := l.repairWasFinished(ctx, *t.mark.Repairing, last); err != nil {
			return a, err
		} else if !done {
			a.span = *t.mark.Repairing
		}
	}
	var s sifter
	first := a.span.First
	err = l.scanUnchecked(ctx, t.id, a.span.First, a.span.Last, func(e Entry) error {
		if e.count.entries == 1 && s.last.Position > 0 {
			s, first = sifter{fault: faultBeforeRepair}, e.Position
		}
		_, err := s.sift(e)
		return err
	})
	if err != nil {
		return a, err
	}
	if a.Damage == nil && s.fault != "" {
		if err := l.unlessDeleted(ctx, &Damage{id: t.id}); !IsDamage(err) {
			return a, err
		}
		a.Damage = &Damage{t.id, t.name, s.fault}
	}
	a.span.First, a.Games, a.History, a.voidedBefore = first, s.games, s.history, s.voidedBefore
	a.EventsLost, a.Needs, a.empty = s.eventsLost || t.mark.Last > last.Position, s.needs(), s.last.Position == 0
	return a, nil
}

// repairWasFinished reports whether the log has moved on from a repair that was copying a span. Damage to the
// marks can bring back the mark of such a repair, and going on with it would delete the later games.
func (l *Log) repairWasFinished(ctx context.Context, source span, last Entry) (bool, error) {
	if last.Position <= max(source.Last, source.First-1) {
		return false, nil
	} else if !last.copied {
		return true, nil
	}
	first, err := l.next(ctx, last.subject, 1)
	return err == nil && first.Sequence > source.Last, err
}

// check reads an entry to the end, and returns its event if it has one, and its number of games.
func (e Entry) check() (event *tournament.Event, games int64, err error) {
	if e.id() == clubID || IsContest(e.id()) {
		if err = e.checkKind(kindClub); err == nil && !json.Valid(e.data[2:]) {
			err = paircodec.ErrMalformed
		}
		return nil, 0, e.locate(err)
	}
	err = e.readEvent(func(read tournament.Event) error {
		event = &read
		return nil
	})
	if err == nil {
		err = e.readPairs(func(scoring.Origin, *referee.Pair, []byte) { games += 2 })
	}
	return event, games, err
}
