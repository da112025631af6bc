package services

import (
	"cmp"
	"context"
	"log/slog"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/cli/internal/exit"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cli/internal/listen"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/monitor"
)

func newCoordinator() *cobra.Command {
	var store connect.Store
	var http listen.Dashboard
	var rooms roomFlags
	var notify flags.Notify
	var natsAddress, recheck string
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
		Args: flags.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if natsAddress == "" {
				return input.Errorf("--listen is empty; write it like %s", connect.DefaultAddress)
			}
			share, err := parseShare(recheck)
			if err = cmp.Or(err, notify.Check(), http.Check()); err != nil {
				return err
			}
			log, metrics := console.Logger(cmd, slog.LevelInfo), monitor.NewRegistry()
			port, err := http.Port("--listen", natsAddress)
			if err != nil {
				return err
			}
			roomOptions, err := rooms.options(cmd)
			if err != nil {
				return err
			}
			conn, closeStore, err := store.OpenAndListen(cmd, port, log)
			if err != nil {
				return err
			}
			defer closeStore()
			if err := store.Share(); err != nil {
				log.Warn("commands can reach this coordinator only with --nats", "cause", err)
			}
			http.Rooms, http.ServesLinks = rooms.on, true
			if rooms.on {
				roomOptions.Upload = rooms.upload(conn)
			}
			defer http.Close()
			address, err := http.Serve(cmd, metrics, &store, conn)
			if err != nil {
				return err
			}
			if address != "" {
				log.Info("serving the dashboard, metrics and probes", "url", address)
			}
			ctx, cancel := conn.UntilRefused(cmd.Context())
			defer cancel()
			replicas, err := store.Replicas(conn)
			if err != nil {
				return err
			}
			checkDisk := func() error { return nil }
			if store.Embedded() {
				checkDisk = monitor.WatchDisk(metrics, store.Data)
			}
			c := coordinator.NewCandidate(conn, coordinator.Options{
				Idle: "waiting: no worker is connected", Watched: !http.Off(), Serving: true, Rooms: roomOptions,
				Replicas: replicas, CheckDisk: checkDisk, Log: log, Metrics: metrics, Recheck: share, Notify: notify.URL,
				PublicURL: http.PublicURL(),
			})
			http.SetReady(func() error { return cmp.Or(checkDisk(), c.Ready()) })
			if err := c.Run(ctx, store.Embedded()); err != nil {
				return cmp.Or(context.Cause(ctx), err)
			}
			return exit.ServiceError(ctx, "Stopped. Run the same command to go on.")
		},
	}
	store.AddTo(cmd)
	store.AddReplicas(cmd)
	rooms.addTo(cmd)
	cmd.Flags().StringVar(&natsAddress, "listen", connect.DefaultAddress, "let workers and clients reach the embedded NATS server on `ADDR`")
	cmd.Flags().StringVar(&recheck, "recheck", "2%", "play up to this `PERCENT` of the pairs again on another worker and compare them, or off")
	notify.AddTo(cmd)
	http.AddTo(cmd)
	http.AddPublicURL(cmd)
	return cmd
}

// parseShare reads the value of --recheck as a fraction.
func parseShare(text string) (float64, error) {
	if text == "off" {
		return 0, nil
	}
	number, hasSign := strings.CutSuffix(text, "%")
	percent, err := strconv.ParseFloat(number, 64)
	if inRange := percent >= 0 && percent <= 100; err != nil || !inRange {
		return 0, input.Errorf("--recheck is %.40q; write a share from 0%% to 100%%, such as 2%%, or off", text)
	} else if !hasSign && percent > 0 && percent < 1 {
		return 0, input.Errorf("--recheck is %.40q, which could be a fraction or a percentage; write it with a %% sign", text)
	}
	return percent / 100, nil
}
