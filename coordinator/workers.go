package coordinator

import (
	"context"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/query"
	"github.com/outflank-reversi/outflank/coordinator/internal/dispatch"
	"github.com/outflank-reversi/outflank/coordinator/internal/workerid"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/token"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/version"
)

// maxSlots is the most slots that one worker is believed to have.
const maxSlots = 4096

// workerHandlers answers workers, once it has checked that each is who it says.
type workerHandlers struct {
	*Coordinator
	ids *workerid.Checker
}

func (c *Coordinator) newWorkerHandlers() workerHandlers {
	return workerHandlers{c, workerid.New(func() ([]token.Named, error) {
		ctx, cancel := context.WithTimeout(c.ctx, wire.HeartbeatEvery) // a heartbeat waits for this
		defer cancel()
		return c.conn.Tokens().List(ctx)
	})}
}

// message answers any of the requests that workers send on one subject.
func (h workerHandlers) message(by wire.Caller, message wire.WorkerMessage) (_ any, err error) {
	if message.Name, err = h.ids.Admit(by, message.ID, message.Name, time.Now()); err != nil {
		return nil, err
	}
	if poll, is := message.Poll(); is {
		return h.botMovePoll(poll)
	} else if message.SlotToJudge {
		return h.judgePoll(message)
	} else if message.SlotToCheck {
		return h.checkPoll(message)
	}
	return h.heartbeat(message.Heartbeat)
}

func (h workerHandlers) result(msg *nats.Msg) {
	if !h.ids.AdmitResult(msg) {
		msg.Data = nil // it is then counted and settled like any malformed result
	}
	h.drivers.HandleResult(msg)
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

func (c *Coordinator) judgePoll(poll wire.WorkerMessage) (wire.JudgePollReply, error) {
	if err := c.canServe(poll.Protocol, poll.Version); err != nil {
		return wire.JudgePollReply{}, err
	}
	return wire.JudgePollReply{Game: c.judging.Take(poll.ID)}, nil
}

func (c *Coordinator) checkPoll(poll wire.WorkerMessage) (wire.CheckPollReply, error) {
	if err := c.canServe(poll.Protocol, poll.Version); err != nil {
		return wire.CheckPollReply{}, err
	}
	return wire.CheckPollReply{Check: c.contests.Checks.Take(poll.ID)}, nil
}

func (c *Coordinator) heartbeat(beat wire.Heartbeat) (reply wire.HeartbeatReply, err error) {
	if err := c.canServe(beat.Protocol, beat.Version); err != nil {
		return reply, err
	}
	reply.BotMovesWanted = c.lobby != nil && c.lobby.WantsBotMoves(beat.ID)
	reply.JudgingWanted = c.judging.Heartbeat(beat)
	reply.ChecksWanted = c.contests.Checks.Heartbeat(beat)
	beat.Judging, beat.Judged, beat.Checking, beat.Checked = nil, nil, nil, nil // the fleet keeps the heartbeat
	beat.Slots = max(0, min(beat.Slots, maxSlots))
	joined, changed := c.fleet.Record(beat, time.Now())
	if joined {
		c.options.Log.Info("worker joined", "worker", beat.Name, "slots", beat.Slots)
	} else if beat.Leaving {
		c.options.Log.Info("worker left", "worker", beat.Name)
	}
	reply.Assignments = c.drivers.Assignments(beat)
	if changed {
		c.drivers.OffersChanged(beat)
	}
	reply.Boards = c.queries.RecordBoards(beat)
	return reply, nil
}

// workersForDashboard copies the fleet into plain data, since the dashboard may not import package dispatch.
func (c *Coordinator) workersForDashboard() (connected, gone []query.Worker) {
	convert := func(workers []dispatch.Worker) []query.Worker {
		list := make([]query.Worker, len(workers))
		for i, w := range workers {
			list[i] = query.Worker{Worker: w.Status(), Games: w.Games, Seen: w.Seen, Leaving: w.Leaving}
			for _, incident := range c.fleet.Incidents(w.Name) {
				list[i].Incidents = append(list[i].Incidents, api.WorkerError(incident))
			}
		}
		return list
	}
	return convert(c.fleet.Workers(time.Now())), convert(c.fleet.Gone())
}
