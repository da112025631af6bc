package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cluster/filestore"
	"github.com/outflank-reversi/outflank/internal/input"
)

func newVerify() *cobra.Command {
	var store connect.Store
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check a store for damage",
		Long: `Read every tournament, book and engine's file, the ladder and the rooms, and say
what is damaged. It changes nothing, and exits with 1 if it finds damage. With
--nats, play goes on meanwhile.`,
		Example: "  outflank verify --data outflank-data\n  outflank verify" + connect.AdminExample,
		Args:    flags.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			found, err := printFindings(cmd, &store)
			if err == nil && found.Damaged() {
				return errors.New(`the store is damaged; "outflank repair" keeps all that can be read`)
			}
			return err
		},
	}
	store.AddTo(cmd)
	return cmd
}

func printFindings(cmd *cobra.Command, store *connect.Store) (*coordinator.Findings, error) {
	conn, closeStore, err := store.OpenUntouched(cmd, console.Logger(cmd, slog.LevelWarn))
	if err != nil {
		return nil, err
	}
	defer closeStore()
	ctx, cancel := conn.UntilRefused(cmd.Context())
	defer cancel()
	found, err := coordinator.Verify(ctx, conn)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), found.Text())
	return found, err
}

func newRepair() *cobra.Command {
	var store connect.Store
	var yes bool
	cmd := &cobra.Command{
		Use:   "repair",
		Short: "Drop what is unreadable from a damaged store",
		Long: `Say what a damaged store has lost, and then keep all that can be read. The same
configs then play what is missing. Damaged files are kept as they were, in the
folder ` + filestore.SetAsideDir + ` of the data directory. Stop any coordinator first.`,
		Example: "  outflank repair --data outflank-data",
		Args:    flags.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			found, err := printFindings(cmd, &store)
			if err != nil {
				return err
			} else if !found.Damaged() {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), "There is nothing to repair.")
				return err
			} else if !yes && !confirm(cmd) {
				return input.Errorf("the damage was not repaired; answer y, or pass --yes")
			}
			return repair(cmd, &store, found)
		},
	}
	store.AddTo(cmd)
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask first")
	return cmd
}

func repair(cmd *cobra.Command, store *connect.Store, found *coordinator.Findings) error {
	conn, closeStore, err := store.OpenQuietly(cmd, console.Logger(cmd, slog.LevelWarn))
	if err != nil {
		return err
	}
	defer closeStore()
	ctx, cancel := conn.UntilRefused(cmd.Context())
	defer cancel()
	if err := found.Repair(ctx, conn); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	done := "Repaired. Run or submit the same configs to play what was lost."
	if store.Embedded() {
		if err := filestore.MarkRepaired(store.Data); err != nil {
			return err
		}
		done += " Any file that had to be changed is kept as it was, in " + filepath.Join(store.Data, filestore.SetAsideDir) + "."
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), done)
	return err
}
