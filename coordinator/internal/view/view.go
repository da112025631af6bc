// Package view defines what a tournament's driver publishes for other goroutines, so that the dashboard,
// the metrics and the status command can read a tournament without waiting for its driver.
package view

import (
	"context"
	"math"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Tournament is a tournament's state at one moment. It never changes once it has been published.
type Tournament struct {
	ID     string
	Driver Driver
	// Progress is that of the latest run.
	Progress report.Progress
	// Started is the log position at which the latest run started.
	Started uint64
	// History is nil if the tournament's log could not be read, or has not been.
	History tournament.History
	// Summary stands in for the log of a tournament that has ended and has not been read, and is nil otherwise.
	Summary *journal.Summary
	// Log reads the games that had been stored at this moment.
	Log   journal.Reader
	Speed Speed
	// Dormant means that the tournament has been read only to be shown, and is not being played.
	Dormant bool
	// NextRun is when a repeating tournament's next run is due, or zero.
	NextRun time.Time
	// Assignment is what workers should play, or nil if the tournament needs no workers.
	Assignment *wire.Assignment
	// Final reports on the latest run, and is nil while that run has an Assignment.
	Final *scoring.Reporter
	// QueuedJobs wait for a slot. OutstandingJobs also counts the jobs that workers have.
	QueuedJobs, OutstandingJobs int
	// Err is the failure that holds the tournament up, or nil.
	Err error
}

// Driver is what a reader can ask of the driver that published a view.
type Driver interface {
	// View returns the newest view.
	View() *Tournament
	// Report rates the run with a number, or the latest run for 0.
	Report(ctx context.Context, run int, options scoring.ReportOptions) (*report.Report, error)
}

// Damaged reports whether the tournament's log is not whole.
func (t *Tournament) Damaged() bool { return journal.IsDamage(t.Err) }

// Priority returns the latest run's priority, which is at least 1.
func (t *Tournament) Priority() int {
	switch {
	case t.History != nil:
		return max(1, t.History.Latest().Spec.Priority)
	case t.Summary != nil:
		return max(1, t.Summary.Priority)
	}
	return 1
}

// Listed returns the tournament's line in a list, with its speed and the time left.
func (t *Tournament) Listed(now time.Time) report.Listed {
	l := report.Listed{Progress: t.Progress, Priority: t.Priority(), NextRun: t.NextRun}
	if rate := t.Speed.gamesPerSecond(now, l.Games); rate > 0 {
		l.GamesPerSecond = math.Round(1000*rate) / 1000
		l.SecondsLeft = int64(math.Ceil(float64(max(0, l.PlannedGames-l.Games)) / rate))
	}
	return l
}
