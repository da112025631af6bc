package tournaments

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

type voidCommand struct {
	store          connect.Store
	worker, engine string
	forfeits       bool
}

func newVoid() *cobra.Command {
	v := new(voidCommand)
	cmd := &cobra.Command{
		Use:   "void NAME (--worker WORKER | --forfeits)",
		Short: "Have a worker's games, or forfeited ones, played again",
		Long: `Have games of a tournament played again: those that a worker has played, or the
pairs in which a game was forfeited.

They no longer count in its latest run or in later ones, and nor does what was
decided from them. The worker gets no more of its games until it is restarted.`,
		Example: "  outflank void spring-league --forfeits --engine rhino\n  outflank void spring-league --worker lab-3" + connect.AdminExample,
		Args:    flags.Args("NAME"),
		RunE:    v.run,
	}
	v.store.AddTo(cmd)
	cmd.Flags().StringVar(&v.worker, "worker", "", "the `WORKER`'s name, as in status and in games")
	cmd.Flags().BoolVar(&v.forfeits, "forfeits", false, "void the pairs in which a game was forfeited")
	cmd.Flags().StringVar(&v.engine, "engine", "", "with --forfeits, only those that the engine `NAME` forfeited")
	return cmd
}

func (v *voidCommand) request(cmd *cobra.Command, run string) (wire.VoidRequest, error) {
	engine := norm.NFC.String(strings.TrimSpace(v.engine))
	switch given := cmd.Flags().Changed; {
	case v.forfeits == given("worker"):
		return wire.VoidRequest{}, input.Errorf("say which games to void, with either --worker WORKER or --forfeits")
	case !v.forfeits && v.engine != "":
		return wire.VoidRequest{}, input.Errorf("--engine needs --forfeits; --worker voids the games of every engine")
	case !v.forfeits:
		return wire.VoidRequest{Run: run, Worker: v.worker}, nil
	case given("engine") && engine == "":
		return wire.VoidRequest{}, input.Errorf("--engine is empty; name an engine, or leave the flag out to void every engine's forfeits")
	}
	return wire.VoidRequest{Forfeits: &wire.VoidForfeits{Run: run, Engine: engine}}, nil
}

func (v *voidCommand) run(cmd *cobra.Command, args []string) error {
	request, err := v.request(cmd, args[0])
	if err != nil {
		return err
	}
	conn, closeStore, err := v.store.OpenForOneTournament(cmd)
	if err != nil {
		return err
	}
	defer closeStore()
	voided, err := broker.Call[report.Voided](cmd.Context(), conn, wire.VoidSubject, request)
	if v.forfeits && args[0] != "" && err != nil && strings.HasPrefix(err.Error(), `no tournament is named "";`) {
		return errors.New("the coordinator is of an earlier release, which lacks --forfeits; nothing was voided, so upgrade it and try again")
	} else if err != nil {
		return err
	}
	advice := "Other workers play them again."
	if v.store.Embedded() {
		advice = "Run its config to play them again."
	} else if v.forfeits {
		advice = "The workers play them again."
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Voided %s of %s, which now has %s. %s\n", report.Plural(voided.Voided, "game"), voided.Title(), voided.GamesText(), advice)
	return err
}
