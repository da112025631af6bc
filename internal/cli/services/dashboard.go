package services

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cli/internal/listen"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/monitor"
)

func newDashboard() *cobra.Command {
	var store connect.Store
	var http listen.Dashboard
	cmd := &cobra.Command{
		Use:   "dashboard",
		Short: "Browse a data directory, or a coordinator from afar",
		Long: `Serve the dashboard for a data directory that no other process is using. It
plays nothing and changes nothing there.

With --nats it shows a running coordinator, admin pages included.`,
		Example: "  outflank dashboard --data outflank-data\n  outflank dashboard" + connect.AdminExample,
		Args:    flags.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if http.Off() {
				return input.Errorf("--http is off, so there would be nothing to see; give an address like %s", listen.DefaultDashboardAddress)
			}
			log, metrics := console.Logger(cmd, slog.LevelWarn), monitor.NewRegistry()
			conn, closeStore, err := store.OpenUnshared(cmd, log)
			if err != nil {
				return err
			}
			defer closeStore()
			http.ReadOnly = store.Embedded()
			if http.ReadOnly {
				c, err := coordinator.Start(cmd.Context(), conn, coordinator.Options{ReadOnly: true, Watched: true, Log: log, Metrics: metrics})
				if err != nil {
					return err
				}
				defer c.Close()
			}
			defer http.Close()
			address, err := http.Serve(cmd, metrics, &store, conn)
			if err != nil {
				return err
			}
			http.SetReady(func() error { return nil })
			fmt.Fprintf(cmd.ErrOrStderr(), "The dashboard is at %s\nPress Ctrl-C to stop.\n", address)
			ctx, cancel := conn.UntilRefused(cmd.Context())
			defer cancel()
			<-ctx.Done()
			if cmd.Context().Err() == nil {
				return context.Cause(ctx)
			}
			return nil
		},
	}
	store.AddTo(cmd)
	http.AddTo(cmd)
	return cmd
}
