package services

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/cron"
	"github.com/outflank-reversi/outflank/internal/input"
)

// roomFlags holds the coordinator's flags for the rooms and the ladder.
type roomFlags struct {
	on                   bool
	engines, daily, zone string
	showUp               time.Duration
	engineConfig         *config.Config // read from --room-engines
}

func (f *roomFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.on, "rooms", true, "let people play at /rooms and /ladder; --rooms=false turns that off")
	cmd.Flags().StringVar(&f.engines, "room-engines", "", "let the engines of the config in `FILE` take seats, beside the built-ins")
	cmd.Flags().StringVar(&f.daily, "daily", "0 19 * * *", "hold the members' knockout at the times of `CRON`, or off")
	cmd.Flags().StringVar(&f.zone, "daily-time-zone", "", "the `ZONE` of those times, such as Europe/Paris (default this machine's)")
	cmd.Flags().DurationVar(&f.showUp, "daily-wait", 5*time.Minute, "the `TIME` that a player has to show up for a round")
}

// options checks the flags and reads --room-engines. It returns nil if rooms are off.
func (f *roomFlags) options(cmd *cobra.Command) (_ *coordinator.RoomOptions, err error) {
	if !f.on {
		return nil, nil
	} else if f.showUp < time.Second || f.showUp > time.Hour {
		return nil, input.Errorf("--daily-wait is %v; use from 1s to 1h", f.showUp)
	}
	o, zone := new(coordinator.RoomOptions), time.Local
	o.ShowUp = f.showUp
	if f.zone != "" {
		zone, err = cron.Zone(f.zone)
		if err != nil {
			return nil, input.Errorf("--daily-time-zone: %v", err)
		}
	}
	if f.daily != "off" {
		daily, err := cron.Parse(f.daily, zone)
		if err != nil {
			return nil, input.Errorf("--daily: %v", err)
		}
		o.Daily = &daily
	}
	if f.engines != "" {
		f.engineConfig, err = new(flags.Config).LoadAdditions(cmd, f.engines)
		if err != nil {
			return nil, err
		}
		f.engineConfig.LeaveToWorkers()
		o.Engines = &f.engineConfig.Spec
	}
	return o, nil
}

// upload returns the function that stores the files of --room-engines for workers.
func (f *roomFlags) upload(conn *broker.Conn) func(context.Context) error {
	return func(ctx context.Context) error {
		if f.engineConfig == nil {
			return nil
		}
		return connect.UploadEngines(ctx, conn, f.engineConfig)
	}
}
