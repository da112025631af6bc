// Package play is what run, submit and bisect share: it reaches a coordinator, or starts one with a worker, submits
// configs to it, and shows their progress.
package play

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/cli/internal/exit"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Session is a command's connection to a coordinator.
type Session struct {
	Conn *broker.Conn

	cmd *cobra.Command
	// local is nil if the coordinator and the workers are other processes.
	local *localParts
	// closers are called last to first.
	closers []func()
}

// Dial returns a session with the coordinator of a cluster.
func Dial(cmd *cobra.Command, nats *connect.NATS) (*Session, error) {
	conn, err := nats.Dial(cmd, console.Logger(cmd, slog.LevelError))
	if err != nil {
		return nil, err
	}
	return &Session{Conn: conn, cmd: cmd, closers: []func(){conn.Close}}, nil
}

// Close stops whatever the session has started.
func (s *Session) Close() {
	s.StopWorker()
	for _, closer := range slices.Backward(s.closers) {
		closer()
	}
}

// Context ends at a signal, or when this process's worker fails, with that as its cause.
func (s *Session) Context() context.Context {
	if s.local != nil && s.local.playing != nil {
		return s.local.playing
	}
	return s.cmd.Context()
}

// Upload fits a config, and those that follow it, to the workers that will play them, and stores their files.
func (s *Session) Upload(c *config.Config) error {
	for _, c := range c.Chain() {
		if s.local == nil {
			c.LeaveToWorkers()
		} else if err := identifyRosterEngines(&c.Spec, s.local.options.Roster); err != nil {
			return err
		}
		if err := connect.Upload(s.Context(), s.Conn, c); err != nil {
			return err
		}
	}
	return nil
}

// Send gives the coordinator a tournament whose files it has, by wire.SubmitSubject or wire.AddSubject.
func (s *Session) Send(subject string, t *spec.Tournament) (report.Progress, error) {
	return broker.Call[report.Progress](s.Context(), s.Conn, subject, t)
}

// Submit is Upload and Send.
func (s *Session) Submit(subject string, c *config.Config) (report.Progress, error) {
	if err := s.Upload(c); err != nil {
		return report.Progress{}, err
	}
	return s.Send(subject, c.Submission())
}

// Progress asks how far run NAME or NAME@N has come.
func (s *Session) Progress(run string) (report.Progress, error) {
	return broker.Call[report.Progress](s.Context(), s.Conn, wire.ProgressSubject, run)
}

// Report fetches a run's report, with the ratings taken from an anchor unless that is empty.
func (s *Session) Report(p report.Progress, anchor string) (*report.Report, error) {
	return broker.Call[*report.Report](s.Context(), s.Conn, wire.ReportSubject, wire.ReportRequest{Run: spec.RunName(p.Name, p.Run), Anchor: anchor})
}

// PrintPlan prints how much there is to play of a run that has just been submitted.
func (s *Session) PrintPlan(p report.Progress, t *spec.Tournament) {
	plan := report.Plural(p.PlannedGames-p.Games, "game") + " to play"
	if p.State == report.Finished {
		plan = "nothing to play"
	} else if p.State == report.Paused {
		plan = p.Reason
	} else if p.PlannedGames == 0 && p.Screen != nil {
		plan = "playing until the screen can tell"
	} else if p.PlannedGames == 0 {
		plan = "playing until the test decides"
	} else if p.MayStopEarly || p.Run > 1 && slices.ContainsFunc(t.Engines, func(e spec.Engine) bool { return !e.BuildKnown() && e.Unfit == "" }) {
		plan = "up to " + plan // more stored games may count once a worker has identified the engines' builds
	}
	if p.Games > 0 {
		plan += ", " + report.Count(p.Games) + " already stored"
	}
	fmt.Fprintf(s.cmd.ErrOrStderr(), "%s: %s\n", p.Title(), plan)
}

// Interrupted returns the error for a command that a signal has ended while it followed a run.
func (s *Session) Interrupted(p report.Progress) error {
	const advice = "Run the same command to go on."
	if s.local == nil {
		return exit.Interruption("Stopped waiting; the tournament goes on. Run the same command to follow it again.")
	}
	s.StopWorker()
	// Ask again, because the worker has returned more games since the last poll.
	p, err := broker.CallOnce[report.Progress](context.WithoutCancel(s.cmd.Context()), s.Conn, wire.ProgressSubject, spec.RunName(p.Name, p.Run))
	if err != nil {
		return exit.Interruption("Interrupted. " + advice)
	}
	return exit.Interruption(fmt.Sprintf("Interrupted with %s saved. %s", p.GamesText(), advice))
}
