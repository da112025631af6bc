// Package coordinator owns the log and hands out jobs.
//
// It is a part of the outflank command, not a library: its functions take
// connections that only that command can make.
package coordinator

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/lobby"
	"github.com/outflank-reversi/outflank/coordinator/internal/dispatch"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
)

// Options configures a Coordinator.
type Options struct {
	// Alone means that no worker but this process's will come. Only submitted
	// tournaments are then taken up, and what would wait fails instead.
	Alone bool
	// ReadOnly has it play nothing and refuse every change.
	ReadOnly bool
	// Watched means that a dashboard may ask, so that games are worth indexing ahead.
	Watched bool
	// Serving has it keep schedules, which a command that only looks must not.
	Serving bool
	// Rooms, unless it is nil, lets people play.
	Rooms *RoomOptions
	// Idle is the reason that a run shows while no worker is connected.
	Idle string
	// Replicas is how many copies of a new stream a NATS cluster keeps.
	Replicas int
	// Room, unless it is nil, fails while the disk should take no more games.
	Room    func() error
	Log     *slog.Logger
	Metrics prometheus.Registerer

	// lease is nil if no other coordinator could lead.
	lease *broker.Lease
}

// Coordinator drives every tournament in a log.
type Coordinator struct {
	options Options
	conn    *broker.Conn
	journal *journal.Log
	fleet   dispatch.Fleet
	wall    dispatch.Wall
	library library
	// lobby is nil without rooms.
	lobby   *lobby.Lobby
	metrics *metrics

	ctx           context.Context
	stop          context.CancelFunc
	running       sync.WaitGroup
	loaded        sync.Once
	subscriptions []*nats.Subscription

	mu      sync.Mutex
	ids     map[string]string  // by name
	drivers map[string]*driver // by id
}

// Start takes up the stored tournaments and begins to answer. The context
// bounds only that; Close ends the coordinator.
func Start(ctx context.Context, conn *broker.Conn, options Options) (*Coordinator, error) {
	c := &Coordinator{options: options, conn: conn, drivers: map[string]*driver{}}
	c.ctx, c.stop = context.WithCancel(context.WithoutCancel(ctx))
	c.metrics = newMetrics(c)
	if err := c.start(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Coordinator) start(ctx context.Context) error {
	var ids map[string]string
	err := c.conn.RetryOnReconnect(ctx, func(ctx context.Context) (err error) {
		if c.journal, err = journal.Create(ctx, c.conn.JS, c.options.Replicas); err != nil {
			return err
		}
		if ids, err = c.journal.Catalog(ctx); err != nil {
			return err
		}
		return dispatch.ResetQueues(ctx, c.conn.JS, c.options.Replicas)
	})
	if err != nil {
		return err
	}
	c.mu.Lock()
	c.ids = ids
	c.mu.Unlock()
	if !c.options.Alone {
		c.loadAll(ctx) // before answering, so that workers are not told that their runs have gone
	}
	if c.options.Watched {
		c.running.Go(c.indexAhead)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if c.options.Serving {
		c.running.Go(c.keepSchedules)
	}
	if err := c.openLobby(ctx); err != nil {
		return err
	}
	return c.subscribe()
}

// loadAll takes one tournament at a time, to hold one snapshot in memory. One
// that cannot be read shows that in its status and holds up no other.
func (c *Coordinator) loadAll(ctx context.Context) {
	c.loaded.Do(func() {
		c.mu.Lock()
		names := slices.Collect(maps.Keys(c.ids))
		c.mu.Unlock()
		for _, name := range names {
			if d := c.driverOf(name, false); d != nil {
				_ = d.do(ctx, nil)
			}
		}
	})
}

// driverOf returns nil for an unknown name, unless asked to create it.
func (c *Coordinator) driverOf(name string, create bool) *driver {
	c.mu.Lock()
	defer c.mu.Unlock()
	id, known := c.ids[name]
	if !known && !create {
		return nil
	} else if !known {
		id = rand.Text()
		c.ids[name] = id
	}
	if c.drivers[id] == nil {
		d := newDriver(c, id, name)
		if c.drivers[id] = d; c.ctx.Err() == nil {
			c.running.Go(func() { d.loop(d.ctx) })
		}
	}
	return c.drivers[id]
}

func (c *Coordinator) allDrivers() []*driver {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Values(c.drivers))
}

// views leaves out the tournaments that a lone coordinator has read only to show them.
func (c *Coordinator) views() []*view {
	return slices.DeleteFunc(c.allViews(), func(v *view) bool { return v.dormant && c.options.Alone })
}

// allViews gives the state of each tournament that has one, newest first.
func (c *Coordinator) allViews() (views []*view) {
	for _, d := range c.allDrivers() {
		if v := d.view.Load(); v != nil {
			views = append(views, v)
		}
	}
	slices.SortFunc(views, newestFirst)
	return views
}

func (c *Coordinator) members() []dispatch.Worker { return c.fleet.Workers(time.Now()) }

// wake spares workers and clients the wait for their next poll, so it may be lost.
func (c *Coordinator) wake() { _ = c.conn.NATS.Publish(wire.WakeSubject, nil) }

// Ready says what keeps the coordinator from working, if anything.
func (c *Coordinator) Ready() error {
	if !c.conn.NATS.IsConnected() {
		return broker.ErrDisconnected
	}
	for _, v := range c.views() {
		if v.trouble != nil {
			return fmt.Errorf("tournament %q: %w", v.progress.Name, v.trouble)
		}
	}
	return nil
}

// Close stops the coordinator. What it has acknowledged is in the log.
func (c *Coordinator) Close() {
	for _, s := range c.subscriptions {
		_ = s.Unsubscribe() // fails only on a closed connection
	}
	c.mu.Lock()
	c.stop()
	c.mu.Unlock()
	if c.running.Wait(); c.lobby != nil {
		c.lobby.Wait()
	}
}
