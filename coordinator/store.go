package coordinator

import (
	"archive/zip"
	"context"
	"io"
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/coordinator/internal/export"
	"github.com/outflank-reversi/outflank/coordinator/internal/integrity"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal/backup"
	"github.com/outflank-reversi/outflank/coordinator/internal/judging"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/game/judge"
	"github.com/outflank-reversi/outflank/internal/gamefile"
)

// Backup writes a zip file of the log as it stands at one moment, and of the stored files. It needs no
// coordinator, and does not hold up one that is running.
func Backup(ctx context.Context, conn *broker.Conn, w io.Writer) (tournaments int, err error) {
	return backup.Write(ctx, conn, w)
}

// CheckBackup reads a whole backup, so that damage shows before anything is changed. The name is for errors.
func CheckBackup(name string, file *zip.Reader) error { return backup.Check(name, file) }

// Restore fills a store that has no tournaments from a backup. If it is interrupted, no coordinator will
// use the store, and Restore can be run again.
func Restore(ctx context.Context, conn *broker.Conn, file *zip.Reader, replicas int) (tournaments int, err error) {
	return backup.Restore(ctx, conn, file, replicas)
}

// Export visits the games of run NAME or NAME@N in the order of the schedule, and reuses the Game. Given
// an engine's name, it visits only that engine's games. Only an author needs a coordinator for it.
func Export(ctx context.Context, conn *broker.Conn, name, engine string, visit func(*gamefile.Game) error) error {
	return export.For(conn, false)(ctx, conn, name, engine, visit)
}

// Judge returns the function that gets games judged for the store of conn, which keeps the judgements. A cluster's
// workers do the judging. It needs no coordinator: without one, this machine does.
func Judge(conn *broker.Conn) judge.Func { return judging.For(conn) }

// Findings is what reading a whole store has found.
type Findings = integrity.Findings

// Verify reads a whole store, and changes nothing. It needs no coordinator, and does not hold up one that is running.
func Verify(ctx context.Context, conn *broker.Conn) (*Findings, error) {
	return integrity.Verify(ctx, conn)
}

// Repair drops what is unreadable from a store that no coordinator is using. If it is interrupted, it can be run
// again. A caller that has verified the store already can use the method of its Findings.
func Repair(ctx context.Context, conn *broker.Conn) error {
	found, err := Verify(ctx, conn)
	if err != nil {
		return err
	}
	return found.Repair(ctx, conn)
}

// FileDamage returns an error that names what is touched by the damage to a data directory's files, or nil if
// there is none.
func FileDamage(ctx context.Context, conn *broker.Conn) error { return integrity.FileDamage(ctx, conn) }

// HasCurrentFormat reports whether the store has this release's format.
func HasCurrentFormat(ctx context.Context, conn *broker.Conn) bool {
	return journal.HasCurrentFormat(ctx, conn.JS)
}

// watchDamage registers the gauge of damage, and logs any to the club and its rooms, which no tournament's driver would.
func (c *Coordinator) watchDamage(ctx context.Context) {
	club := c.journal.CheckClub(ctx)
	if journal.IsDamage(club) {
		c.options.Log.Error("members and the ladder cannot be used", "cause", club)
	}
	rooms, _ := store.CheckRooms(ctx, c.conn.JS) // opening the rooms meets any failure again
	for id, fault := range rooms {
		c.options.Log.Error("a room is damaged", "room", id, "cause", fault+"; "+journal.Advice)
	}
	atStart := journal.IsDamage(club) || c.contests.Damaged() || len(rooms) > 0 || len(c.journal.FileDamage()) > 0
	opts := prometheus.GaugeOpts{Name: "outflank_store_damaged", Help: "1 if the store is known to have damage that has not been repaired."}
	c.options.Metrics.MustRegister(prometheus.NewGaugeFunc(opts, func() float64 {
		if atStart || slices.ContainsFunc(c.drivers.AllViews(), (*view.Tournament).Damaged) {
			return 1
		}
		return 0
	}))
}
