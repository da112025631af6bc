package coordinator

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/query"
	"github.com/outflank-reversi/outflank/coordinator/internal/driver"
	"github.com/outflank-reversi/outflank/coordinator/internal/export"
	"github.com/outflank-reversi/outflank/coordinator/internal/removal"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// subscribe routes every request that a coordinator answers.
func (c *Coordinator) subscribe() (err error) {
	remover := &removal.Remover{Conn: c.conn, Journal: c.journal, Drivers: c.drivers, Contests: c.contests}
	if rooms := c.options.Rooms; rooms != nil && rooms.Engines != nil {
		remover.RoomEngines = rooms.Engines.Engines
	}
	keep := func(subscriptions []*nats.Subscription, failure error) {
		c.subscriptions, err = append(c.subscriptions, subscriptions...), errors.Join(err, failure)
	}
	workers := c.newWorkerHandlers()
	keep(c.conn.SubscribeCallers(wire.ResultPrefix+"*", workers.result))
	keep(broker.ServeCallers(c.conn, wire.WorkerSubject, workers.message))
	keep(broker.ServeUploads(c.ctx, c.conn, c.checkDisk))
	keep(export.ServeRelay(c.ctx, c.conn, c.owns))
	keep(broker.ServeCallers(c.conn, wire.SubmitSubject, c.submit))
	keep(broker.ServeCallers(c.conn, wire.AddSubject, c.drivers.Add))
	keep(broker.ServeCallers(c.conn, wire.VoidSubject, c.void))
	keep(broker.ServeCallers(c.conn, wire.StateSubject, c.setState))
	keep(broker.ServeCallers(c.conn, wire.PrioritySubject, c.setPriority))
	keep(broker.ServeCallers(c.conn, wire.QuerySubject, c.query))
	keep(broker.ServeCallers(c.conn, wire.JudgeSubject, forAll(c.judge)))
	keep(broker.ServeCallers(c.conn, wire.ClubSubject, broker.ForAdmins(c.answerClubRequest)))
	keep(broker.ServeCallers(c.conn, wire.ContestSubject, c.answerContestRequest))
	keep(broker.ServeCallers(c.conn, wire.RemovalPreviewSubject, func(by wire.Caller, r wire.RemovalPreviewRequest) (report.Removal, error) {
		return remover.Preview(c.ctx, by, r)
	}))
	keep(broker.ServeCallers(c.conn, wire.RemoveSubject, func(by wire.Caller, plan report.Removal) ([]string, error) { return remover.Remove(c.ctx, by, plan) }))
	keep(broker.ServeCallers(c.conn, wire.ProgressSubject, c.progress))
	keep(broker.ServeCallers(c.conn, wire.ReportSubject, c.report))
	keep(broker.ServeCallers(c.conn, wire.StatusSubject, c.status))
	keep(broker.ServeCallers(c.conn, wire.PingSubject, forAll(func(struct{}) (struct{}, error) { return struct{}{}, nil })))
	c.wake()
	return err
}

// forAll returns a handler that gives every caller the same answer.
func forAll[Request, Reply any](handle func(Request) (Reply, error)) func(wire.Caller, Request) (Reply, error) {
	return func(_ wire.Caller, request Request) (Reply, error) { return handle(request) }
}

func (c *Coordinator) checkDisk() error {
	if c.options.CheckDisk == nil {
		return nil
	}
	return c.options.CheckDisk()
}

// canStore fails while no event of the club or of a contest may be stored.
func (c *Coordinator) canStore() error {
	if c.options.ReadOnly {
		return driver.ErrReadOnly
	} else if c.deposed() {
		return broker.ErrNotLeader
	}
	return c.checkDisk()
}

func (c *Coordinator) owns(by wire.Caller, run string) bool {
	name, _ := spec.SplitRun(run)
	return c.drivers.CheckManages(by, name) == nil
}

func (c *Coordinator) progress(by wire.Caller, run string) (report.Progress, error) {
	if c.contests.Has(run) {
		return c.contests.Progress(by, run)
	}
	p, err := c.drivers.Progress(run)
	if err == nil && !by.Manages(p.Author) {
		if p.OfContest != "" {
			return report.Progress{}, onlyForHost(p)
		}
		if v, err := c.drivers.View(c.ctx, p.Name); err == nil { // otherwise the reason is that failure
			query.HideProgressFrom(by, v, &p)
		}
	}
	return p, err
}

func (c *Coordinator) report(by wire.Caller, request wire.ReportRequest) (*report.Packed, error) {
	r, err := c.drivers.Report(request)
	if name, _ := spec.SplitRun(request.Run); input.IsError(err) && c.contests.Has(name) {
		return nil, c.explainNoReport(by, name, err)
	} else if err != nil || by.Manages(r.Author) {
		return r, err
	} else if r.OfContest != "" {
		return nil, onlyForHost(r.Progress)
	}
	v, err := c.drivers.View(c.ctx, r.Name)
	query.HideReportFrom(by, v, &r.Report)
	return r, err
}

func (c *Coordinator) status(by wire.Caller, _ struct{}) (report.Status, error) {
	status, now := report.Status{Tournaments: []report.Listed{}, Workers: []report.Worker{}}, time.Now()
	views := c.drivers.Views()
	for _, v := range views {
		if v.Progress.OfContest != "" && !by.Manages(v.Progress.Author) {
			continue
		}
		line := v.Listed(now)
		query.HideProgressFrom(by, v, &line.Progress)
		status.Tournaments = append(status.Tournaments, line)
	}
	for _, w := range c.fleet.Workers(now) {
		status.Workers = append(status.Workers, query.HideContests(w.Status(), views, by))
	}
	status.Contests = c.contests.List()
	return status, nil
}

func (c *Coordinator) judge(request wire.JudgeRequest) (wire.JudgeReply, error) {
	if c.deposed() {
		return wire.JudgeReply{}, broker.ErrNotLeader
	}
	return c.judging.Ask(c.ctx, request)
}

// query answers a dashboard, which may be in another process.
func (c *Coordinator) query(by wire.Caller, q api.Query) (api.Answer, error) {
	if c.deposed() {
		return api.Answer{}, broker.ErrNotLeader
	}
	return answer(c.queries.Answer(c.ctx, by, q))
}

// answer packs a reply for the dashboard. The errors that have an HTTP status of their own travel inside the Answer.
func answer(body any, err error) (a api.Answer, _ error) {
	if errors.As(err, &a.Missing) || errors.As(err, &a.Refused) {
		return a, nil
	} else if err == nil {
		a.Body, err = json.Marshal(body)
	}
	return a, err
}
