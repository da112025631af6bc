// Package integrity verifies and repairs a whole store: the log, the stored files and the rooms.
package integrity

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/filestore"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
)

// Findings is what reading a whole store has found.
type Findings struct {
	// node is the NATS node whose copy of the log was read, or "" if there is only one copy.
	node  string
	disk  []filestore.Damage
	logs  []journal.Audit
	rooms store.RoomDamage
	// files counts the sound stored files. badFiles has the hashes of those that are damaged or lost.
	files    int
	badFiles []string
	// lackFiles names the tournaments that need a file which is damaged or lost, and contestsLackFiles such contests.
	lackFiles, contestsLackFiles []string
}

// Verify reads everything, and changes nothing.
func Verify(ctx context.Context, conn *broker.Conn) (*Findings, error) {
	log, err := journal.Open(ctx, conn.JS)
	if err != nil {
		return nil, err
	}
	f := &Findings{node: log.Node(), disk: log.FileDamage()}
	if f.logs, err = log.Verify(ctx); err != nil {
		return nil, err
	}
	if f.rooms, err = store.CheckRooms(ctx, conn.JS); err != nil {
		return nil, err
	}
	return f, f.verifyFiles(ctx, conn)
}

// Repair drops what Verify has found to be unreadable. No coordinator may be running. The store may have changed
// since, so what was damaged is read again.
func (f *Findings) Repair(ctx context.Context, conn *broker.Conn) error {
	if _, err := broker.CallOnce[struct{}](ctx, conn, wire.PingSubject, nil); err == nil {
		return input.Errorf("a coordinator is using this NATS server; stop it first")
	}
	log, err := journal.Prepare(ctx, conn.JS, 1) // the bucket of files may be lost
	if err != nil {
		return err
	}
	audits, err := log.VerifyAgain(ctx, f.logs)
	if err != nil {
		return err
	}
	for _, a := range audits {
		if a.Damage != nil {
			if err := log.Repair(ctx, a); err != nil {
				return fmt.Errorf("repairing %s, which stays damaged: %w", a.Damage.Subject(), err)
			}
		}
	}
	if err := dropBadFiles(ctx, conn, f.badFiles); err != nil {
		return err
	}
	if err := log.MarkAll(ctx); err != nil || len(f.rooms) == 0 {
		return err
	}
	return store.RepairRooms(ctx, conn.JS)
}

// RefuseKnownDamage fails, naming all that is damaged, if any damage shows without reading the log.
func RefuseKnownDamage(ctx context.Context, conn *broker.Conn, log *journal.Log) error {
	f, err := glance(ctx, conn, log)
	if err != nil || !f.Damaged() {
		return err
	}
	return describe(ctx, conn)
}

// glance finds the damage that shows without reading the log. Even if it fails, it has that to the files.
func glance(ctx context.Context, conn *broker.Conn, log *journal.Log) (*Findings, error) {
	f := &Findings{disk: log.FileDamage()}
	known, err := log.KnownDamage(ctx)
	for _, damage := range known {
		f.logs = append(f.logs, journal.Audit{Damage: damage})
	}
	if err == nil {
		f.rooms, err = store.CheckRooms(ctx, conn.JS)
	}
	return f, err
}

// Explain replaces an error about damage with one that names all that is damaged, and passes any other through.
func Explain(ctx context.Context, conn *broker.Conn, err error) error {
	if journal.IsDamage(err) || errors.Is(err, broker.ErrFileDamaged) {
		return cmp.Or(describe(ctx, conn), err)
	}
	return err
}

func describe(ctx context.Context, conn *broker.Conn) error {
	f, err := Verify(ctx, conn)
	if err != nil {
		return fmt.Errorf("the store is damaged, and verifying it failed: %w", err)
	}
	return f.Err()
}

// FileDamage returns an error that names what is touched by the damage to an embedded server's files, or nil if
// there is none. It is quick, and does not read the log.
func FileDamage(ctx context.Context, conn *broker.Conn) error {
	log, err := journal.Open(ctx, conn.JS)
	if err != nil || len(log.FileDamage()) == 0 {
		return nil //nolint:nilerr // whoever opens the log next reports that
	}
	f, _ := glance(ctx, conn, log) // the files are named in any case
	return f.Err()
}
