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

func newVoid() *cobra.Command {
	var store connect.Store
	var worker string
	cmd := &cobra.Command{
		Use:   "void NAME --worker WORKER",
		Short: "Have a worker's games played again",
		Long: `Have the games that a worker has played in a tournament played again.

They no longer count in its latest run or in later ones, and nor does what was
decided from them. The worker gets no more of its games until it is restarted.`,
		Example: "  outflank void spring-league --worker lab-3" + connect.AdminExample,
		Args:    flags.Args("NAME"),
		RunE: func(cmd *cobra.Command, args []string) error {
			conn, closeStore, err := store.OpenForOneTournament(cmd)
			if err != nil {
				return err
			}
			defer closeStore()
			v, err := broker.Call[report.Voided](cmd.Context(), conn, wire.VoidSubject, wire.VoidRequest{Run: args[0], Worker: worker})
			if err != nil {
				return err
			}
			advice := "Other workers play them again."
			if store.Embedded() {
				advice = "Run its config to play them again."
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Voided %s of %s, which now has %s. %s\n", report.Plural(v.Voided, "game"), v.Title(), v.GamesText(), advice)
			return err
		},
	}
	store.AddTo(cmd)
	cmd.Flags().StringVar(&worker, "worker", "", "the `WORKER`'s name, as in status and in games")
	_ = cmd.MarkFlagRequired("worker") // fails only for an unknown flag
	return cmd
}
