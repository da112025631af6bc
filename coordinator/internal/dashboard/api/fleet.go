package api

import (
	"time"

	"github.com/outflank-reversi/outflank/internal/report"
)

// Overview counts a coordinator's tournaments, games and workers.
type Overview struct {
	Version        string  `json:"version"`
	Running        int     `json:"running"`
	Queued         int     `json:"queued"`
	Finished       int     `json:"finished"`
	Games          int64   `json:"games" jsonschema:"in the latest runs of all tournaments"`
	GamesPerSecond float64 `json:"games_per_second"`
	Workers        int     `json:"workers"`
	Slots          int     `json:"slots"`
	Busy           int     `json:"busy"`
}

// The states of a worker.
const (
	Playing  = "playing"
	Idle     = "idle"
	Draining = "draining"
	Left     = "left"
	Lost     = "lost"
)

// Worker is a worker that is sending heartbeats, or was until lately.
type Worker struct {
	report.Worker
	State    string        `json:"state" jsonschema:"playing, idle, draining, left or lost"`
	Games    int64         `json:"games" jsonschema:"played since it started"`
	LastSeen time.Time     `json:"last_seen"`
	Silence  float64       `json:"seconds_since_seen"`
	Errors   []WorkerError `json:"errors" jsonschema:"the latest, oldest first"`
}

// WorkerError is something that went wrong on a worker.
type WorkerError struct {
	At         time.Time `json:"at"`
	Tournament string    `json:"tournament"`
	Text       string    `json:"text"`
}

// Wall is the games in progress that the Live page shows.
type Wall struct {
	Boards []LiveBoard `json:"boards"`
	Busy   int         `json:"busy" jsonschema:"slots that are playing, shown or not"`
}

// LiveBoard is one slot's current game, and the game that the slot played before.
type LiveBoard struct {
	Key      string    `json:"key" jsonschema:"the same for as long as the slot is shown"`
	Worker   string    `json:"worker"`
	Game     LiveGame  `json:"game"`
	Previous *LiveGame `json:"previous,omitempty"`
}

// LiveGame is a game in progress, as a worker's heartbeat reports it. It cannot embed GameLine:
// until the game is stored it has no number or result, and it has to name its tournament.
type LiveGame struct {
	Tournament   string `json:"tournament"`
	Run          int    `json:"run"`
	ID           string `json:"id"`
	Black        string `json:"black"`
	White        string `json:"white"`
	Rules        string `json:"rules"`
	Start        string `json:"start"`
	Moves        string `json:"moves"`
	OpeningPlies int    `json:"opening_plies"`
	Termination  string `json:"termination,omitempty" jsonschema:"absent until the game is over"`
	Margin       int    `json:"margin"`
}
