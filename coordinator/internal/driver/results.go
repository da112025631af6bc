package driver

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/outflank-reversi/outflank/coordinator/internal/dispatch"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/monitor"
)

// commitSize is where a batch of results stops growing. One more result of the largest size still fits in
// a NATS message.
const commitSize = 1<<20 - 2*wire.MaxResult - 16<<10

// delivery is a result, and the message by which its worker awaits an answer.
type delivery struct {
	wire.Result
	msg *nats.Msg
}

// answer replies to the worker. If the reply is lost, the worker sends its result again.
func (d delivery) answer(reply string) { _ = d.msg.Respond([]byte(reply)) }

// HandleResult passes a worker's result to its tournament's driver, without waiting for the driver.
func (s *Set) HandleResult(msg *nats.Msg) {
	if s.LeaseLapsed() {
		return // the next leader answers
	}
	result, err := wire.DecodeResult(msg.Data)
	s.mu.Lock()
	d := s.drivers[result.Tournament]
	s.mu.Unlock()
	if err != nil || d == nil {
		s.config.Counters.InvalidResults.Inc()
		delivery{msg: msg}.answer(wire.ResultSettled)
		return
	}
	select {
	case d.deliveries <- delivery{result, msg}:
	default:
		delivery{msg: msg}.answer(wire.ResultRetry)
	}
}

// receive commits every waiting result in one append, since the sync to disk is the main cost.
func (d *Driver) receive(ctx context.Context, first delivery) {
	batch := []delivery{first}
	for size := len(first.msg.Data); size < commitSize && len(d.deliveries) > 0; {
		next := <-d.deliveries
		batch, size = append(batch, next), size+len(next.msg.Data)
	}
	reply := wire.ResultRetry
	answer := func() {
		for _, delivery := range batch {
			delivery.answer(reply)
		}
		batch = nil
	}
	defer answer()
	if d.idle() {
		reply = wire.ResultSettled
	} else if jobs := d.dispatcher; jobs != nil && (jobs.window.Out() > 0 || time.Since(jobs.opened) > 2*wire.HeartbeatEvery) {
		// Until a new window has been filled, it would drop every pair as not asked for.
		_ = d.step(ctx, func() error { // a failure is published, and the workers are told to retry
			return d.commit(ctx, batch, func() { reply = wire.ResultSettled; answer() })
		})
	}
}

// commit verifies a batch of results and appends their pairs. It calls stored as soon as the workers can
// be answered.
func (d *Driver) commit(ctx context.Context, batch []delivery, stored func()) error {
	if d.config.CheckDisk != nil {
		if err := d.config.CheckDisk(); err != nil {
			return fmt.Errorf("%w: %w", journal.ErrWrite, err)
		}
	}
	var valid []wire.Result
	invalid := map[uint64]dispatch.Loss{}
	for _, delivery := range batch {
		if d.mustDrop(delivery) {
			delivery.Pairs = nil
		}
		var err error
		if delivery.Pairs, err = d.verify(delivery.Pairs); err != nil {
			d.config.Counters.InvalidResults.Inc()
			invalid[delivery.Job] = dispatch.Loss{ID: delivery.Job, Worker: delivery.Worker, Cause: fmt.Sprintf("worker %s sent a bad result: %v", delivery.Worker, err)}
		} else if !d.dispatcher.rechecks.Take(delivery.Result) {
			valid = append(valid, delivery.Result)
		}
	}
	var games monitor.GameBatch
	var unneeded float64
	err := d.state.Commit(ctx, valid, func(p *referee.Pair, needed bool) {
		if needed {
			games.Observe(p)
		} else {
			unneeded++
		}
	})
	if err != nil {
		return err
	}
	// The step publishes again once it has queued more jobs, but the workers should not wait for that. And
	// whoever hears that a result is stored, as a stopping "outflank run" does, must find it counted.
	d.failures = 0
	d.publish()
	stored()
	d.config.Counters.Games.Take(&games)
	d.config.Counters.UnneededPairs.Add(unneeded)
	for _, result := range valid {
		if d.dispatcher.window.Settle(result.Job) {
			d.config.Counters.JobsHandedBack.Inc()
		}
	}
	for _, loss := range invalid {
		if ended, err := d.handleLoss(ctx, loss); ended || err != nil {
			return err
		}
	}
	return nil
}

// mustDrop reports whether a result comes from a worker whose games were voided or, in a tune, is for a
// job that is no longer out and may have had other params.
func (d *Driver) mustDrop(delivery delivery) bool {
	jobs := d.dispatcher
	return jobs.run.Spec.Tune != nil && !jobs.window.Has(delivery.Job) || slices.Contains(jobs.run.Barred, strings.TrimPrefix(delivery.msg.Subject, wire.ResultPrefix))
}

// verify returns those of the encoded pairs that jobs have asked for, and fails if any of their games does
// not replay. It overwrites its argument.
func (d *Driver) verify(pairs []byte) ([]byte, error) {
	jobs, plan, asked := d.dispatcher, d.state.Score.Plan(), pairs[:0]
	t := &jobs.run.Spec
	var buffer [64]board.Square
	err := paircodec.Each(pairs, func(p *referee.Pair, encoded []byte) error {
		if !jobs.window.Asked(p) {
			d.config.Counters.UnneededPairs.Inc()
			return nil
		}
		start, opening := plan.Opening(jobs.openings, buffer[:0], p.Key, p.Rep)
		if err := p.Verify(referee.Terms{Rules: t.Rules, Start: start, Adjudicate: t.Adjudicate, Screened: t.Screen != nil}, opening); err != nil {
			return fmt.Errorf("pair %s: %w", p.Key.PairID(p.Rep), err)
		}
		if _, wanted := plan.Wants(p); !wanted {
			return fmt.Errorf("pair %s: it was played under a shorter watchdog", p.Key.PairID(p.Rep))
		}
		asked = append(asked, encoded...)
		return nil
	})
	return asked, err
}
