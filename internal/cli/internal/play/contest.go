package play

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
)

// An open contest may be followed for weeks, and so is asked less often than one that has closed.
const openContestPoll, closedContestPoll = time.Second, 300 * time.Millisecond

// ContestPage returns the path of a contest's public page.
func ContestPage(name string) string { return "/contests/" + url.PathEscape(name) }

// FollowContest shows how far a contest has come, until its final is over. It waits through a coordinator's restart,
// but not for the process that held a data directory, whose end the user sees.
func FollowContest(ctx context.Context, cmd *cobra.Command, conn *broker.Conn, name string) (*report.HostView, error) {
	d := NewDisplay(cmd.ErrOrStderr(), report.Progress{})
	d.Quiet = true
	defer d.Clear()
	for {
		view, err := coordinator.AskContest[*report.HostView](ctx, conn, wire.ContestRequest{Action: wire.ContestHostView, Contest: name})
		wait := closedContestPoll
		switch {
		case errors.Is(err, broker.ErrNoCoordinator) && conn.Embedded() && !conn.NATS.IsConnected():
			return nil, fmt.Errorf("the process that played %s has stopped; start it again, and it goes on", name)
		case errors.Is(err, broker.ErrNoCoordinator):
			reason := "waiting: " + broker.ErrNoCoordinator.Error()
			d.ShowLine(reason, reason, time.Now())
		case err != nil || view.Contest.State == report.ContestOver:
			return view, err
		default:
			line, reason := name+": "+view.Contest.Brief(), report.FirstLine(view.Reason)
			if reason != "" {
				line += "; " + reason
			}
			d.ShowLine(report.Printable(line), reason, time.Now())
			if view.Contest.State == report.ContestOpen {
				wait = openContestPoll
			}
		}
		if err := retry.Sleep(ctx, wait); err != nil {
			return nil, err
		}
	}
}
