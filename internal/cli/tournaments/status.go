package tournaments

import (
	"cmp"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// reportMemory is a soft limit, a little above what a report on the largest field has in use at once. Without
// it, garbage would double the peak.
const reportMemory = 200 << 20

func newStatus() *cobra.Command {
	var store connect.Store
	var results resultFlags
	var log logFlags
	cmd := &cobra.Command{
		Use:   "status [NAME]",
		Short: "Show tournaments, contests and workers, one tournament's standings, or the test log",
		Long: `Show tournaments and workers, one tournament's standings so far, or with --log
every run with its author, note, commits and outcome.

NAME is the latest run of a tournament, and NAME@1 its first. Without --nats it
reads a data directory, or asks the run or the coordinator that is using it.`,
		Example: `  outflank status
  outflank status --log --search "author:ann h1"
  outflank status spring-league --json --nats nats://` + connect.DefaultAddress + " --token-file outflank-data/admin.token",
		Args: flags.OptionalArg,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && results.Standings+results.page+results.summary.Path+results.Anchor != "" {
				return input.Errorf("--standings, --report, --summary and --anchor need a tournament's NAME")
			}
			if err := cmp.Or(log.check(cmd, args), checkOutputs(cmd), results.checkAll()); err != nil {
				return err
			}
			if len(args) > 0 && os.Getenv("GOMEMLIMIT") == "" {
				debug.SetMemoryLimit(reportMemory)
			}
			open := store.OpenForAllTournaments
			if len(args) > 0 {
				open = store.OpenForOneTournament
			}
			conn, closeStore, err := open(cmd)
			if err != nil {
				return err
			}
			defer closeStore()
			if len(args) > 0 {
				return results.printReport(cmd, conn, args[0])
			} else if log.wanted {
				return log.print(cmd, conn, &results.Flags)
			}
			status, err := broker.Call[report.Status](cmd.Context(), conn, wire.StatusSubject, nil)
			if err != nil {
				return err
			}
			return results.Print(cmd, status, status.Text)
		},
	}
	store.AddTo(cmd)
	results.AddJSON(cmd)
	results.AddStandings(cmd)
	results.addPage(cmd)
	log.addTo(cmd)
	return cmd
}
