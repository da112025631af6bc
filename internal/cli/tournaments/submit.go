package tournaments

import (
	"cmp"
	"fmt"
	"log/slog"
	"slices"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/cli/internal/exit"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

type submitCommand struct {
	config  flags.Config
	nats    connect.NATS
	results resultFlags
	wait    bool
	add     bool
}

func newSubmit() *cobra.Command {
	s := new(submitCommand)
	cmd := &cobra.Command{
		Use:   "submit CONFIG --nats URL",
		Short: "Give a tournament to a coordinator",
		Long: `Give a tournament to a coordinator.

An unchanged config joins its run. A changed one starts the next run, NAME@2,
which keeps every game that the change leaves valid. CONFIG may be - for stdin.`,
		Example: "  outflank submit tournament.yaml --wait" + connect.AdminExample,
		RunE:    s.run,
	}
	s.config.AddTo(cmd)
	s.nats.AddTo(cmd)
	s.results.AddJSON(cmd)
	cmd.Flags().BoolVar(&s.wait, "wait", false, "show progress until the run ends, then print its standings")
	s.results.addGames(cmd, "with --wait, write")
	s.results.AddStandings(cmd)
	s.results.addPage(cmd)
	s.results.addExpect(cmd)
	cmd.Flags().BoolVar(&s.add, "add", false, "put the config's engines into the tournament of that name, which keeps its other settings")
	return cmd
}

func (s *submitCommand) run(cmd *cobra.Command, args []string) error {
	if !s.wait && s.results.games+s.results.Standings+s.results.page+s.results.expect != "" {
		return input.Errorf("--out, --standings, --report and --expect need --wait")
	}
	load, subject := s.config.Load, wire.SubmitSubject
	if s.add {
		load, subject = s.config.LoadAdditions, wire.AddSubject
	}
	c, err := load(cmd, args[0])
	if err == nil {
		err = cmp.Or(checkOutputs(cmd, filesOf(c, args[0])...), s.results.checkAll())
	}
	if err == nil && (!s.add || s.results.expect != "") {
		err = s.results.checkAgainst(&c.Spec)
	}
	if err != nil {
		return err
	}
	conn, err := s.nats.Dial(cmd, console.Logger(cmd, slog.LevelError))
	if err != nil {
		return err
	}
	defer conn.Close()
	c.LeaveToWorkers()
	progress, err := submit(cmd, conn, subject, c)
	switch {
	case err != nil:
		return err
	case !s.wait && s.results.JSON:
		return s.results.printReport(cmd, conn, spec.RunName(progress.Name, progress.Run))
	case !s.wait:
		_, err := fmt.Fprintln(cmd.OutOrStdout(), progress.Title())
		return err
	}
	progress, err = follow(cmd.Context(), conn, cmd.ErrOrStderr(), progress)
	if cmd.Context().Err() != nil {
		return exit.Interruption("Stopped waiting; the tournament goes on. Run the same command to follow it again.")
	} else if err != nil {
		return err
	}
	return s.results.printFinalReport(cmd, conn, progress)
}

// submit sends a config and its files to the coordinator, and prints how much there is to play.
func submit(cmd *cobra.Command, conn *broker.Conn, subject string, c *config.Config) (p report.Progress, err error) {
	err = connect.Upload(cmd.Context(), conn, c)
	if err == nil {
		p, err = broker.Call[report.Progress](cmd.Context(), conn, subject, c.Spec)
	}
	if err != nil {
		return p, err
	}
	plan := report.Plural(p.PlannedGames-p.Games, "game") + " to play"
	if p.State == report.Finished {
		plan = "nothing to play"
	} else if p.State == report.Paused {
		plan = p.Reason
	} else if p.PlannedGames == 0 {
		plan = "playing until the test decides"
	} else if p.MayStopEarly || p.Run > 1 && slices.ContainsFunc(c.Spec.Engines, func(e spec.Engine) bool { return !e.BuildKnown() && e.Unfit == "" }) {
		plan = "up to " + plan // more stored games may count once a worker has identified the engines' builds
	}
	if p.Games > 0 {
		plan += ", " + report.Count(p.Games) + " already stored"
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "%s: %s\n", p.Title(), plan)
	return p, nil
}
