package coordinator

import (
	"archive/zip"
	"context"
	"io"

	"github.com/outflank-reversi/outflank/coordinator/internal/export"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal/backup"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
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
// an engine's name, it visits only that engine's games. It needs no coordinator.
func Export(ctx context.Context, conn *broker.Conn, name, engine string, visit func(*gamefile.Game) error) error {
	return export.Games(ctx, conn, name, engine, visit)
}
