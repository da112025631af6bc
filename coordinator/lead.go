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

// Candidate is one of the coordinators on a NATS server. One candidate leads at a time, and the others
// stand by.
type Candidate struct {
	conn    *broker.Conn
	options Options
	lease   *broker.Lease
	leading atomic.Pointer[Coordinator]
	// hasLed tells Run that the last call of lead got as far as leading.
	hasLed bool
	// notReady points to the error that keeps the candidate from standing by, or to nil.
	notReady atomic.Pointer[error]
}

// NewCandidate returns a candidate that does nothing until Run is called.
func NewCandidate(conn *broker.Conn, options Options) *Candidate {
	c := &Candidate{conn: conn, options: options, lease: conn.Lease(options.Replicas)}
	c.notReady.Store(new(errors.New("starting")))
	promauto.With(options.Metrics).NewGaugeFunc(prometheus.GaugeOpts{Name: "outflank_leader", Help: "1 while this coordinator leads, and 0 while it stands by."},
		func() float64 {
			if c.leading.Load() != nil && c.lease.Held() {
				return 1
			}
			return 0
		})
	return c
}

// Ready returns what keeps the candidate from leading or from standing by, or nil.
func (c *Candidate) Ready() error {
	if leader := c.leading.Load(); leader != nil {
		if leader.deposed() {
			return errors.New("the lease could not be renewed")
		}
		return leader.Ready()
	} else if !c.conn.NATS.IsConnected() {
		return broker.ErrDisconnected
	}
	return *c.notReady.Load()
}

// Run leads whenever the candidate can, until ctx ends or the store turns out to be unusable. A candidate
// whose process owns the NATS server leads at once, since the previous leader cannot be alive.
func (c *Candidate) Run(ctx context.Context, ownsServer bool) error {
	defer c.lease.Release(context.WithoutCancel(ctx))
	for checked, logged := false, ""; ; {
		var err error
		if !checked {
			err = journal.Inspect(ctx, c.conn.JS) // before claiming the lease writes to the store
		}
		checked = err == nil
		if checked && ownsServer {
			err = c.lease.Seize(ctx)
		} else if checked {
			err = c.lease.Claim(ctx)
		}
		// A full disk keeps the lease from being written, but not the log from being read.
		if err == nil || ownsServer && checked {
			err = c.lead(ctx, ownsServer)
			if c.hasLed {
				c.hasLed, logged = false, "" // always log the end of a term
			}
		}
		if input.IsError(err) {
			return err
		} else if ctx.Err() != nil {
			return nil // the caller has asked for the stop
		}
		c.notReady.Store(&err)
		if errors.Is(err, broker.ErrNotLeader) {
			c.notReady.Store(new(error))
		}
		if err.Error() != logged {
			logged = err.Error()
			c.options.Log.Info("standing by", "cause", err)
		}
		_ = retry.Sleep(ctx, broker.LeasePoll) // the next round notices if ctx has ended
	}
}

// lead runs a coordinator for one term. It returns the cause when the lease is lost or ctx ends.
func (c *Candidate) lead(ctx context.Context, ownsServer bool) error {
	ctx, end := context.WithCancelCause(ctx)
	renewing := make(chan struct{})
	defer func() { end(nil); <-renewing }()
	go func() {
		defer close(renewing)
		// While the lease has lapsed the leader does nothing. It keeps its term for a while, though, since
		// after a NATS election no other candidate may have led.
		for renewed := time.Now(); retry.Sleep(ctx, broker.LeasePoll) == nil; {
			if ownsServer {
				_ = c.lease.Seize(ctx) // only so that other candidates see a leader
			} else if err := c.lease.Renew(ctx); err == nil {
				renewed = time.Now()
			} else if errors.Is(err, broker.ErrNotLeader) || time.Since(renewed) > 2*broker.Timeout {
				end(err)
			}
		}
	}()
	// Each term has its own registry, so that its counters start from zero.
	options, metrics := c.options, prometheus.NewRegistry()
	options.Metrics = metrics
	if !ownsServer {
		options.lease = c.lease
	}
	leader, err := Start(ctx, c.conn, options)
	if err != nil {
		return err
	}
	defer leader.Close()
	c.options.Metrics.MustRegister(metrics)
	defer c.options.Metrics.Unregister(metrics)
	c.hasLed = true
	c.leading.Store(leader)
	defer c.leading.Store(nil)
	c.options.Log.Info("the coordinator is ready")
	<-ctx.Done()
	return context.Cause(ctx)
}
