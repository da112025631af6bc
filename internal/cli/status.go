package cli

import (
	"log/slog"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

func newStatus() *cobra.Command {
	var store storeFlags
	var out output
	cmd := &cobra.Command{
		Use:   "status [NAME]",
		Short: "Show tournaments and workers, or one tournament's standings",
		Long: `Show tournaments and workers, or one tournament's standings so far.

NAME is the latest run of a tournament, and NAME@1 its first. Without --nats it
reads a data directory that no other process is using.`,
		Example: `  outflank status
  outflank status spring-league --json --nats nats://` + defaultListen + " --token-file outflank-data/admin.token",
		Args: takes("[NAME]"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && out.standings+out.page+out.anchor != "" {
				return input.Errorf("--standings, --report and --anchor need a tournament's NAME")
			}
			if err := out.check(); err != nil {
				return err
			}
			conn, closeStore, err := store.reach(cmd, len(args) > 0)
			if err != nil {
				return err
			}
			defer closeStore()
			if len(args) > 0 {
				return out.report(cmd, conn, args[0])
			}
			status, err := broker.Call[report.Status](cmd.Context(), conn, wire.StatusSubject, nil)
			if err != nil {
				return err
			}
			return out.print(cmd, status, status.Text)
		},
	}
	store.add(cmd)
	out.addJSON(cmd)
	out.addStandings(cmd)
	out.addPage(cmd)
	return cmd
}

// reach finds a coordinator, or starts one on the data directory. No worker can
// reach that, so it plays nothing. If lazy it reads only the tournaments asked for.
func (f *storeFlags) reach(cmd *cobra.Command, lazy bool) (*broker.Conn, func(), error) {
	log := newLog(cmd, slog.LevelWarn)
	conn, closeStore, err := f.openExisting(cmd, log)
	if err != nil || f.url != "" {
		return conn, closeStore, err
	}
	c, err := coordinator.Start(cmd.Context(), conn, coordinator.Options{
		Alone: lazy, Idle: report.Stopped, Log: log, Metrics: prometheus.NewRegistry(),
	})
	if err != nil {
		closeStore()
		return nil, nil, err
	}
	return conn, func() { c.Close(); closeStore() }, nil
}
