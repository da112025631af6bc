package services

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/cli/internal/exit"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cli/internal/listen"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/monitor"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/worker"
)

func newWorker() *cobra.Command {
	var nats connect.NATS
	var http listen.Metrics
	var settings flags.Worker
	cmd := &cobra.Command{
		Use:   "worker --nats URL",
		Short: "Play games for a coordinator",
		Long: `Play games for a coordinator.

Without --trust it plays only built-ins, WebAssembly, and the engines of its own
--engines file. With it, anyone who can submit a tournament can run any command
on this machine, as you.

SIGTERM has it finish the pairs in play and exit. A second signal, or Ctrl-C,
hands them back at once.`,
		Example: "  outflank worker --nats nats://" + connect.DefaultAddress + " --token-file outflank-data/worker.token --trust",
		Args:    flags.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := nameWorker(&settings.Name); err != nil {
				return err
			}
			options, err := settings.Open(cmd, userCache())
			if err != nil {
				return err
			}
			defer settings.Close()
			metrics := monitor.NewRegistry()
			options.Log, options.Metrics = console.Logger(cmd, slog.LevelInfo), metrics
			address, err := http.Serve(cmd, metrics)
			if err != nil {
				return err
			}
			if address != "" {
				options.Log.Info("serving metrics and probes", "url", address)
			}
			defer http.Close()
			conn, err := nats.Dial(cmd, options.Log)
			if err != nil {
				return err
			}
			defer conn.Close()
			if name := conn.Caller.Name; conn.Caller.Role == wire.Worker && name != "" {
				if cmd.Flags().Changed("name") && options.Name != name {
					options.Log.Warn("--name is ignored, since a worker with a named token reports under that name", "name", name)
				}
				options.Name = name
			}
			playing, stop := exit.DrainContext(cmd.Context())
			defer stop()
			options.Drain, options.Measure = cmd.Context().Done(), true
			defer context.AfterFunc(cmd.Context(), func() { options.Log.Info("stopping; a second signal hands back the pairs in play") })()
			w := worker.New(conn, options)
			http.SetReady(w.Ready)
			if err := w.Run(playing); err != nil || cmd.Context().Err() == nil { // without a signal, it was idle
				return err
			}
			return exit.ServiceError(cmd.Context(), "Stopped. Unfinished games were handed back; run the same command to go on.")
		},
	}
	nats.AddTo(cmd)
	settings.AddTo(cmd, "outflank in your cache directory")
	cmd.Flags().BoolVar(&settings.Trust, "trust", false, "run the commands that configs name")
	cmd.Flags().BoolVar(&settings.Sandbox, "sandbox", false, "run the engines that have sandbox: true, also without --trust (Linux)")
	cmd.Flags().DurationVar(&settings.ExitWhenIdle, "exit-when-idle", 0, "exit once there has been nothing to play for `TIME`, such as 2m")
	cmd.Flags().StringVar(&settings.Name, "name", "", "the `NAME` in status and in games (default that of a named token, or HOST-PID)")
	http.AddTo(cmd)
	return cmd
}

// nameWorker checks --name, sets its default, and replaces its control characters.
func nameWorker(name *string) error {
	if *name == "" {
		host, _ := os.Hostname() // without a host name, the process id is enough
		*name = fmt.Sprintf("%.50s-%d", host, os.Getpid())
	}
	if utf8.RuneCountInString(*name) > spec.MaxNameLength || !utf8.ValidString(*name) {
		return input.Errorf("--name must be text of at most %d characters", spec.MaxNameLength)
	}
	*name = report.Printable(*name)
	return nil
}

func userCache() string {
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "outflank")
	}
	return "outflank-cache" // a service account may have no home directory
}
