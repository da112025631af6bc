package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/monitor"
	"github.com/outflank-reversi/outflank/worker"
)

func newCoordinator() *cobra.Command {
	var store storeFlags
	var http dashboardFlags
	var rooms roomFlags
	var listen string
	cmd := &cobra.Command{
		Use:   "coordinator",
		Short: "Keep tournaments and hand their games out to workers",
		Long: `Keep tournaments and hand their games out to workers.

By default it runs its own NATS server, and writes admin.token and worker.token
into the data directory. With --nats it uses yours, and keeps nothing on disk;
if another coordinator leads there, this one stands by to take over.

Its dashboard also has rooms, where people play each other and the bots.`,
		Example: `  outflank coordinator
  outflank coordinator --data /srv/outflank --listen 0.0.0.0:4222 --tls-cert cert.pem --tls-key key.pem
  outflank coordinator --nats tls://nats.example.org:4222 --creds admin.creds`,
		Args: takes(""),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if listen == "" {
				return input.Errorf("--listen is empty; write it like %s", defaultListen)
			}
			log, metrics := newLog(cmd, slog.LevelInfo), monitor.NewRegistry()
			port, err := http.port("--listen", listen)
			if err != nil {
				return err
			}
			roomOptions, err := rooms.options(cmd)
			if err != nil {
				return err
			}
			conn, closeStore, err := store.open(cmd, port, log)
			if err != nil {
				return err
			}
			defer closeStore()
			if http.rooms = rooms.on; rooms.on {
				roomOptions.Upload = rooms.upload(conn)
			}
			defer http.close()
			if address, err := http.serve(cmd, metrics, &store, conn); err != nil {
				return err
			} else if address != "" {
				log.Info("serving the dashboard, metrics and probes", "url", address)
			}
			ctx, cancel := conn.UntilRefused(cmd.Context())
			defer cancel()
			replicas, err := store.replicasOn(conn)
			if err != nil {
				return err
			}
			embedded, room := store.url == "", func() error { return nil }
			if embedded {
				room = monitor.WatchDisk(metrics, store.data)
			}
			c := coordinator.NewCandidate(conn, coordinator.Options{
				Idle: "waiting: no worker is connected", Watched: !http.off(), Serving: true, Rooms: roomOptions,
				Replicas: replicas, Room: room, Log: log, Metrics: metrics,
			})
			http.setReady(func() error { return cmp.Or(room(), c.Ready()) })
			if err := c.Run(ctx, embedded); err != nil {
				return cmp.Or(context.Cause(ctx), err)
			}
			return stopped(ctx, "Stopped. Run the same command to go on.")
		},
	}
	store.add(cmd)
	store.addReplicas(cmd)
	rooms.add(cmd)
	cmd.Flags().StringVar(&listen, "listen", defaultListen, "let workers and clients reach the embedded NATS server on `ADDR`")
	http.add(cmd)
	return cmd
}

func newWorker() *cobra.Command {
	var nats natsFlags
	var http httpFlag
	var flags workerFlags
	cmd := &cobra.Command{
		Use:   "worker --nats URL",
		Short: "Play games for a coordinator",
		Long: `Play games for a coordinator.

Without --trust it plays only built-ins, WebAssembly, and the engines of its own
--engines file. With it, anyone who can submit a tournament can run any command
on this machine, as you.

SIGTERM has it finish the pairs in play and exit. A second signal, or Ctrl-C,
hands them back at once.`,
		Example: "  outflank worker --nats nats://" + defaultListen + " --token-file outflank-data/worker.token --trust",
		Args:    takes(""),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := nameWorker(&flags.Name); err != nil {
				return err
			}
			options, err := flags.open(cmd, userCache())
			if err != nil {
				return err
			}
			defer flags.close()
			metrics := monitor.NewRegistry()
			options.Log, options.Metrics = newLog(cmd, slog.LevelInfo), metrics
			if address, err := http.serve(cmd, metrics, nil); err != nil {
				return err
			} else if address != "" {
				options.Log.Info("serving metrics and probes", "url", address)
			}
			defer http.close()
			conn, err := nats.dial(cmd, options.Log)
			if err != nil {
				return err
			}
			defer conn.Close()
			playing, stop := outlastingSIGTERM(cmd.Context())
			defer stop()
			options.Drain, options.Measure = cmd.Context().Done(), true
			defer context.AfterFunc(cmd.Context(), func() { options.Log.Info("stopping; a second signal hands back the pairs in play") })()
			w := worker.New(conn, options)
			http.setReady(w.Ready)
			if err := w.Run(playing); err != nil {
				return err
			}
			return stopped(cmd.Context(), "Stopped. Unfinished games were handed back; run the same command to go on.")
		},
	}
	nats.add(cmd, true)
	flags.add(cmd, "outflank in your cache directory")
	cmd.Flags().BoolVar(&flags.Trust, "trust", false, "run the commands that configs name")
	cmd.Flags().StringVar(&flags.Name, "name", "", "the `NAME` in status and in games (default HOST-PID)")
	http.add(cmd, defaultWorkerHTTP, "/metrics")
	return cmd
}

func nameWorker(name *string) error {
	if *name == "" {
		host, _ := os.Hostname() // the process id alone will do
		*name = fmt.Sprintf("%.50s-%d", host, os.Getpid())
	}
	if utf8.RuneCountInString(*name) > spec.MaxNameLength || !utf8.ValidString(*name) {
		return input.Errorf("--name must be text of at most %d characters", spec.MaxNameLength)
	}
	return nil
}

// stopped gives a service's outcome. SIGTERM is how it is meant to end.
func stopped(ctx context.Context, advice string) error {
	s, ok := errors.AsType[signalled](context.Cause(ctx))
	switch {
	case !ok:
		return context.Cause(ctx)
	case s.Signal == os.Interrupt:
		return interruption(advice)
	}
	return nil
}
