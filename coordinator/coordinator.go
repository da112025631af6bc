// Package coordinator starts a coordinator, which owns the log and hands out jobs. The package holds only
// start-up, leadership and the routing of requests; the packages under internal do the work.
//
// It is a part of the outflank command, not a library: its functions take connections that only that
// command can make.
package coordinator

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/contest/service"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/lobby"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/query"
	"github.com/outflank-reversi/outflank/coordinator/internal/dispatch"
	"github.com/outflank-reversi/outflank/coordinator/internal/driver"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/judging"
	"github.com/outflank-reversi/outflank/coordinator/internal/metrics"
	"github.com/outflank-reversi/outflank/coordinator/internal/notify"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// readAhead is how many of the newest tournaments are read for a dashboard before it asks.
const readAhead = 8

// Close waits so long for notifications to be delivered. A coordinator that is not alone has a successor to send them.
const notifyWaitAlone, notifyWait = 5 * time.Second, time.Second

// Options configures a Coordinator.
type Options struct {
	// Alone means that no worker will come but the one in this process. The coordinator then plays only the
	// tournaments that are submitted to it, and fails a run that would otherwise wait.
	Alone bool
	// ReadOnly makes the coordinator play nothing and refuse every change.
	ReadOnly bool
	// Offline is for a command that opens a data directory only to answer a request. The coordinator then writes
	// nothing, and leaves the store's format as it is, unless a request changes something.
	Offline bool
	// Watched means that a dashboard may send queries, so that games are worth indexing ahead.
	Watched bool
	// Serving makes the coordinator start the runs of repeating tournaments when they are due.
	Serving bool
	// Rooms lets people play. If it is nil, there are no rooms.
	Rooms *RoomOptions
	// Recheck is the share of a run's pairs, from 0 to 1, that may be played again on another worker and compared.
	Recheck float64
	// Notify is the URL that is told when a run ends, or is empty. It is a secret.
	Notify string
	// PublicURL begins the links of a contest's entrants. If it is empty, each contest uses the last that it had.
	PublicURL string
	// Idle is the reason that a run shows while no worker is connected.
	Idle string
	// Replicas is how many copies of a new stream a NATS cluster keeps.
	Replicas int
	// CheckDisk fails while the disk is too full to take more games. If it is nil, the disk is not checked.
	CheckDisk func() error
	// Room is used when CheckDisk is nil.
	//
	// Deprecated: Use CheckDisk.
	Room    func() error
	Log     *slog.Logger
	Metrics prometheus.Registerer

	// lease is nil if no other coordinator could lead.
	lease *broker.Lease
}

// Coordinator plays the tournaments in a log, and answers workers, commands and dashboards.
type Coordinator struct {
	options  Options
	conn     *broker.Conn
	journal  *journal.Log
	fleet    *dispatch.Fleet
	drivers  *driver.Set
	queries  *query.Service
	judging  *judging.Queue
	contests *service.Service
	// lobby is nil if there are no rooms.
	lobby *lobby.Lobby
	// notifier is nil without Options.Notify.
	notifier *notify.Notifier

	ctx           context.Context
	stop          context.CancelFunc
	running       sync.WaitGroup
	subscriptions []*nats.Subscription
}

// Start takes up the stored tournaments and begins to answer requests. The context bounds only the
// start-up; the coordinator runs until Close.
func Start(ctx context.Context, conn *broker.Conn, options Options) (*Coordinator, error) {
	if options.CheckDisk == nil {
		options.CheckDisk = options.Room
	}
	c := &Coordinator{options: options, conn: conn, fleet: dispatch.NewFleet()}
	contents, err := c.openStore(ctx)
	if err != nil {
		return nil, err
	}
	c.ctx, c.stop = context.WithCancel(context.WithoutCancel(ctx))
	c.openContests(contents)
	var playing func(string, *tournament.Run)
	if options.Notify != "" {
		c.notifier = notify.New(notify.Config{
			URL: options.Notify, JS: conn.JS, Replicas: options.Replicas, Log: options.Log, Metrics: options.Metrics, Contest: c.contests.ProgressByID,
		})
		playing = c.notifier.Watch
	}
	c.drivers = driver.NewSet(c.ctx, driver.Config{
		Conn: conn, Journal: c.journal, Fleet: c.fleet, Counters: metrics.NewCounters(options.Metrics), Log: options.Log,
		Replicas: options.Replicas, Lease: options.lease, Wake: c.wake, CheckDisk: options.CheckDisk, Playing: playing, Recheck: options.Recheck,
		Alone: options.Alone, ReadOnly: options.ReadOnly, NoWorkersReason: options.Idle, ContestOf: c.contests.ContestOf,
		// A dashboard reads other tournaments, which must not set them all playing.
		StartDormant: options.ReadOnly || options.Offline || options.Alone && options.Watched,
	}, contents)
	c.queries = query.New(query.Sources{Conn: conn, Tournaments: c.drivers, Workers: c.workersForDashboard, BusySlots: c.fleet.BusySlots, Wake: c.wake})
	c.judging = judging.NewQueue(c.ctx, judging.Config{
		JS: conn.JS, Replicas: options.Replicas, CanStore: func() bool { return !options.ReadOnly && c.checkDisk() == nil },
		OnCluster: !options.Alone && !options.ReadOnly && !options.Offline, WakeWorkers: c.wake, Log: options.Log, Metrics: options.Metrics,
	})
	metrics.RegisterGauges(c.ctx, options.Metrics, c.drivers.Views, c.fleet)
	metrics.RegisterDifferences(options.Metrics, c.drivers.Views)
	c.contests.Start(c.drivers)
	c.watchDamage(ctx)
	if c.notifier != nil {
		c.notifier.Start(c.ctx, c.drivers)
	}
	if err := c.serve(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// openStore opens the log, lists its tournaments, and drops the jobs of any earlier coordinator.
func (c *Coordinator) openStore(ctx context.Context) (contents journal.Contents, err error) {
	err = c.conn.RetryOnReconnect(ctx, func(ctx context.Context) (err error) {
		if c.journal, err = journal.Prepare(ctx, c.conn.JS, c.options.Replicas); err != nil {
			return err
		}
		if contents, err = c.journal.Contents(ctx); err != nil {
			return err
		}
		if !c.options.ReadOnly && !c.options.Offline {
			if err := c.journal.MarkListed(ctx, contents); err != nil {
				return err
			}
		}
		return dispatch.ResetQueues(ctx, c.conn.JS, c.options.Replicas)
	})
	return contents, err
}

func (c *Coordinator) serve(ctx context.Context) error {
	if !c.options.Alone {
		c.drivers.LoadUnfinished(ctx) // before answering, so that workers are not told that their runs have gone
	}
	if c.options.Watched {
		c.running.Go(func() {
			c.drivers.LoadNewest(c.ctx, readAhead)
			c.queries.MaintainIndexes(c.ctx)
		})
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if c.options.Serving {
		c.running.Go(c.drivers.StartRepeats)
	}
	if err := c.openLobby(ctx); err != nil {
		return err
	}
	return c.subscribe()
}

// wake tells workers and clients that something has changed. The message may be lost, as they also poll.
func (c *Coordinator) wake() { _ = c.conn.NATS.Publish(wire.WakeSubject, nil) }

// deposed reports whether the lease has lapsed, so that another coordinator may be leading.
func (c *Coordinator) deposed() bool { return c.drivers.LeaseLapsed() }

// Ready returns what keeps the coordinator from working, or nil.
func (c *Coordinator) Ready() error {
	if !c.conn.NATS.IsConnected() {
		return broker.ErrDisconnected
	}
	for _, v := range c.drivers.Views() {
		if v.Err != nil && !v.Damaged() { // the sound tournaments must stay in service
			return fmt.Errorf("tournament %q: %w", v.Progress.Name, v.Err)
		}
	}
	return nil
}

// Close stops the coordinator. Every result that it has acknowledged is in the log.
func (c *Coordinator) Close() {
	for _, s := range c.subscriptions {
		_ = s.Unsubscribe() // fails only on a closed connection
	}
	if c.notifier != nil && c.options.Alone {
		c.notifier.Close(notifyWaitAlone)
	} else if c.notifier != nil {
		c.notifier.Close(notifyWait)
	}
	c.stop()
	c.contests.Wait()
	c.drivers.Close()
	c.running.Wait()
	c.judging.Wait()
	if c.lobby != nil {
		c.lobby.Wait()
	}
}
