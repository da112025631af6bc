package coordinator

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/version"
)

func (c *Coordinator) subscribe() (err error) {
	keep := func(s *nats.Subscription, failure error) {
		if err = errors.Join(err, failure); failure == nil {
			c.subscriptions = append(c.subscriptions, s)
		}
	}
	keep(c.conn.NATS.Subscribe(wire.ResultPrefix+"*", c.result))
	keep(broker.Serve(c.conn, wire.WorkerSubject, c.workerMessage))
	keep(broker.Serve(c.conn, wire.SubmitSubject, c.submit))
	keep(broker.Serve(c.conn, wire.AddSubject, c.add))
	keep(broker.Serve(c.conn, wire.VoidSubject, c.void))
	keep(broker.Serve(c.conn, wire.StateSubject, c.setState))
	keep(broker.Serve(c.conn, wire.PrioritySubject, c.setPriority))
	keep(broker.Serve(c.conn, wire.QuerySubject, c.query))
	keep(broker.Serve(c.conn, wire.ClubSubject, c.visit))
	keep(broker.Serve(c.conn, wire.RemovalPreviewSubject, c.survey))
	keep(broker.Serve(c.conn, wire.RemoveSubject, c.remove))
	keep(broker.Serve(c.conn, wire.ProgressSubject, c.progress))
	keep(broker.Serve(c.conn, wire.ReportSubject, c.report))
	keep(broker.Serve(c.conn, wire.StatusSubject, c.status))
	keep(broker.Serve(c.conn, wire.PingSubject, func(struct{}) (struct{}, error) { return struct{}{}, nil }))
	c.wake()
	return err
}

const maxSlots = 4096

func (c *Coordinator) workerMessage(message json.RawMessage) (any, error) {
	if wire.IsBotMovePoll(message) {
		return decodeFor(c.botMovePoll, message)
	}
	return decodeFor(c.heartbeat, message)
}

func decodeFor[Request, Reply any](handle func(Request) (Reply, error), message []byte) (any, error) {
	var request Request
	if err := json.Unmarshal(message, &request); err != nil {
		return nil, err
	}
	return handle(request)
}

// canServe fails if a worker is of an incompatible release, or another coordinator leads.
func (c *Coordinator) canServe(protocol int, release string) error {
	if protocol != wire.Protocol {
		return input.Errorf("this worker is Outflank %.40s (protocol %d), and cannot work for a coordinator of %s (protocol %d); run the same release on both",
			release, protocol, version.String(), wire.Protocol)
	} else if c.deposed() {
		return broker.ErrNotLeader
	}
	return nil
}

func (c *Coordinator) botMovePoll(poll wire.BotMovePoll) (reply wire.BotMovePollReply, err error) {
	if err := c.canServe(poll.Protocol, poll.Version); err != nil || c.lobby == nil {
		return reply, err
	}
	reply.BotMovesWanted = c.lobby.WantsBotMoves(poll.ID)
	reply.Request = c.lobby.PollBotMove(poll)
	return reply, nil
}

func (c *Coordinator) heartbeat(hello wire.Heartbeat) (orders wire.HeartbeatReply, err error) {
	if err := c.canServe(hello.Protocol, hello.Version); err != nil {
		return orders, err
	}
	orders.BotMovesWanted = c.lobby != nil && c.lobby.WantsBotMoves(hello.ID)
	hello.Slots = max(0, min(hello.Slots, maxSlots))
	joined, changed := c.fleet.Record(hello, time.Now())
	if joined {
		c.options.Log.Info("worker joined", "worker", hello.Name, "slots", hello.Slots)
	} else if hello.Leaving {
		c.options.Log.Info("worker left", "worker", hello.Name)
	}
	for _, d := range c.allDrivers() {
		v := d.view.Load()
		if v == nil || v.assignment == nil {
			continue
		}
		assignment := *v.assignment
		assignment.Priority = v.priority()
		if _, has := hello.Offers[assignment.ID]; has {
			assignment.Spec = nil
		}
		orders.Assignments = append(orders.Assignments, assignment)
		if changed {
			c.noteOffer(hello.Name, hello.Offers[assignment.ID], v)
			d.poke()
		}
	}
	orders.Boards = c.wall.Record(hello, time.Now())
	return orders, nil
}

func (c *Coordinator) deposed() bool { return c.options.lease != nil && !c.options.lease.Held() }

func (c *Coordinator) result(msg *nats.Msg) {
	if c.deposed() {
		return // its successor answers
	}
	result, err := wire.DecodeResult(msg.Data)
	c.mu.Lock()
	d := c.drivers[result.Tournament]
	c.mu.Unlock()
	if err != nil || d == nil {
		c.metrics.invalid.Inc()
		delivery{msg: msg}.answer(wire.ResultSettled)
		return
	}
	select {
	case d.deliveries <- delivery{result, msg}:
	default:
		delivery{msg: msg}.answer(wire.ResultRetry)
	}
}

func loadOpenings(ctx context.Context, conn *broker.Conn, t *spec.Tournament) (*opening.Source, error) {
	book, err := conn.File(ctx, t.Openings.Book)
	if err != nil {
		return nil, err
	}
	return opening.NewSource(t.Rules, t.Openings, book)
}

func (c *Coordinator) progress(name string) (report.Progress, error) {
	tournament, run := spec.SplitRun(name)
	d, err := c.existing(tournament)
	if err != nil {
		return report.Progress{}, err
	}
	if v := d.view.Load(); v != nil && (run == 0 || run == v.progress.Run || v.trouble != nil) {
		return d.identified(v.progress), nil //nolint:nilerr // the trouble is told in the progress
	}
	r, err := d.report(c.ctx, run, false, "")
	if err != nil {
		return report.Progress{}, err
	}
	return d.identified(r.Progress), nil
}

func (c *Coordinator) report(request wire.ReportRequest) (*report.Report, error) {
	tournament, run := spec.SplitRun(request.Run)
	d, err := c.existing(tournament)
	if err != nil {
		return nil, err
	}
	return d.report(c.ctx, run, request.Pairings, request.Anchor)
}

func (c *Coordinator) existing(tournament string) (*driver, error) {
	if d := c.driverOf(tournament, false); d != nil {
		return d, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return nil, unknownTournament(tournament, c.ids)
}

func unknownTournament(name string, ids map[string]string) error {
	if len(ids) == 0 {
		return input.Errorf("no tournament is named %q; none has been submitted", name)
	}
	return input.Errorf("no tournament is named %q; the names are %s", name, spec.ListNames(slices.Sorted(maps.Keys(ids))))
}

func (c *Coordinator) status(struct{}) (report.Status, error) {
	status := report.Status{Tournaments: []report.Listed{}, Workers: []report.Worker{}}
	for _, v := range c.views() {
		status.Tournaments = append(status.Tournaments, v.listed())
	}
	for _, m := range c.members() {
		status.Workers = append(status.Workers, describeWorker(m))
	}
	return status, nil
}
