package coordinator

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// change records the events that decide gives. Its error refuses the request,
// and is no trouble of the tournament's.
func (d *driver) change(decide func() ([]tournament.Event, error)) (report.Progress, error) {
	if d.c.options.ReadOnly {
		return report.Progress{}, input.Errorf(`this data directory is only being browsed; use "outflank run" or "outflank coordinator" to change it`)
	}
	var refusal error
	err := d.do(d.c.ctx, func() error {
		var events []tournament.Event
		if events, refusal = decide(); refusal == nil {
			d.dormant = false
		}
		for _, event := range events {
			if err := d.record(d.c.ctx, event); err != nil {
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
	return d.identified(d.view.Load().progress), nil
}

func (d *driver) identified(p report.Progress) report.Progress {
	p.ID = d.id
	return p
}

func (c *Coordinator) submit(t spec.Tournament) (report.Progress, error) {
	if err := c.admit(&t); err != nil {
		return report.Progress{}, err
	}
	d := c.driverOf(t.Name, true)
	return d.change(func() ([]tournament.Event, error) {
		if last := d.fold.History.Latest(); last != nil && t.KeepOpenings(&last.Spec) {
			if err := c.admit(&t); err != nil {
				return nil, err
			}
		}
		return d.submission(&t), nil
	})
}

// admit checks a tournament, and counts its openings.
func (c *Coordinator) admit(t *spec.Tournament) error {
	if err := t.Check(); err != nil {
		return input.Errorf("the tournament was refused: %v", err)
	}
	if encoded, _ := json.Marshal(t); len(encoded) > spec.MaxSize {
		return input.Errorf("the engines' settings add up to more than the limit of %d KiB", spec.MaxSize>>10)
	}
	openings, err := loadOpenings(c.ctx, c.conn, t)
	if err != nil {
		return err
	}
	t.OpeningCount = openings.Count()
	for i := range t.Engines {
		if err := t.Engines[i].CanStart(t, openings.Shortest()); err != nil {
			return input.Errorf("%v", err)
		}
	}
	return nil
}

func (d *driver) submission(t *spec.Tournament) []tournament.Event {
	run := d.fold.History.Latest()
	whole := run != nil && d.fold.Score.Complete()
	if run != nil && run.State == report.Finished && !whole {
		d.log.Warn("the store has lost games of a finished run")
	}
	if t.Occasion = (spec.Occasion{}); t.Repeat != nil {
		// A clock that has been put back must not bring an occurrence round again.
		if t.Occasion.At = time.Now().UTC(); run != nil && run.Spec.Occasion.At.After(t.Occasion.At) {
			t.Occasion.At = run.Spec.Occasion.At
		}
	}
	events := d.fold.History.Submit(t, whole)
	if d.c.options.Alone && run != nil && run.State == report.Paused && run.Submitted == t.Fingerprint() {
		return append(events, tournament.Event{Reopened: &tournament.Reopened{Dir: t.Dir}}) // nobody else could resume it
	}
	return events
}

// add puts a config's engines into the latest run of the tournament that it names.
func (c *Coordinator) add(more spec.Tournament) (report.Progress, error) {
	return c.changeLatest(more.Name, func(d *driver) ([]tournament.Event, error) {
		t, err := d.fold.History.Latest().Spec.Add(&more)
		if err != nil {
			return nil, input.Errorf("cannot add to %q: %v", d.name, err)
		}
		if err := c.admit(t); err != nil {
			return nil, err
		}
		return d.submission(t), nil
	})
}

// changeLatest is change for NAME, or for NAME@N if that is the latest run.
func (c *Coordinator) changeLatest(runName string, decide func(*driver) ([]tournament.Event, error)) (report.Progress, error) {
	name, number := spec.SplitRun(runName)
	d, err := c.existing(name)
	if err != nil {
		return report.Progress{}, err
	}
	return d.change(func() ([]tournament.Event, error) {
		run, err := pickRun(name, d.fold.History, number)
		if err != nil {
			return nil, err
		} else if run != d.fold.History.Latest() {
			return nil, input.Errorf("run %s has been replaced by a later run, and stays as it is; name the latest as %q", runName, name)
		}
		return decide(d)
	})
}

// setState pauses, resumes or cancels a run.
func (c *Coordinator) setState(request wire.StateRequest) (report.Progress, error) {
	return c.changeLatest(request.Run, func(d *driver) ([]tournament.Event, error) {
		events, err := d.fold.History.Latest().ChangeState(report.State(request.State))
		if err != nil {
			return nil, input.Errorf("tournament %s cannot be made %s: %v", request.Run, request.State, err)
		}
		return events, nil
	})
}

// setPriority weighs a run's share of the slots.
func (c *Coordinator) setPriority(request wire.PriorityRequest) (report.Progress, error) {
	return c.changeLatest(request.Run, func(d *driver) ([]tournament.Event, error) {
		switch run := d.fold.History.Latest(); {
		case request.Priority < 1 || request.Priority > spec.MaxPriority:
			return nil, input.Errorf("the priority is %d; use a whole number from 1 to %d", request.Priority, spec.MaxPriority)
		case request.Priority == max(1, run.Spec.Priority):
			return nil, nil
		}
		return []tournament.Event{{Priority: request.Priority}}, nil
	})
}

// void has a worker's games played again, and keeps its present process out of that.
func (c *Coordinator) void(request wire.VoidRequest) (reply report.Voided, err error) {
	reply.Progress, err = c.changeLatest(request.Run, func(d *driver) ([]tournament.Event, error) {
		pairs := d.fold.Score.Workers.Pairs
		if reply.Voided = 2 * pairs[request.Worker]; reply.Voided == 0 {
			names := slices.Sorted(maps.Keys(pairs))
			return nil, input.Errorf("%s has no games by a worker %q; its workers are %s", d.name, request.Worker, spec.ListNames(names))
		}
		voided := &tournament.Voided{Worker: request.Worker}
		for _, m := range c.members() {
			if m.Name == request.Worker {
				voided.Barred = append(voided.Barred, m.ID)
			}
		}
		return []tournament.Event{{Voided: voided}}, nil
	})
	return reply, err
}
