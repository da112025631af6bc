// Package contests holds the commands of a contest: contest for its host, and enter for its entrants.
package contests

import (
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Commands returns the commands of this package.
func Commands() []*cobra.Command {
	contest := &cobra.Command{
		Use:   "contest",
		Short: "Invite entrants to a contest, close it, and get its results",
		Long: `Manage a contest that "outflank run" or "outflank submit" has opened.

These commands reach the run or the coordinator that is using the data directory,
or with --nats one elsewhere. They also work on a data directory that is stopped.`,
		Example: `  outflank init --contest
  outflank run course.yaml
  outflank contest invite course roster.csv > links.csv
  outflank contest close course --wait
  outflank contest results course > results.csv`,
	}
	contest.AddCommand(newInvite(), newLinks(), newReplaceLink(), newRemove(), newExtend(), newStatus(), newClose(), newResults(), newDownload())
	return []*cobra.Command{contest, newEnter()}
}

// host sends a command's requests about the contest that is its first argument.
type host struct {
	store   connect.Store
	cmd     *cobra.Command
	contest string
	conn    *broker.Conn
}

// command gives cmd the flags of the store, and has it call run once that is open.
func (h *host) command(cmd *cobra.Command, run func(args []string) error) *cobra.Command {
	h.store.AddTo(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		conn, closeStore, err := h.store.OpenForOneTournament(cmd)
		if err != nil {
			return err
		}
		defer closeStore()
		h.cmd, h.conn, h.contest = cmd, conn, norm.NFC.String(strings.TrimSpace(args[0]))
		return run(args[1:])
	}
	return cmd
}

// ask sends a request that is answered with the host's view.
func (h *host) ask(request wire.ContestRequest) (*report.HostView, error) {
	request.Contest = h.contest
	return coordinator.AskContest[*report.HostView](h.cmd.Context(), h.conn, request)
}

func (h *host) view() (*report.HostView, error) {
	return h.ask(wire.ContestRequest{Action: wire.ContestHostView})
}
