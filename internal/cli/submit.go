package cli

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

type submitCommand struct {
	config configFlags
	nats   natsFlags
	output output
	wait   bool
}

func newSubmit() *cobra.Command {
	s := new(submitCommand)
	cmd := &cobra.Command{
		Use:   "submit CONFIG --nats URL",
		Short: "Give a tournament to a coordinator",
		Long: `Give a tournament to a coordinator.

An unchanged config joins its run. A changed one starts the next run, NAME@2,
which keeps every game that the change leaves valid. CONFIG may be - for stdin.`,
		Example: "  outflank submit tournament.yaml --wait" + adminExample,
		RunE:    s.run,
	}
	s.config.add(cmd)
	s.nats.add(cmd, true)
	s.output.addJSON(cmd)
	cmd.Flags().BoolVar(&s.wait, "wait", false, "show progress until the run ends, then print its standings")
	s.output.addGames(cmd, "with --wait, write the games to `FILE.jsonl`")
	s.output.addStandings(cmd)
	s.output.addPage(cmd)
	s.output.addExpect(cmd)
	cmd.Flags().BoolVar(&s.config.adding, "add", false, "put the config's engines into the tournament of that name, which keeps its other settings")
	return cmd
}

func (s *submitCommand) run(cmd *cobra.Command, args []string) error {
	if !s.wait && s.output.games+s.output.standings+s.output.page+s.output.expect != "" {
		return input.Errorf("--out, --standings, --report and --expect need --wait")
	}
	c, err := s.config.load(cmd, args[0])
	if err == nil {
		err = s.output.check()
	}
	subject := wire.SubmitSubject
	if s.config.adding {
		subject = wire.AddSubject
	}
	if err == nil && (!s.config.adding || s.output.expect != "") {
		err = s.output.checkAgainst(&c.Spec)
	}
	if err != nil {
		return err
	}
	conn, err := s.nats.dial(cmd, newLog(cmd, slog.LevelError))
	if err != nil {
		return err
	}
	defer conn.Close()
	c.LeaveToWorkers()
	progress, err := submit(cmd, conn, subject, c)
	switch {
	case err != nil:
		return err
	case !s.wait && s.output.json:
		return s.output.report(cmd, conn, spec.RunName(progress.Name, progress.Run))
	case !s.wait:
		_, err := fmt.Fprintln(cmd.OutOrStdout(), progress.Title())
		return err
	}
	if progress, err = follow(cmd.Context(), conn, cmd.ErrOrStderr(), progress); cmd.Context().Err() != nil {
		return interruption("Stopped waiting; the tournament goes on. Run the same command to follow it again.")
	} else if err != nil {
		return err
	}
	return s.output.conclude(cmd, conn, progress)
}

// submit hands a config over, and says how much there is to play.
func submit(cmd *cobra.Command, conn *broker.Conn, subject string, c *config.Config) (p report.Progress, err error) {
	if err = upload(cmd.Context(), conn, c); err == nil {
		p, err = broker.Call[report.Progress](cmd.Context(), conn, subject, c.Spec)
	}
	if err != nil {
		return p, err
	}
	plan := report.Counted(p.PlannedGames-p.Games, "game") + " to play"
	if p.State == report.Finished {
		plan = "nothing to play"
	} else if p.State == report.Paused {
		plan = p.Reason
	} else if p.PlannedGames == 0 {
		plan = "playing until the test decides"
	} else if p.MayStopEarly || p.Run > 1 && slices.ContainsFunc(c.Spec.Engines, func(e spec.Engine) bool { return !e.Bound() && e.Unfit == "" }) {
		plan = "up to " + plan // more may count once a worker has named its builds
	}
	if p.Games > 0 {
		plan += ", " + report.Count(p.Games) + " already stored"
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "%s: %s\n", p.Title(), plan)
	return p, nil
}

func upload(ctx context.Context, conn *broker.Conn, c *config.Config) error {
	if c.Book == nil && len(c.Bundles) == 0 {
		return nil
	}
	// The file store is there once a coordinator answers.
	if _, err := broker.Call[struct{}](ctx, conn, wire.PingSubject, nil); err != nil {
		return err
	}
	if err := uploadEngines(ctx, conn, c); err != nil || c.Book == nil {
		return err
	}
	return conn.PutFile(ctx, c.Spec.Openings.Book, c.Book)
}

func uploadEngines(ctx context.Context, conn *broker.Conn, c *config.Config) error {
	for hash, list := range c.Bundles {
		for _, f := range list {
			if err := conn.Upload(ctx, f.Hash, c.Sources[f.Hash]); err != nil {
				return err
			}
		}
		if err := conn.PutFile(ctx, hash, list.Encode()); err != nil {
			return err
		}
	}
	return nil
}
