package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/cron"
	"github.com/outflank-reversi/outflank/internal/input"
)

// roomFlags is for the rooms and the ladder.
type roomFlags struct {
	on                   bool
	engines, daily, zone string
	showUp               time.Duration
	listed               *config.Config
}

func (f *roomFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.on, "rooms", true, "let people play at /rooms and /ladder; --rooms=false turns that off")
	cmd.Flags().StringVar(&f.engines, "room-engines", "", "let the engines of the config in `FILE` take seats, beside the built-ins")
	cmd.Flags().StringVar(&f.daily, "daily", "0 19 * * *", "hold the members' knockout at the times of `CRON`, or off")
	cmd.Flags().StringVar(&f.zone, "daily-time-zone", "", "the `ZONE` of those times, such as Europe/Paris (default this machine's)")
	cmd.Flags().DurationVar(&f.showUp, "daily-wait", 5*time.Minute, "the `TIME` that a player has to show up for a round")
}

// options gives nil if rooms are off.
func (f *roomFlags) options(cmd *cobra.Command) (_ *coordinator.RoomOptions, err error) {
	if !f.on {
		return nil, nil
	} else if f.showUp < time.Second || f.showUp > time.Hour {
		return nil, input.Errorf("--daily-wait is %v; use from 1s to 1h", f.showUp)
	}
	o, zone := new(coordinator.RoomOptions), time.Local
	if o.ShowUp = f.showUp; f.zone != "" {
		if zone, err = cron.Zone(f.zone); err != nil {
			return nil, input.Errorf("--daily-time-zone: %v", err)
		}
	}
	if f.daily != "off" {
		daily, err := cron.Parse(f.daily, zone)
		if o.Daily = &daily; err != nil {
			return nil, input.Errorf("--daily: %v", err)
		}
	}
	if f.engines != "" {
		if f.listed, err = (&configFlags{adding: true}).load(cmd, f.engines); err != nil {
			return nil, err
		}
		f.listed.LeaveToWorkers()
		o.Engines = &f.listed.Spec
	}
	return o, nil
}

func (f *roomFlags) upload(conn *broker.Conn) func(context.Context) error {
	return func(ctx context.Context) error {
		if f.listed == nil {
			return nil
		}
		return uploadEngines(ctx, conn, f.listed)
	}
}
