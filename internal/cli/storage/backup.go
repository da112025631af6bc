package storage

import (
	"archive/zip"
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
	"github.com/outflank-reversi/outflank/internal/report"
)

func newBackup() *cobra.Command {
	var store connect.Store
	cmd := &cobra.Command{
		Use:     "backup FILE.zip",
		Short:   "Save every tournament with its files, and the ladder",
		Long:    "Save every tournament, with its books and engines' files, every contest with its entries, and the ladder with its members. Any play goes on meanwhile. Tokens are not saved, so a restore brings back none that has been revoked.",
		Example: "  outflank backup monday.zip" + connect.AdminExample,
		Args:    flags.Args("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !strings.EqualFold(filepath.Ext(args[0]), ".zip") {
				return input.Errorf("a backup is a zip file; give it a name such as monday.zip, not %q", args[0])
			} else if err := textfile.CanReplace(args[0]); err != nil {
				return input.Errorf("%v", err)
			}
			conn, closeStore, err := store.OpenExisting(cmd, console.Logger(cmd, slog.LevelWarn))
			if err != nil {
				return err
			}
			defer closeStore()
			ctx, cancel := conn.UntilRefused(cmd.Context())
			defer cancel()
			var count int
			err = textfile.Replace(args[0], 0o600, func(w io.Writer) (err error) {
				count, err = coordinator.Backup(ctx, conn, w)
				return err
			})
			if err != nil {
				return cmp.Or(context.Cause(ctx), err)
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Saved %s to %s, with any members and their ladder\n", report.Plural(int64(count), "tournament"), args[0])
			return nil
		},
	}
	store.AddTo(cmd)
	return cmd
}

func newRestore() *cobra.Command {
	var store connect.Store
	cmd := &cobra.Command{
		Use:     "restore FILE.zip",
		Short:   "Fill a new store from a backup",
		Long:    "Fill a new data directory, or a NATS server without tournaments, from a backup. Start the coordinator afterwards.",
		Example: "  outflank restore monday.zip --data restored",
		Args:    flags.Args("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			backup, err := zip.OpenReader(args[0])
			if err != nil {
				return input.Errorf("cannot read the backup %s: %v", args[0], err)
			}
			defer backup.Close()
			if err := coordinator.CheckBackup(args[0], &backup.Reader); err != nil {
				return err
			}
			conn, closeStore, err := store.Open(cmd, console.Logger(cmd, slog.LevelWarn))
			if err != nil {
				return err
			}
			defer closeStore()
			ctx, cancel := conn.UntilRefused(cmd.Context())
			defer cancel()
			replicas, err := store.Replicas(conn)
			if err != nil {
				return err
			}
			count, err := coordinator.Restore(ctx, conn, &backup.Reader, replicas)
			if err != nil {
				return cmp.Or(context.Cause(ctx), err)
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Restored %s, with any members and their ladder\n", report.Plural(int64(count), "tournament"))
			return nil
		},
	}
	store.AddTo(cmd)
	store.AddReplicas(cmd)
	return cmd
}
