// Package integrity verifies and repairs a whole store: the log, the stored files and the rooms.
package integrity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/filestore"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/input"
)

// Findings is what reading a whole store has found.
type Findings struct {
	disk []filestore.Damage
	logs []journal.Audit
	// files counts the sound stored files. badFiles has the hashes of those that are damaged or lost.
	files    int
	badFiles []string
	// lackFiles names the tournaments that need a file which is damaged or lost.
	lackFiles []string
}

// Verify reads everything, and changes nothing.
func Verify(ctx context.Context, conn *broker.Conn) (*Findings, error) {
	log, err := journal.Open(ctx, conn.JS)
	if err != nil {
		return nil, err
	}
	f := &Findings{disk: log.FileDamage()}
	if f.logs, err = log.Verify(ctx); err != nil {
		return nil, err
	}
	return f, f.verifyFiles(ctx, conn)
}

func (f *Findings) verifyFiles(ctx context.Context, conn *broker.Conn) error {
	sound, err := conn.Files(ctx, time.Time{})
	if err != nil && !errors.Is(err, jetstream.ErrBucketNotFound) {
		return err
	}
	for _, hash := range slices.Sorted(maps.Keys(sound)) {
		err := conn.VerifyFile(ctx, hash)
		if errors.Is(err, broker.ErrFileDamaged) {
			f.badFiles = append(f.badFiles, hash)
			delete(sound, hash)
		} else if err != nil && !errors.Is(err, broker.ErrNoFile) { // a prune may have removed it
			return err
		}
	}
	f.files = len(sound)
	return f.findLostFiles(ctx, conn, sound)
}

// findLostFiles takes a file that was removed for no damage: a repair drops files, and the config brings them back.
func (f *Findings) findLostFiles(ctx context.Context, conn *broker.Conn, sound map[string]int64) error {
	for _, a := range f.logs {
		lacks := false
		for _, hash := range neededFiles(ctx, conn, a.History, sound) {
			if _, has := sound[hash]; has || hash == "" {
				continue
			}
			lost, err := conn.FileIsLost(ctx, hash)
			if err != nil {
				return err
			}
			if lost && !slices.Contains(f.badFiles, hash) {
				f.badFiles = append(f.badFiles, hash)
			}
			lacks = lacks || slices.Contains(f.badFiles, hash)
		}
		if lacks {
			f.lackFiles = append(f.lackFiles, a.Name)
		}
	}
	return nil
}

// neededFiles returns the hashes of the files that a tournament needs, with those in its sound lists.
func neededFiles(ctx context.Context, conn *broker.Conn, history tournament.History, sound map[string]int64) []string {
	hashes, lists := journal.NeededFiles(history)
	for _, hash := range lists {
		hashes = append(hashes, hash)
		if _, has := sound[hash]; has {
			data, _ := conn.File(ctx, hash) // it has just been read whole
			list, _ := bundle.Decode(data)
			for _, file := range list {
				hashes = append(hashes, file.Hash)
			}
		}
	}
	return hashes
}

// Repair drops what is unreadable. No coordinator may be running.
func Repair(ctx context.Context, conn *broker.Conn) error {
	if _, err := broker.CallOnce[struct{}](ctx, conn, wire.PingSubject, nil); err == nil {
		return input.Errorf("a coordinator is using this NATS server; stop it first")
	}
	f, err := Verify(ctx, conn)
	if err != nil {
		return err
	}
	log, err := journal.Prepare(ctx, conn.JS, 1) // the bucket of files may be lost
	if err != nil {
		return err
	}
	for _, a := range f.logs {
		if a.Damage != nil {
			if err := log.Repair(ctx, a); err != nil {
				return fmt.Errorf("repairing %s, which stays damaged: %w", a.Damage.Subject(), err)
			}
		}
	}
	if err := f.dropBadFiles(ctx, conn); err != nil {
		return err
	}
	return log.MarkAll(ctx)
}

func (f *Findings) dropBadFiles(ctx context.Context, conn *broker.Conn) error {
	for _, hash := range f.badFiles {
		if err := conn.DropFile(ctx, hash); err != nil {
			return err
		}
	}
	return nil
}

// AcceptAbsentFiles is for a store that has just been restored. A backup lacks the files that a repair had
// dropped, and without a note of their removal they would count as lost again.
func AcceptAbsentFiles(ctx context.Context, conn *broker.Conn) error {
	f, err := Verify(ctx, conn)
	if err != nil {
		return nil //nolint:nilerr // a restore also takes configs that only a later release can read
	}
	return f.dropBadFiles(ctx, conn)
}

// RefuseDamage fails, naming all that is damaged, unless the store is sound.
func RefuseDamage(ctx context.Context, conn *broker.Conn, log *journal.Log) error {
	f, err := Verify(ctx, conn)
	if err == nil {
		return f.Err()
	}
	// The store may have a config that only a later release can read, which is no reason to refuse it.
	known, err := log.KnownDamage(ctx)
	if err != nil || len(known)+len(log.FileDamage()) == 0 {
		return err
	}
	return describe(ctx, conn)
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
	f := &Findings{disk: log.FileDamage()}
	known, _ := log.KnownDamage(ctx) // the files are named in any case
	for _, damage := range known {
		f.logs = append(f.logs, journal.Audit{Damage: damage})
	}
	return f.Err()
}
