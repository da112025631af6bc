// Package backup saves the log and the stored files in a zip file, and restores them.
package backup

import (
	"archive/zip"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/integrity"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/version"
)

// The members of a backup, which is a zip file.
const formatMember, logMember, filesFolder = "outflank-format", "log", "files/"

// Write saves the log as it stands at one moment, and the stored files. It needs no coordinator, and does
// not hold up one that is running.
func Write(ctx context.Context, conn *broker.Conn, w io.Writer) (tournaments int, err error) {
	log, err := journal.Open(ctx, conn.JS)
	if err != nil {
		return 0, err
	}
	if err := integrity.RefuseKnownDamage(ctx, conn, log); err != nil {
		return 0, err
	}
	defer func() { err = integrity.Explain(ctx, conn, err) }()
	var dumped journal.Needs
	archive := zip.NewWriter(w)
	add := func(name string, write func(io.Writer) error) error {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		if err != nil {
			return err
		}
		return write(member)
	}
	err = add(formatMember, func(w io.Writer) error {
		_, err := io.WriteString(w, strconv.Itoa(version.StoreFormat))
		return err
	})
	if err == nil {
		err = add(logMember, func(w io.Writer) (err error) {
			dumped, err = log.Dump(ctx, w)
			return err
		})
	}
	if err != nil {
		return 0, err
	}
	// A file is stored before the entry that needs it, so listing the files after the dump misses none.
	files, err := conn.Files(ctx, time.Time{})
	for _, hash := range slices.Sorted(maps.Keys(files)) {
		if err == nil {
			err = add(filesFolder+hash, func(w io.Writer) error { return conn.CopyFile(ctx, hash, w) })
		}
	}
	if err == nil {
		err = integrity.RefuseLostFiles(ctx, conn, dumped)
	}
	if err = cmp.Or(log.StillHas(ctx, dumped), err); err != nil {
		return 0, err
	}
	return dumped.Tournaments(), archive.Close()
}

// Check reads a whole backup, so that damage shows before anything is changed. The name is for errors.
func Check(name string, backup *zip.Reader) error {
	format, err := fs.ReadFile(backup, formatMember)
	if _, noLog := fs.Stat(backup, logMember); err != nil || noLog != nil {
		return input.Errorf(`%s is not a file that "outflank backup" wrote`, name)
	}
	if err := version.CheckFormat(name, string(format)); err != nil {
		return err
	}
	for _, member := range backup.File {
		r, err := member.Open()
		if err == nil {
			_, err = io.Copy(io.Discard, r)
		}
		if err != nil {
			return input.Errorf("%s is damaged: %.100q: %v", name, member.Name, err)
		}
	}
	return nil
}

// Restore fills a store that has no tournaments. If it is interrupted, no coordinator will use the store,
// and Restore can be run again.
func Restore(ctx context.Context, conn *broker.Conn, backup *zip.Reader, replicas int) (tournaments int, err error) {
	if _, err := broker.CallOnce[struct{}](ctx, conn, wire.PingSubject, nil); err == nil {
		return 0, input.Errorf("a coordinator is using this NATS server; stop it first")
	}
	log, err := journal.BeginRestore(ctx, conn.JS, replicas)
	if err != nil {
		return 0, err
	}
	for _, member := range backup.File {
		if hash, is := strings.CutPrefix(member.Name, filesFolder); is && hash != "" {
			if err := conn.PutFrom(ctx, hash, member.Open); err != nil {
				return 0, fmt.Errorf("restoring %s: %w", member.Name, err)
			}
		}
	}
	entries, err := backup.Open(logMember)
	if err != nil {
		return 0, err
	}
	defer entries.Close()
	restored, err := log.FinishRestore(ctx, entries)
	if err != nil {
		return 0, err
	}
	return restored.Tournaments(), integrity.AcceptAbsentFiles(ctx, conn, restored)
}
