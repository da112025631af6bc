package wire

import (
	"encoding/json"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Protocol rises when workers and coordinators of different releases can no
// longer work together.
const Protocol = 2

const (
	// HeartbeatEvery is how often a worker sends a Heartbeat.
	HeartbeatEvery = time.Second
	// WatchedHeartbeatEvery is used instead while somebody watches the worker's games.
	WatchedHeartbeatEvery = 250 * time.Millisecond
	// WorkerTimeout is how long a silent worker keeps its jobs.
	WorkerTimeout = 5 * time.Second
	// MaxWarnings bounds a run's warnings, so that many workers cannot bury its report.
	MaxWarnings = 20
)

// Heartbeat tells the coordinator that a worker is alive, and what it is doing.
type Heartbeat struct {
	Protocol int      `json:"protocol"`
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	Version  string   `json:"version"`
	Slots    int      `json:"slots"`
	Busy     int      `json:"busy"`
	Jobs     []uint64 `json:"jobs,omitempty"` // taken, and not yet committed
	// Pool is how many idle engines the worker keeps running.
	Pool int `json:"pool,omitempty"`
	// Trust means that the worker runs any command that a config gives.
	Trust bool `json:"trust,omitempty"`
	// Sandbox means that the worker runs any engine that is sandboxed.
	Sandbox bool `json:"sandbox,omitempty"`
	// NoSandbox says why sandboxes do not work on the worker's machine, once it has had reason to try one.
	NoSandbox string `json:"no_sandbox,omitempty"`
	// Engines names the engines that are listed on the worker's own machine.
	Engines []string `json:"engines,omitempty"`
	// Speed is the machine's measured speed, or 0 if no run has needed it.
	Speed float64 `json:"speed,omitempty"`
	// Offers answers each assignment that the worker knows, by its id.
	Offers map[string]Offer `json:"offers,omitempty"`
	// Draining means that the worker takes no more jobs.
	Draining bool `json:"draining,omitempty"`
	Leaving  bool `json:"leaving,omitempty"`
	// Games counts the games that the worker has played.
	Games int64 `json:"games,omitempty"`
	// Boards has as many games in play as the last HeartbeatReply asked for.
	Boards []Board `json:"boards,omitempty"`
	// Judge is the worker's judge.Version. Earlier releases have none, and judge nothing.
	Judge string `json:"judge,omitempty"`
	// Judging has the keys of the games that the worker is judging.
	Judging []string `json:"judging,omitempty"`
	// Judged has packed judgements by their game's key, until a heartbeat with them has been answered.
	Judged map[string][]byte `json:"judged,omitempty"`
	// Checking has the progress of each EntryCheck that the worker is making, by its id.
	Checking map[string]report.EntryCheck `json:"checking,omitempty"`
	// Checked has outcomes by their check's id, until a heartbeat with them has been answered.
	Checked map[string]CheckOutcome `json:"checked,omitempty"`
}

// HeartbeatReply lists every run that is under way.
type HeartbeatReply struct {
	Assignments []Assignment `json:"assignments"`
	// Boards is how many of the worker's games somebody is watching.
	Boards int `json:"boards,omitempty"`
	// BotMovesWanted asks the worker to send BotMovePolls.
	BotMovesWanted bool `json:"errands,omitempty"`
	// JudgingWanted asks the worker to send JudgePolls.
	JudgingWanted bool `json:"judging_wanted,omitempty"`
	// ChecksWanted asks the worker to send CheckPolls.
	ChecksWanted bool `json:"checks_wanted,omitempty"`
}

// Board is the game that a slot is playing, and the one that it finished before.
type Board struct {
	Slot     int       `json:"slot"`
	Game     LiveGame  `json:"game"`
	Previous *LiveGame `json:"previous,omitempty"`
}

// LiveGame is a game in play, as text for the dashboard. It is never stored or scored.
type LiveGame struct {
	Assignment string `json:"assignment"`
	ID         string `json:"id"`
	Engines    [2]int `json:"engines"` // by colour
	Start      string `json:"start"`
	Moves      string `json:"moves"`
	Opening    int    `json:"opening"`
	// Termination is empty until the game is over.
	Termination string `json:"termination,omitempty"`
	Margin      int    `json:"margin,omitempty"`
}

// Assignment is a run as workers see it. Its id names the run's JetStream
// consumer, and changes whenever its content does.
type Assignment struct {
	ID         string `json:"id"`
	Tournament string `json:"tournament"` // the id, not the name
	// Spec is left out once the worker has made an offer, since it then has a copy.
	Spec      *spec.Tournament `json:"spec,omitempty"`
	Withdrawn []int            `json:"withdrawn,omitempty"`
	// Priority is the one field that may change without a new ID.
	Priority int `json:"priority,omitempty"`
	// Barred has the ids of workers whose games were voided.
	Barred []string `json:"barred,omitempty"`
	// Inherited has the jobs of the tournament's earlier assignments that are still wanted. A worker finishes their pairs in play.
	Inherited []uint64 `json:"inherited,omitempty"`
	// Unreadable is why the assignment could not be decoded. It then has only its ids and its Spec's name.
	Unreadable error `json:"-"`
}

// UnmarshalJSON keeps an assignment that cannot be decoded from spoiling the others in a reply.
func (a *Assignment) UnmarshalJSON(data []byte) error {
	type plain Assignment
	if err := json.Unmarshal(data, (*plain)(a)); err != nil {
		var head struct {
			ID, Tournament string
			Spec           struct{ Name string }
		}
		_ = json.Unmarshal(data, &head) // it fills in what it can
		*a = Assignment{ID: head.ID, Tournament: head.Tournament, Spec: &spec.Tournament{Name: head.Spec.Name}, Unreadable: err}
	}
	return nil
}

// Offer says whether a worker can play an assignment.
type Offer struct {
	// Refusal says why the worker is not eligible.
	Refusal string `json:"refusal,omitempty"`
	// Builds has, by engine index, what the worker knows of a build beyond what the run has recorded.
	Builds map[int]spec.Build `json:"builds,omitempty"`
	// Broken has the engines that cannot start on the worker, by index.
	Broken map[int]StartFailure `json:"broken,omitempty"`
	// Preparing has, by index, the engines that the worker must build or bench before it plays, with the step it is at.
	Preparing map[int]Step `json:"preparing,omitempty"`
	// Busy says, by index, why an engine keeps the worker's games waiting. It is worded to follow the engine's name.
	Busy map[int]string `json:"busy,omitempty"`
	// Waited means that a game has just waited for a busy engine or for checks of entries, so that jobs may outlast their timeouts.
	Waited bool `json:"waited,omitempty"`
	// Warnings are for the run's report.
	Warnings []string `json:"warnings,omitempty"`
}

// AllowsPlay reports whether the worker takes the run's jobs now.
func (o *Offer) AllowsPlay() bool { return o.Refusal == "" && len(o.Broken)+len(o.Preparing) == 0 }

// Step is something that a worker does for an engine before its first game.
type Step string

// The steps, in their order.
const (
	StepBuild Step = "build"
	StepBench Step = "bench"
)

// Doing names the step for people. It is worded to go before an engine.
func (s Step) Doing() string {
	if s == StepBench {
		return "running the bench of"
	}
	return "building"
}

// StartFailure is why an engine cannot start on a worker.
type StartFailure struct {
	Cause string `json:"cause"`
	// Step is set if the engine failed there. Cause may then have further lines, which a command printed.
	Step Step `json:"step,omitempty"`
	// Output is the end of what the engine wrote to stderr.
	Output string `json:"output,omitempty"`
	// Missing means that the program was not found there.
	Missing bool `json:"missing,omitempty"`
}
