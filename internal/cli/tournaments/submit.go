package tournaments

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cli/internal/play"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
)

type submitCommand struct {
	config  flags.Config
	nats    connect.NATS
	results resultFlags
	watch   watchFlags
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
which keeps every game that the change leaves valid. CONFIG may be - for stdin.

A config with the key contest opens a contest, or changes its settings. --wait
then waits for its final, and prints its results.`,
		Example: "  outflank submit tournament.yaml --wait" + connect.AdminExample,
		RunE:    s.run,
	}
	s.config.AddTo(cmd)
	s.nats.AddTo(cmd)
	s.watch.addTo(cmd)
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
	switch err := s.watch.check(cmd, &s.results); {
	case err != nil:
		return err
	case s.watch.on && s.add:
		return input.Errorf("--watch adds engines by itself; leave out --add")
	case s.watch.on:
		return s.watch.run(cmd, args[0], &s.config, &s.results, func(*config.Config) (*play.Session, error) { return play.Dial(cmd, &s.nats) })
	case !s.wait && s.results.games+s.results.Standings+s.results.page+s.results.summary.Path+s.results.expect != "":
		return input.Errorf("--out, --standings, --report, --summary and --expect need --wait")
	}
	load, subject := s.config.Load, wire.SubmitSubject
	if s.add {
		load, subject = s.config.LoadAdditions, wire.AddSubject
	}
	c, err := load(cmd, args[0])
	if err == nil && c.Spec.Contest != nil && !s.add {
		return s.openContest(cmd, c)
	} else if err == nil {
		err = cmp.Or(checkOutputs(cmd, filesOfChain(c)...), s.results.checkAll())
	}
	if err == nil && (!s.add || s.results.expect != "") {
		err = s.results.checkAgainstChain(c)
	}
	if err != nil {
		return err
	}
	session, err := play.Dial(cmd, &s.nats)
	if err != nil {
		return err
	}
	defer session.Close()
	chain := &chain{cmd: cmd, session: session, results: &s.results, config: c}
	switch err := chain.submit(subject); {
	case err != nil:
		return err
	case !s.wait && s.results.JSON:
		return s.results.printReport(cmd, session.Conn, spec.RunName(chain.progress.Name, chain.progress.Run))
	case !s.wait:
		_, err := fmt.Fprintln(cmd.OutOrStdout(), chain.progress.Title())
		return err
	}
	if err := chain.follow(); cmd.Context().Err() != nil {
		return session.Interrupted(chain.progress)
	} else if err != nil {
		return err
	}
	return chain.printLastReport()
}
