package wire

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/paircodec"
)

// Protocol rises when workers and coordinators of different releases can no
// longer work together.
const Protocol = 2

const (
	// HeartbeatEvery is how often a worker reports in.
	HeartbeatEvery = time.Second
	// WatchedHeartbeatEvery takes its place while somebody watches the worker's games.
	WatchedHeartbeatEvery = 250 * time.Millisecond
	// WorkerTimeout is how long a silent worker keeps its jobs.
	WorkerTimeout = 5 * time.Second
	// JobOverrun is how long a job may run before its worker hands back the
	// pairs that it has not begun.
	JobOverrun = time.Second
	// MaxResult is the size at which a worker does the same.
	MaxResult = 256 << 10
	// MaxWarnings keeps a large fleet from burying a run's report.
	MaxWarnings = 20
)

// Heartbeat is a worker's heartbeat.
type Heartbeat struct {
	Protocol int      `json:"protocol"`
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	Version  string   `json:"version"`
	Slots    int      `json:"slots"`
	Busy     int      `json:"busy"`
	Jobs     []uint64 `json:"jobs,omitempty"` // taken, and not yet committed
	// Trust and Engines are what it runs beside built-ins and WebAssembly.
	Trust   bool     `json:"trust,omitempty"`
	Engines []string `json:"engines,omitempty"`
	// Speed is 0 until it has had to be measured.
	Speed float64 `json:"speed,omitempty"`
	// Offers answers each assignment that the worker knows, by its id.
	Offers map[string]Offer `json:"offers,omitempty"`
	// Draining means that it takes no more jobs.
	Draining bool `json:"draining,omitempty"`
	Leaving  bool `json:"leaving,omitempty"`
	// Games counts those that it has played.
	Games int64 `json:"games,omitempty"`
	// Boards has as many as its last Orders asked for.
	Boards []Board `json:"boards,omitempty"`
	// Errand makes it no heartbeat, but a request for an errand.
	Errand *BotMoveResult `json:"errand,omitempty"`
}

// Board is what a slot is playing, and how its game before that ended.
type Board struct {
	Slot     int       `json:"slot"`
	Game     LiveGame  `json:"game"`
	Previous *LiveGame `json:"previous,omitempty"`
}

// LiveGame is a game as far as it has come.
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

// Offer says whether a worker can play an assignment.
type Offer struct {
	// Refusal says why the worker is not eligible.
	Refusal string `json:"refusal,omitempty"`
	// Builds has the worker's builds that extend those of the run.
	Builds map[int]spec.Build `json:"builds,omitempty"`
	// Broken has the engines that cannot start on the worker.
	Broken map[int]StartFailure `json:"broken,omitempty"`
	// Warnings are for the run's report.
	Warnings []string `json:"warnings,omitempty"`
}

// StartFailure is why an engine cannot start.
type StartFailure struct {
	Cause   string `json:"cause"`
	Missing bool   `json:"missing,omitempty"`
}

// HeartbeatReply answers a Hello with every run that is under way.
type HeartbeatReply struct {
	Assignments []Assignment `json:"assignments"`
	// Boards is how many of the worker's games somebody is watching.
	Boards int `json:"boards,omitempty"`
	// Errands is true while bots sit in rooms, and Errand answers a request for one.
	Errands bool            `json:"errands,omitempty"`
	Errand  *BotMoveRequest `json:"errand,omitempty"`
}

// Assignment is a run as workers see it. Its id names its consumer, and
// changes whenever its content does.
type Assignment struct {
	ID         string `json:"id"`
	Tournament string `json:"tournament"` // its id
	// Spec is left out if the worker has made an offer, and so has it.
	Spec      *spec.Tournament `json:"spec,omitempty"`
	Withdrawn []int            `json:"withdrawn,omitempty"`
	// Priority may change under one id.
	Priority int `json:"priority,omitempty"`
	// Barred has the ids of workers whose games were voided.
	Barred []string `json:"barred,omitempty"`
}

// Job is a run of pairs for one slot.
type Job struct {
	ID         uint64 `json:"id"`
	Assignment string `json:"assignment"`
	Spans      []Span `json:"spans"`
}

// Span is consecutive repetitions of one pairing.
type Span struct {
	Key     spec.Key `json:"key"`
	Engines [2]int   `json:"engines"` // the first has Black in a pair's first game
	From    int64    `json:"from"`
	To      int64    `json:"to"` // not included
	// Params replace some of each engine's own.
	Params [2]map[string]string `json:"params,omitzero"`
}

// Result reports a job. The pairs that it lacks are handed back unplayed.
type Result struct {
	Job        uint64 `json:"job"`
	Tournament string `json:"tournament"`
	Worker     string `json:"worker"` // its name
	Pairs      []byte `json:"-"`      // from paircodec.Append
}

// Encode puts the pairs after a JSON header.
func (r *Result) Encode() []byte {
	header, _ := json.Marshal(r) // strings and integers always encode
	return append(paircodec.AppendField(make([]byte, 0, len(header)+len(r.Pairs)+4), header), r.Pairs...)
}

// DecodeResult reverses Encode.
func DecodeResult(data []byte) (r Result, err error) {
	header, pairs, err := paircodec.CutField(data)
	if err != nil {
		return r, err
	}
	if len(pairs) > 2*MaxResult || json.Unmarshal(header, &r) != nil || len(r.Worker) > 4*spec.MaxNameLength {
		return r, fmt.Errorf("result: %w", paircodec.ErrMalformed)
	}
	r.Pairs = pairs
	return r, nil
}

// ReportRequest asks for the report of run NAME or NAME@N.
type ReportRequest struct {
	Run string `json:"run"`
	// Pairings asks for them even where there are too many for a crosstable.
	Pairings bool `json:"pairings,omitempty"`
	// Anchor names the engine that is rated 0, if any.
	Anchor string `json:"anchor,omitempty"`
}

// StateRequest asks for a tournament's latest run to be paused, running or cancelled.
type StateRequest struct {
	Run   string `json:"run"`
	State string `json:"state"`
}

// PriorityRequest asks for another priority for a tournament's latest run.
type PriorityRequest struct {
	Run      string `json:"run"`
	Priority int    `json:"priority"`
}

// RemovalPreviewRequest asks what would go with one tournament, or else with all that ended so long ago.
type RemovalPreviewRequest struct {
	Tournament string        `json:"tournament,omitempty"`
	OlderThan  time.Duration `json:"older_than,omitempty"`
}

// VoidRequest asks for a worker's games in a tournament to be played again.
type VoidRequest struct {
	Run    string `json:"run"`
	Worker string `json:"worker"`
}

// Replies to a result.
const (
	// ResultSettled means that the worker may forget it: it is in the log, or never will be.
	ResultSettled = "settled"
	// ResultRetry means that it should be sent again later.
	ResultRetry = "retry"
)
