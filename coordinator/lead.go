package coordinator

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/input"
)

// Candidate is one of any number of coordinators on a NATS server, of which one leads.
type Candidate struct {
	conn    *broker.Conn
	options Options
	lease   *broker.Lease
	leading atomic.Pointer[Coordinator]
	led     bool
	// standing is why it neither leads nor stands by, if so.
	standing atomic.Pointer[error]
}

// NewCandidate does nothing until Run.
func NewCandidate(conn *broker.Conn, options Options) *Candidate {
	c := &Candidate{conn: conn, options: options, lease: conn.Lease(options.Replicas)}
	c.standing.Store(new(errors.New("starting")))
	promauto.With(options.Metrics).NewGaugeFunc(prometheus.GaugeOpts{Name: "outflank_leader", Help: "1 while this coordinator leads, and 0 while it stands by."},
		func() float64 {
			if c.leading.Load() != nil && c.lease.Held() {
				return 1
			}
			return 0
		})
	return c
}

// Ready says what keeps the candidate from leading or from standing by, if anything.
func (c *Candidate) Ready() error {
	if leader := c.leading.Load(); leader != nil {
		if leader.deposed() {
			return errors.New("the lease could not be renewed")
		}
		return leader.Ready()
	} else if !c.conn.NATS.IsConnected() {
		return broker.ErrDisconnected
	}
	return *c.standing.Load()
}

// Run leads whenever it can, until ctx ends or the store is refused. One that
// owns the server leads at once, as its predecessor cannot be alive.
func (c *Candidate) Run(ctx context.Context, owner bool) error {
	defer c.lease.Release(context.WithoutCancel(ctx))
	for checked, said := false, ""; ; {
		var err error
		if !checked {
			err = journal.Inspect(ctx, c.conn.JS) // before the lease changes anything
		}
		if checked = err == nil; checked {
			err = c.lease.Claim(ctx, owner)
		}
		// A full disk keeps the lease from being written, but not the log from being read.
		if err == nil || owner && checked {
			if err = c.lead(ctx, owner); c.led {
				c.led, said = false, "" // the end of a term is always news
			}
		}
		if input.IsError(err) {
			return err
		} else if ctx.Err() != nil {
			return nil // it was told to stop
		}
		if c.standing.Store(&err); errors.Is(err, broker.ErrNotLeader) {
			c.standing.Store(new(error))
		}
		if err.Error() != said {
			said = err.Error()
			c.options.Log.Info("standing by", "cause", err)
		}
		_ = retry.Sleep(ctx, broker.LeasePoll) // the next round sees to ctx
	}
}

// lead ends, with the cause, when the lease or ctx does.
func (c *Candidate) lead(ctx context.Context, owner bool) error {
	ctx, end := context.WithCancelCause(ctx)
	renewing := make(chan struct{})
	defer func() { end(nil); <-renewing }()
	go func() {
		defer close(renewing)
		// While the lease has lapsed the leader does nothing, but it keeps its
		// term for a while, as after a NATS election nobody else may have led.
		for renewed := time.Now(); retry.Sleep(ctx, broker.LeasePoll) == nil; {
			if owner {
				_ = c.lease.Claim(ctx, true) // only to tell others
			} else if err := c.lease.Renew(ctx); err == nil {
				renewed = time.Now()
			} else if errors.Is(err, broker.ErrNotLeader) || time.Since(renewed) > 2*broker.Timeout {
				end(err)
			}
		}
	}()
	// Each term counts from zero.
	options, metrics := c.options, prometheus.NewRegistry()
	if options.Metrics = metrics; !owner {
		options.lease = c.lease
	}
	leader, err := Start(ctx, c.conn, options)
	if err != nil {
		return err
	}
	defer leader.Close()
	c.options.Metrics.MustRegister(metrics)
	defer c.options.Metrics.Unregister(metrics)
	c.led = true
	c.leading.Store(leader)
	defer c.leading.Store(nil)
	c.options.Log.Info("the coordinator is ready")
	<-ctx.Done()
	return context.Cause(ctx)
}
