package coordinator

import (
	"context"
	"encoding/json"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest/service"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// AskContest sends a request about a contest to the leading coordinator. A refusal is an input error.
func AskContest[Reply any](ctx context.Context, conn *broker.Conn, request wire.ContestRequest) (reply Reply, _ error) {
	a, err := broker.Call[api.Answer](ctx, conn, wire.ContestSubject, request)
	switch {
	case err != nil:
		return reply, err
	case a.Missing != "":
		return reply, input.Errorf("%v", a.Missing)
	case a.Refused != nil:
		return reply, input.Errorf("%v", a.Refused)
	}
	err = json.Unmarshal(a.Body, &reply)
	return reply, err
}

func (c *Coordinator) openContests(contents journal.Contents) {
	o := &c.options
	c.contests = service.Open(c.ctx, service.Config{
		Conn: c.conn, Journal: c.journal, Log: o.Log, CanStore: c.canStore, Wake: c.wake, PublicURL: o.PublicURL,
		Alone: o.Alone, Offline: o.Offline || o.ReadOnly, HasRivals: o.lease != nil,
		FinalBegan: func(id string, config *spec.Tournament) {
			if c.notifier != nil {
				c.notifier.WatchContest(id, config)
			}
		},
	}, contents.Contests)
}

func (c *Coordinator) answerContestRequest(by wire.Caller, request wire.ContestRequest) (api.Answer, error) {
	if c.deposed() {
		return api.Answer{}, broker.ErrNotLeader
	}
	return answer(c.contests.Handle(by, request))
}

// submit opens or changes a contest, or else starts or joins a run.
func (c *Coordinator) submit(by wire.Caller, t spec.Tournament) (report.Progress, error) {
	if t.Contest != nil {
		return c.contests.Submit(by, t)
	}
	return c.drivers.Submit(by, t)
}

func (c *Coordinator) setState(by wire.Caller, request wire.StateRequest) (report.Progress, error) {
	return service.ChangeRuns(c.contests, by, request.Run, func(run string) (report.Progress, error) {
		request.Run = run
		return c.drivers.SetState(by, request)
	})
}

func (c *Coordinator) setPriority(by wire.Caller, request wire.PriorityRequest) (report.Progress, error) {
	return service.ChangeRuns(c.contests, by, request.Run, func(run string) (report.Progress, error) {
		request.Run = run
		return c.drivers.SetPriority(by, request)
	})
}

func (c *Coordinator) void(by wire.Caller, request wire.VoidRequest) (report.Voided, error) {
	named, voided := &request.Run, int64(0)
	if request.Forfeits != nil {
		named = &request.Forfeits.Run
	}
	reply, err := service.ChangeRuns(c.contests, by, *named, func(run string) (report.Voided, error) {
		*named = run
		reply, err := c.drivers.Void(by, request)
		voided += reply.Voided
		return reply, err
	})
	reply.Voided = voided
	return reply, err
}

// onlyForHost refuses a look at one of a contest's tournaments, which has the entrants' names and logs.
func onlyForHost(p report.Progress) error {
	return input.Errorf("%q is a part of contest %q, which only its host and admins may read; its page has what is public", p.Name, p.OfContest)
}

// explainNoReport returns the error for a report on a contest's standings, which their driver has refused.
func (c *Coordinator) explainNoReport(by wire.Caller, name string, refusal error) error {
	if v, _ := c.drivers.View(c.ctx, name); v == nil {
		return input.Errorf("contest %q has no standings until an entry has passed its check", name)
	} else if !by.Manages(v.Progress.Author) {
		return onlyForHost(v.Progress)
	}
	return refusal
}
