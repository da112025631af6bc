package driver

import (
	"bytes"
	"context"
	"errors"

	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
)

// CheckThen refuses a config if one that follows it would be refused today for its name, so that its author need not
// find that out after the first has been played. It must not be called on a driver's goroutine.
func (s *Set) CheckThen(by wire.Caller, t *spec.Tournament) error {
	for _, next := range t.Later() {
		// A tournament that cannot be read shows that when its turn comes.
		if v, _ := s.View(s.ctx, next.Name); v != nil && v.History != nil {
			if last := v.History.Latest(); s.checkSubmitter(wire.AuthorNamed(by.Name), next, last) != nil {
				return input.Errorf("then: the name %q is taken by a tournament that belongs to %s; give that config another, such as name: %s",
					next.Name, ownerOf(last), s.freeName(next.Name, by.Name))
			}
		}
	}
	return nil
}

// startNextIfDue submits the config of the key then, once the latest run has passed. It does so on a goroutine of its
// own, since two drivers must never wait for each other.
//
// The start is logged here only after the other tournament has it. A crash in between has the config submitted
// again, which joins the run that it has started.
func (d *Driver) startNextIfDue() {
	if d.startingNext || !d.state.Score.NextDue() {
		return
	}
	d.startingNext = true
	run := d.state.History.Latest()
	next, unreadable := d.state.Score.Next()
	d.set.running.Go(func() {
		var outcome tournament.Followed
		if unreadable != nil {
			outcome.Refusal = unreadable.Error()
		} else {
			d.untilDone(func() (err error) {
				outcome, err = d.set.submitNext(next)
				return err
			})
		}
		d.untilDone(func() error {
			return d.do(d.ctx, func() error { return d.recordFollowed(d.ctx, run, outcome) })
		})
	})
}

// untilDone calls action until it succeeds or the driver stops.
func (d *Driver) untilDone(action func() error) {
	for d.ctx.Err() == nil && action() != nil {
		_ = retry.Sleep(d.ctx, checkEvery) // the loop notices the end
	}
}

// submitNext returns an error only if trying again may help.
func (s *Set) submitNext(next *spec.Tournament) (tournament.Followed, error) {
	p, err := s.Submit(wire.AuthorNamed(next.Author), *next)
	if input.IsError(err) || journal.IsDamage(err) || errors.Is(err, broker.ErrNoFile) {
		return tournament.Followed{Refusal: err.Error()}, nil
	}
	return tournament.Followed{Name: p.Name, Run: p.Run}, err
}

// recordFollowed logs what came of starting the config that follows a run, unless the run or that config has been
// replaced meanwhile.
func (d *Driver) recordFollowed(ctx context.Context, run *tournament.Run, outcome tournament.Followed) error {
	d.startingNext = false
	now := d.state.History.Latest()
	if now == nil || now.Number != run.Number || now.Followed != nil || !bytes.Equal(now.Spec.Then.Config, run.Spec.Then.Config) {
		return nil
	}
	if outcome.Refusal != "" {
		d.log.Warn("the next config was not started", "next", run.Spec.Then.Name, "cause", outcome.Refusal)
	}
	defer d.config.Wake()
	return d.record(ctx, tournament.Event{Followed: &outcome})
}
