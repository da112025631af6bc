package coordinator

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/removal"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
)

// subscribe routes every request that a coordinator answers.
func (c *Coordinator) subscribe() (err error) {
	remover := &removal.Remover{Conn: c.conn, Journal: c.journal, Drivers: c.drivers}
	if rooms := c.options.Rooms; rooms != nil && rooms.Engines != nil {
		remover.RoomEngines = rooms.Engines.Engines
	}
	keep := func(s *nats.Subscription, failure error) {
		err = errors.Join(err, failure)
		if failure == nil {
			c.subscriptions = append(c.subscriptions, s)
		}
	}
	keep(c.conn.NATS.Subscribe(wire.ResultPrefix+"*", c.drivers.HandleResult))
	keep(broker.Serve(c.conn, wire.WorkerSubject, c.workerMessage))
	keep(broker.Serve(c.conn, wire.SubmitSubject, c.drivers.Submit))
	keep(broker.Serve(c.conn, wire.AddSubject, c.drivers.Add))
	keep(broker.Serve(c.conn, wire.VoidSubject, c.drivers.Void))
	keep(broker.Serve(c.conn, wire.StateSubject, c.drivers.SetState))
	keep(broker.Serve(c.conn, wire.PrioritySubject, c.drivers.SetPriority))
	keep(broker.Serve(c.conn, wire.QuerySubject, c.query))
	keep(broker.Serve(c.conn, wire.ClubSubject, c.answerClubRequest))
	keep(broker.Serve(c.conn, wire.RemovalPreviewSubject, func(r wire.RemovalPreviewRequest) (report.Removal, error) { return remover.Preview(c.ctx, r) }))
	keep(broker.Serve(c.conn, wire.RemoveSubject, func(plan report.Removal) ([]string, error) { return remover.Remove(c.ctx, plan) }))
	keep(broker.Serve(c.conn, wire.ProgressSubject, c.drivers.Progress))
	keep(broker.Serve(c.conn, wire.ReportSubject, c.drivers.Report))
	keep(broker.Serve(c.conn, wire.StatusSubject, c.status))
	keep(broker.Serve(c.conn, wire.PingSubject, func(struct{}) (struct{}, error) { return struct{}{}, nil }))
	c.wake()
	return err
}

func (c *Coordinator) status(struct{}) (report.Status, error) {
	status, now := report.Status{Tournaments: []report.Listed{}, Workers: []report.Worker{}}, time.Now()
	for _, v := range c.drivers.Views() {
		status.Tournaments = append(status.Tournaments, v.Listed(now))
	}
	for _, w := range c.fleet.Workers(now) {
		status.Workers = append(status.Workers, w.Status())
	}
	return status, nil
}

// query answers a dashboard, which may be in another process.
func (c *Coordinator) query(q api.Query) (api.Answer, error) {
	if c.deposed() {
		return api.Answer{}, broker.ErrNotLeader
	}
	return answer(c.queries.Answer(c.ctx, q))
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
