package driver

import (
	"encoding/json"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// ErrReadOnly refuses a change by a coordinator that only shows a data directory.
var ErrReadOnly = input.Errorf(`this data directory is only being browsed; use "outflank run" or "outflank coordinator" to change it`)

// change records the events that decide returns, on the driver's goroutine. An error from decide refuses
// the request, and does not count as a failure of the tournament.
func (d *Driver) change(decide func() ([]tournament.Event, error)) (report.Progress, error) {
	if d.config.ReadOnly {
		return report.Progress{}, ErrReadOnly
	}
	var refusal error
	err := d.do(d.set.ctx, func() error {
		var events []tournament.Event
		events, refusal = decide()
		if refusal == nil {
			d.dormant = false
		}
		for _, event := range events {
			if err := d.record(d.set.ctx, event); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		err = refusal
	}
	if err != nil {
		return report.Progress{}, err
	}
	return d.withID(d.View().Progress), nil
}

// Submit starts a run of a config, or joins or reopens the tournament's latest run if that has the same
// config. It sets the config's Author: the caller for a new tournament, and otherwise the one that it has.
func (s *Set) Submit(by wire.Caller, t spec.Tournament) (report.Progress, error) {
	t.Author, t.OfContest = by.Name, ""
	return s.submit(by, t)
}

func (s *Set) submit(by wire.Caller, t spec.Tournament) (report.Progress, error) {
	if err := s.checkContest(&t, nil); err != nil {
		return report.Progress{}, err
	}
	if err := s.Check(&t); err != nil {
		return report.Progress{}, err
	}
	if err := s.CheckThen(by, &t); err != nil {
		return report.Progress{}, err
	}
	d := s.findOrCreate(t.Name)
	return d.change(func() ([]tournament.Event, error) {
		last := d.state.History.Latest()
		if err := s.checkContest(&t, last); err != nil {
			return nil, err
		} else if last == nil {
			return d.submission(&t), nil
		}
		if t.KeepOpenings(&last.Spec) {
			if err := s.Check(&t); err != nil {
				return nil, err
			}
		}
		if err := s.checkSubmitter(by, &t, last); err != nil {
			return nil, err
		}
		t.Author = last.Spec.Author
		return d.submission(&t), nil
	})
}

// Check validates a config, and fills in its OpeningCount.
func (s *Set) Check(t *spec.Tournament) error {
	if err := t.Check(); err != nil {
		return input.Errorf("the tournament was refused: %v", err)
	}
	if encoded, _ := json.Marshal(t); len(encoded) > spec.MaxSize {
		return input.Errorf("the engines' settings add up to more than the limit of %d KiB", spec.MaxSize>>10)
	}
	openings, err := journal.LoadOpenings(s.ctx, s.config.Conn, t)
	if err != nil {
		return err
	}
	t.OpeningCount = openings.Count()
	for i := range t.Engines {
		if err := t.Engines[i].CheckOpenings(t, openings.Shortest()); err != nil {
			return input.Errorf("%v", err)
		}
	}
	return nil
}

// submission returns the events with which a config joins, reopens or replaces the latest run.
func (d *Driver) submission(t *spec.Tournament) []tournament.Event {
	run := d.state.History.Latest()
	complete := run != nil && d.state.Score.Complete()
	if run != nil && run.State == report.Finished && !complete {
		d.log.Warn("the store has lost games of a finished run")
	}
	t.Occasion = (spec.ScheduledRun{})
	if t.Repeat != nil {
		// A clock that has been put back must not bring an occurrence round again.
		t.Occasion.At = time.Now().UTC()
		if run != nil && run.Spec.Occasion.At.After(t.Occasion.At) {
			t.Occasion.At = run.Spec.Occasion.At
		}
	}
	events := append(d.state.History.Amend(t), d.state.History.Submit(t, complete)...)
	if d.config.Alone && run != nil && run.State == report.Paused && run.Submitted == t.Fingerprint() {
		return append(events, tournament.Event{Reopened: &tournament.Reopened{Dir: t.Dir}}) // a lone coordinator has no admin who could resume the run
	}
	return events
}

// Add puts a config's engines into the latest run of the tournament that the config names.
func (s *Set) Add(by wire.Caller, more spec.Tournament) (report.Progress, error) {
	return s.changeLatest(by, more.Name, func(d *Driver) ([]tournament.Event, error) {
		if d.state.History.Latest().Spec.OfContest != "" || more.Contest != nil {
			return nil, input.Errorf("cannot add to %q: a contest's engines are its entries and those of its config; change the config and submit it without --add", d.name)
		}
		t, err := d.state.History.Latest().Spec.Add(&more)
		if err != nil {
			return nil, input.Errorf("cannot add to %q: %v", d.name, err)
		}
		if err := s.Check(t); err != nil {
			return nil, err
		}
		return d.submission(t), nil
	})
}

// changeLatest calls change for the tournament of run NAME or NAME@N, and refuses any run but the latest, and
// a caller who does not manage it.
func (s *Set) changeLatest(by wire.Caller, runName string, decide func(*Driver) ([]tournament.Event, error)) (report.Progress, error) {
	name, number := spec.SplitRun(runName)
	d, err := s.Find(name)
	if err != nil {
		return report.Progress{}, err
	}
	return d.change(func() ([]tournament.Event, error) {
		run, err := d.state.History.Find(name, number)
		if err != nil {
			return nil, err
		} else if run != d.state.History.Latest() {
			return nil, input.Errorf("run %s has been replaced by a later run, and stays as it is; name the latest as %q", runName, name)
		}
		if err := checkManages(by, run); err != nil {
			return nil, err
		}
		return decide(d)
	})
}

// SetState pauses, resumes or cancels a run.
func (s *Set) SetState(by wire.Caller, request wire.StateRequest) (report.Progress, error) {
	return s.changeLatest(by, request.Run, func(d *Driver) ([]tournament.Event, error) {
		events, err := d.state.History.Latest().ChangeState(report.State(request.State), by.Name)
		if err != nil {
			return nil, input.Errorf("tournament %s cannot be made %s: %v", request.Run, request.State, err)
		}
		return events, nil
	})
}

// SetPriority changes the weight of a run's share of the slots.
func (s *Set) SetPriority(by wire.Caller, request wire.PriorityRequest) (report.Progress, error) {
	return s.changeLatest(by, request.Run, func(d *Driver) ([]tournament.Event, error) {
		switch run := d.state.History.Latest(); {
		case request.Priority < 1 || request.Priority > spec.MaxPriority:
			return nil, input.Errorf("the priority is %d; use a whole number from 1 to %d", request.Priority, spec.MaxPriority)
		case request.Priority == max(1, run.Spec.Priority):
			return nil, nil
		}
		return []tournament.Event{{Priority: request.Priority}}, nil
	})
}
