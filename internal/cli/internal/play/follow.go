package play

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

const pollInterval = 200 * time.Millisecond

// Follow shows a run's progress until the run has used up its tokens, or has ended and has started any config that
// follows it. It waits through a coordinator's restart.
func (s *Session) Follow(p report.Progress, d *Display) (report.Progress, error) {
	if p.State == report.Running {
		s.StartWorker("")
	}
	woken := make(chan struct{}, 1)
	wake, err := s.Conn.NATS.Subscribe(wire.WakeSubject, func(*nats.Msg) {
		select {
		case woken <- struct{}{}:
		default:
		}
	})
	if err == nil { // without the subscription, polling is enough
		defer func() { _ = wake.Unsubscribe() }()
	}
	defer d.Clear()
	for !settled(p) {
		if p, err = s.Poll(spec.RunName(p.Name, p.Run), p); err != nil || settled(p) {
			return p, err
		}
		d.Show(p, time.Now())
		select {
		case <-woken:
		case <-time.After(pollInterval):
		case <-s.Context().Done():
			return p, context.Cause(s.Context())
		}
	}
	return p, nil
}

// settled reports whether nothing more will come of a run by itself.
func settled(p report.Progress) bool {
	nextDue := p.Then != "" && p.Passed() && p.Next == "" && p.NextRefusal == ""
	return p.AtTokenCap || p.State.Over() && !nextDue
}

// Poll asks once for the progress of run NAME or NAME@N. While no coordinator answers it returns the last progress,
// with that as its reason.
func (s *Session) Poll(run string, last report.Progress) (report.Progress, error) {
	p, err := broker.CallOnce[report.Progress](s.Context(), s.Conn, wire.ProgressSubject, run)
	switch {
	case errors.Is(err, broker.ErrNoCoordinator):
		last.Reason = "waiting: " + err.Error()
		return last, nil
	case input.IsError(err), err == nil && p.ID != last.ID:
		return last, fmt.Errorf("%s has been deleted", last.Title())
	case err != nil:
		return last, err
	}
	return p, nil
}
