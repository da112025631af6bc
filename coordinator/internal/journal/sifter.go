package journal

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/report"
)

// sifter takes what is left of a tournament's entries in order, and decides which a repair keeps. A game is a
// function of its id, so every readable game is kept. An event is kept only if it is still known to be true.
type sifter struct {
	// fault is the first damage that was met, or "".
	fault string
	games int64
	// history follows from the events that were kept.
	history tournament.History
	// contestNeeds has the files that a contest's events name.
	contestNeeds Files
	// eventsLost means that a gap may have held events.
	eventsLost bool
	// voidedBefore is the position of the last voiding that could not be kept.
	voidedBefore uint64

	// last is the last entry that could be read.
	last Entry
	// gap is the position of the entry after the last gap, or 0.
	gap uint64
	// runUnknown means that the start of a run may have been lost since the latest run of history began.
	runUnknown bool
}

// sift returns the data of the entries that take e's place.
func (s *sifter) sift(e Entry) (kept [][]byte, err error) {
	event, games, err := e.check()
	if damage, is := errors.AsType[*Damage](err); is {
		s.fault = cmp.Or(s.fault, damage.Fault)
		s.noteGap(e.Position, true)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if e.followsGap(s.last.Position) {
		s.fault = cmp.Or(s.fault, fmt.Sprintf("entry %d of the log is lost", e.previous))
		onlyGames := s.last.count.entries > 0 && s.last.count.with(e.data).events == e.count.events
		s.noteGap(e.Position, !onlyGames)
	}
	s.last, s.games = Entry{Position: e.Position, count: e.count}, s.games+games
	if event == nil {
		s.contestNeeds.add(e.contestHeader().Needs)
		return [][]byte{e.data}, nil
	}
	run := s.history.Latest()
	if event.Started != nil && s.gap > 0 && run != nil && !run.State.Over() {
		end := tournament.Event{Ended: &tournament.Ended{State: report.Failed, Reason: "it may have lost games to damage"}}
		data, err := encodeEvent(end)
		if err == nil {
			s.history, err = s.history.Apply(end, e.Position)
		}
		if err != nil {
			return nil, err
		}
		kept = append(kept, data)
	}
	if !s.keeps(event) {
		if voids(event) {
			s.voidedBefore = e.Position
		}
		return kept, nil
	}
	if s.history, err = s.history.Apply(*event, e.Position); err != nil {
		return nil, e.locate(err)
	}
	s.runUnknown = s.runUnknown && event.Started == nil
	return append(kept, e.data), nil
}

// needs returns the files that the tournament or the contest needs.
func (s *sifter) needs() Files {
	f := NeededFiles(s.history)
	f.add(s.contestNeeds)
	return f
}

func (s *sifter) noteGap(position uint64, mayHoldEvents bool) {
	s.gap = position
	if mayHoldEvents {
		s.eventsLost, s.runUnknown = true, true
	}
}

func (s *sifter) keeps(event *tournament.Event) bool {
	run := s.history.Latest()
	switch {
	case s.gap == 0 || event.Started != nil:
		return true
	case run == nil:
		return false
	case event.Ended != nil && event.Ended.State == report.Finished:
		// Without its end the run plays what it lacks, and then ends again.
		return !s.runUnknown && run.GamesAfter() >= s.gap
	case !s.runUnknown, voids(event), event.Halted != nil:
		return true
	case event.Ended != nil, event.Reopened != nil:
		// What an admin has stopped stays stopped.
		return run.State != report.Finished
	}
	return false
}

func voids(event *tournament.Event) bool { return event.Voided != nil || event.VoidedForfeits != nil }
