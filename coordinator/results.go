package coordinator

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

// One more result of the largest size still fits a NATS message after this.
const commitSize = 1<<20 - 2*wire.MaxResult - 16<<10

// delivery is a result and the worker that waits to hear of it.
type delivery struct {
	wire.Result
	msg *nats.Msg
}

// answer may be lost; the worker then sends its result again.
func (d delivery) answer(word string) { _ = d.msg.Respond([]byte(word)) }

// receive commits every waiting result in one append, since the sync to disk
// is what costs.
func (d *driver) receive(ctx context.Context, first delivery) {
	batch := []delivery{first}
	for size := len(first.msg.Data); size < commitSize && len(d.deliveries) > 0; {
		next := <-d.deliveries
		batch, size = append(batch, next), size+len(next.msg.Data)
	}
	word := wire.ResultRetry
	answer := func() {
		for _, delivery := range batch {
			delivery.answer(word)
		}
		batch = nil
	}
	defer answer()
	if d.resting() {
		word = wire.ResultSettled
	} else if s := d.dispatcher; s != nil && (s.window.Out() > 0 || time.Since(s.opened) > 2*wire.HeartbeatEvery) {
		// Until a new window has been filled, it cannot tell what it would ask for.
		_ = d.step(ctx, func() error { // a failure is shown, and answered with Retry
			return d.commit(ctx, batch, func() { word = wire.ResultSettled; answer() })
		})
	}
}

// commit calls stored as soon as the workers can be let go.
func (d *driver) commit(ctx context.Context, batch []delivery, stored func()) error {
	if room := d.c.options.Room; room != nil {
		if err := room(); err != nil {
			return fmt.Errorf("%w: %w", journal.ErrWrite, err)
		}
	}
	var sound []wire.Result
	unsound := map[uint64]dispatch.Loss{}
	for _, delivery := range batch {
		if d.unwelcome(delivery) {
			delivery.Pairs = nil
		}
		var err error
		if delivery.Pairs, err = d.verify(delivery.Pairs); err != nil {
			d.c.metrics.invalid.Inc()
			unsound[delivery.Job] = dispatch.Loss{ID: delivery.Job, Worker: delivery.Worker, Cause: fmt.Sprintf("worker %s sent a bad result: %v", delivery.Worker, err)}
		} else {
			sound = append(sound, delivery.Result)
		}
	}
	var games monitor.GameBatch
	var unneeded float64
	err := d.fold.Commit(ctx, sound, func(p *referee.Pair, needed bool) {
		if needed {
			games.Observe(p)
		} else {
			unneeded++
		}
	})
	if err != nil {
		return err
	}
	// Whoever knows that a result is stored, as a stopping run does, must find it counted.
	d.troubles = 0
	d.show(d.fold.History.Latest())
	stored()
	d.c.metrics.games.Take(&games)
	d.c.metrics.unneeded.Add(unneeded)
	for _, result := range sound {
		if d.dispatcher.window.Settle(result.Job) {
			d.c.metrics.retries.WithLabelValues(retryHandedBack).Inc()
		}
	}
	for _, loss := range unsound {
		if ended, err := d.lose(ctx, loss); ended || err != nil {
			return err
		}
	}
	return nil
}

// unwelcome is true of a voided worker's result, and in a tune of one for an
// earlier job, which may have had other params.
func (d *driver) unwelcome(delivery delivery) bool {
	s := d.dispatcher
	return s.run.Spec.Tune != nil && !s.window.Has(delivery.Job) || slices.Contains(s.run.Barred, strings.TrimPrefix(delivery.msg.Subject, wire.ResultPrefix))
}

// verify keeps the pairs that have been asked for, and replays them.
func (d *driver) verify(pairs []byte) ([]byte, error) {
	s, plan, asked := d.dispatcher, d.fold.Score.Plan(), pairs[:0]
	var room [64]board.Square
	err := paircodec.Each(pairs, func(p *referee.Pair, encoded []byte) error {
		if !s.window.Asked(p) {
			d.c.metrics.unneeded.Inc()
			return nil
		}
		start, opening := s.openings.Append(room[:0], p.Key, p.Rep)
		if err := p.Verify(referee.Terms{Start: start, Adjudicate: s.run.Spec.Adjudicate}, opening); err != nil {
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
