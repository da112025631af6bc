// Package report holds what Outflank tells its users about tournaments, and writes it
// as text and CSV. The JSON names of its types are promised to users.
package report

import (
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// State says whether a run is running, is paused or has ended, and how.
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

// Over reports whether the run has ended: finished, cancelled or failed.
func (s State) Over() bool { return s != Running && s != Paused }

// Progress is how far a run has come.
type Progress struct {
	// ID tells a tournament from a deleted one of the same name. It is sent only to a
	// command that follows the run.
	ID    string `json:"id,omitempty"`
	Name  string `json:"name"`
	Run   int    `json:"run"`
	State State  `json:"state"`
	// Author is the name of the token that submitted the run, and Note is its config's.
	Author string `json:"author,omitempty"`
	Note   string `json:"note,omitempty"`
	// Bisecting marks one of the many matches of a bisect.
	Bisecting bool `json:"bisecting,omitempty"`
	// OfContest names the contest that plays this tournament.
	OfContest string `json:"of_contest,omitempty"`
	// Contest is set if this is the progress of a whole contest, which is running until its final is over.
	Contest ContestState `json:"contest,omitempty"`
	// Next is the tournament that the config's key then has started, once this run has passed.
	Next string `json:"next,omitempty"`
	// Then names the config that is played if this run passes, and NextRefusal says why that could not be started.
	Then        string `json:"then,omitempty"`
	NextRefusal string `json:"next_refusal,omitempty"`
	// Reason says why the run failed, was cancelled, or is waiting.
	Reason       string `json:"reason,omitempty"`
	Games        int64  `json:"games"`
	PlannedGames int64  `json:"planned_games"`
	// WaitingGames are stored, but a sequential test cannot count them until an earlier pair has finished.
	WaitingGames int64 `json:"waiting_games,omitempty"`
	// AtTokenCap means that the run is paused until its config's token_cap is raised.
	AtTokenCap bool `json:"at_token_cap,omitempty"`
	// MayStopEarly means that PlannedGames is only an upper bound, or no bound if it is 0.
	MayStopEarly bool  `json:"may_stop_early,omitempty"`
	SPRT         *SPRT `json:"sprt,omitempty"`
	// Screen is set only in the format screen.
	Screen *Screen `json:"screen,omitempty"`
	// Rechecks is nil until some pair has been played again on another worker.
	Rechecks *Rechecks `json:"rechecks,omitempty"`
	// Warnings are those that should not wait for the report, such as the workers'. Report.Warnings
	// includes them.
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
	// IdenticalPairs counts the pairs whose two games have the same moves. Only a match and a screen have it.
	IdenticalPairs *int64 `json:"identical_pairs,omitempty"`
	// SuspectEngines names the engines that forfeited most of their games. If there are
	// any, the first of Warnings is about them.
	SuspectEngines []string `json:"suspect_engines,omitempty"`
	// SuspectWorkers names the workers whose results do not fit those of the other
	// workers.
	SuspectWorkers []string `json:"suspect_workers,omitempty"`
	Rounds         []Round  `json:"rounds,omitempty"`
	Tune           *Tune    `json:"tune,omitempty"`
}

// Record is one engine's results, over a run, a pairing or a meeting, as users see
// them.
type Record struct {
	Games      int64   `json:"games"`
	Wins       int64   `json:"wins"`
	Draws      int64   `json:"draws"`
	Losses     int64   `json:"losses"`
	Points     float64 `json:"points"`
	Forfeits   int64   `json:"forfeits"`
	MeanMargin float64 `json:"mean_margin"`
}

// Standing is an engine's line in the standings.
type Standing struct {
	Rank int    `json:"rank"`
	Name string `json:"name"`
	Record
	rating.Estimate
	// AboveNext is the chance that the engine is stronger than the one on the next line.
	AboveNext *float64 `json:"above_next"`
	// Note says why the engine has no Elo, or that it is the anchor.
	Note string `json:"note,omitempty"`
	// Group is set if the engines fall into groups that cannot be compared. An engine
	// without an Elo may have a GroupElo: its rating among only the engines that it both
	// took points from and lost points to, directly or through others.
	Group    int      `json:"group,omitempty"`
	GroupElo *float64 `json:"group_elo,omitempty"`

	// Commit is set for an engine whose files came from a git repository.
	Commit *spec.Commit `json:"commit,omitempty"`

	Step        *int64   `json:"step,omitempty"`
	MatchPoints *float64 `json:"match_points,omitempty"`
	Buchholz    *float64 `json:"buchholz,omitempty"`
	// NoMargin means that none of its games has a margin, so that MeanMargin says nothing.
	NoMargin bool `json:"no_margin,omitempty"`
	// Usage is set for a language model.
	Usage *Usage `json:"usage,omitempty"`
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

// Voided is the reply to the command void: how many games no longer count, and the
// progress of their run without them.
type Voided struct {
	Progress
	Voided int64 `json:"voided"`
}
