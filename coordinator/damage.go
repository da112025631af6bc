package coordinator

import (
	"context"
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/outflank-reversi/outflank/coordinator/internal/integrity"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
)

// Findings is what reading a whole store has found.
type Findings = integrity.Findings

// Verify reads a whole store, and changes nothing. It needs no coordinator, and does not hold up one that is running.
func Verify(ctx context.Context, conn *broker.Conn) (*Findings, error) {
	return integrity.Verify(ctx, conn)
}

// Repair drops what is unreadable from a store that no coordinator is using. If it is interrupted, it can be run again.
func Repair(ctx context.Context, conn *broker.Conn) error { return integrity.Repair(ctx, conn) }

// FileDamage returns an error that names what is touched by the damage to a data directory's files, or nil if
// there is none.
func FileDamage(ctx context.Context, conn *broker.Conn) error { return integrity.FileDamage(ctx, conn) }

// HasCurrentFormat reports whether the store has this release's format.
func HasCurrentFormat(ctx context.Context, conn *broker.Conn) bool {
	return journal.HasCurrentFormat(ctx, conn.JS)
}

// watchDamage registers the gauge of damage, and logs any to the club, which no tournament's driver would.
func (c *Coordinator) watchDamage(ctx context.Context) {
	club := c.journal.CheckClub(ctx)
	if journal.IsDamage(club) {
		c.options.Log.Error("members and the ladder cannot be used", "cause", club)
	}
	atStart := journal.IsDamage(club) || len(c.journal.FileDamage()) > 0
	opts := prometheus.GaugeOpts{Name: "outflank_store_damaged", Help: "1 if the store is known to have damage that has not been repaired."}
	c.options.Metrics.MustRegister(prometheus.NewGaugeFunc(opts, func() float64 {
		if atStart || slices.ContainsFunc(c.drivers.AllViews(), (*view.Tournament).Damaged) {
			return 1
		}
		return 0
	}))
}
