package tournaments

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
)

// newStateChange makes pause, resume or cancel: a command that asks for a run to enter state.
func newStateChange(verb, short string, state report.State) *cobra.Command {
	var store connect.Store
	cmd := &cobra.Command{
		Use:     verb + " NAME",
		Short:   short,
		Example: "  outflank " + verb + " spring-league" + connect.AdminExample,
		Args:    flags.Args("NAME"),
		RunE: func(cmd *cobra.Command, args []string) error {
			conn, closeStore, err := store.OpenForOneTournament(cmd)
			if err != nil {
				return err
			}
			defer closeStore()
			p, err := broker.Call[report.Progress](cmd.Context(), conn, wire.StateSubject, wire.StateRequest{Run: args[0], State: string(state)})
			if err != nil {
				return err
			}
			schedule := ""
			if p.State != state && p.State.Over() {
				schedule = "; its schedule is stopped"
				if state == report.Running {
					schedule = "; any schedule goes on"
				}
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: %s, %s%s\n", p.Title(), p.State, p.GamesText(), schedule)
			return err
		},
	}
	store.AddTo(cmd)
	return cmd
}
