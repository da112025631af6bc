// Package report holds what Outflank tells its users about tournaments, and
// writes it as text and CSV. The JSON names are promised to them.
package report

import (
	"time"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// State is where a run stands.
type State string

// The states of a run.
const (
	Running   State = "running"
	Paused    State = "paused"
	Finished  State = "finished"
	Cancelled State = "cancelled"
	Failed    State = "failed"
)

// Stopped is the reason shown for a run whose process ended before it did.
const Stopped = "stopped; run its config again to go on"

// Over is true of a run that nobody is waiting to go on.
func (s State) Over() bool { return s != Running && s != Paused }

// Progress is how far a run has come.
type Progress struct {
	// ID tells a tournament from a deleted one of the same name. Only those who follow it are told.
	ID    string `json:"id,omitempty"`
	Name  string `json:"name"`
	Run   int    `json:"run"`
	State State  `json:"state"`
	// Reason says why it failed, was cancelled, or is waiting.
	Reason       string `json:"reason,omitempty"`
	Games        int64  `json:"games"`
	PlannedGames int64  `json:"planned_games"`
	// MayStopEarly makes PlannedGames a cap, or none if it is 0.
	MayStopEarly bool  `json:"may_stop_early,omitempty"`
	SPRT         *SPRT `json:"sprt,omitempty"`
	// Warnings are the workers'. A Report has them among its own.
	Warnings []string `json:"warnings,omitempty"`
}

// Title is NAME for a first run, and NAME@2 and so on for later ones.
func (p Progress) Title() string {
	if p.Run == 1 {
		return p.Name
	}
	return spec.RunName(p.Name, p.Run)
}

// Report is a run's results so far.
type Report struct {
	Progress
	Format string `json:"format"`
	Rules  string `json:"rules"`
	// DistinctGames leaves out repeats: the same moves by the same engines
	// with the same colours.
	DistinctGames          int64        `json:"distinct_games"`
	DistinctGamesEstimated bool         `json:"distinct_games_estimated"`
	Standings              []Standing   `json:"standings"`
	Pairings               []Pairing    `json:"pairings"`
	Withdrawn              []Withdrawal `json:"withdrawn"`
	Warnings               []string     `json:"warnings"`
	// SuspectWorkers have results that do not fit the others'.
	SuspectWorkers []string `json:"suspect_workers,omitempty"`
	Rounds         []Round  `json:"rounds,omitempty"`
	Tune           *Tune    `json:"tune,omitempty"`
}

// Record is one side's results.
type Record struct {
	Games      int64   `json:"games"`
	Wins       int64   `json:"wins"`
	Draws      int64   `json:"draws"`
	Losses     int64   `json:"losses"`
	Points     float64 `json:"points"`
	Forfeits   int64   `json:"forfeits"`
	MeanMargin float64 `json:"mean_margin"`
}

// Standing is an engine's line in the table.
type Standing struct {
	Rank int    `json:"rank"`
	Name string `json:"name"`
	Record
	rating.Estimate
	// AboveNext is the chance that it is stronger than the engine on the next line.
	AboveNext *float64 `json:"above_next"`
	// Note says why it has no Elo, or that it is the anchor.
	Note string `json:"note,omitempty"`
	// Group is set if the field falls into groups that cannot be compared. GroupElo
	// is a rating among those that it traded points with, for want of an Elo.
	Group    int      `json:"group,omitempty"`
	GroupElo *float64 `json:"group_elo,omitempty"`

	Step        *int64   `json:"step,omitempty"`
	MatchPoints *float64 `json:"match_points,omitempty"`
	Buchholz    *float64 `json:"buchholz,omitempty"`
}

// Pairing is how Engine, the earlier in the config, did against Opponent.
type Pairing struct {
	Engine   string `json:"engine"`
	Opponent string `json:"opponent"`
	Record
	// Pentanomial counts the pairs worth 0, ½, 1, 1½ and 2 points.
	Pentanomial [5]int64 `json:"pentanomial"`
	rating.Estimate
	// LOS is the likelihood of Engine's superiority.
	LOS float64 `json:"los"`
}

// Withdrawal is an engine that could not start.
type Withdrawal struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Voided says how many games no longer count, and where that leaves their run.
type Voided struct {
	Progress
	Voided int64 `json:"voided"`
}

// Status is the latest run of every tournament, and the workers.
type Status struct {
	Tournaments []Listed `json:"tournaments"`
	Workers     []Worker `json:"workers"`
}

// Listed is a tournament's line in a Status.
type Listed struct {
	Progress
	Priority       int     `json:"priority"`
	GamesPerSecond float64 `json:"games_per_second,omitempty"`
	// SecondsLeft is at that pace, and at most if it may stop early.
	SecondsLeft int64 `json:"seconds_left,omitempty"`
	// NextRun is when its schedule plays it again.
	NextRun time.Time `json:"next_run,omitzero"`
}

// Worker is a worker that is reporting in.
type Worker struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Slots   int    `json:"slots"`
	Busy    int    `json:"busy"`
	// Trust lets it run any command, and Engines are its own.
	Trust    bool     `json:"trust"`
	Engines  []string `json:"engines"`
	Draining bool     `json:"draining,omitempty"`
	Speed    float64  `json:"speed,omitempty"`
}
