// Package spec describes a tournament with every default filled in, and
// derives the identities and seeds that make a game a function of its id.
//
// These types are stored in the log and hashed. A new field must be left out
// of the JSON at its default, or every stored game would be played again.
package spec

import (
	"errors"
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
)

// Formats and protocols.
const (
	RoundRobin = "round-robin"
	Match      = "match"
	GTP        = "gtp"
)

// Bounds on a tournament.
const (
	MaxEngines     = 1000
	MaxGames       = 1_000_000_000 // in all pairings together
	MaxRandomPlies = 50
	MaxNameLength  = 64
	MaxSize        = 768 << 10 // as JSON, so that it fits one NATS message
)

// Tournament is what a config asks for.
type Tournament struct {
	Name     string      `json:"name"`
	Format   string      `json:"format"`
	Rules    board.Rules `json:"rules"`
	Games    int64       `json:"games"` // in each pairing
	Seed     int64       `json:"seed"`
	Openings Openings    `json:"openings"`
	Timeouts Timeouts    `json:"timeouts"`
	Engines  []Engine    `json:"engines"`
	// Dir is where commands run. Moving a config does not change its run.
	Dir string `json:"dir,omitempty"`
}

// Openings is a book, a number of random plies, or neither.
type Openings struct {
	Book   string `json:"book,omitempty"` // the hash of its lines
	Random int    `json:"random,omitempty"`
	// Default marks a choice that the config left to Outflank.
	Default bool `json:"default,omitempty"`
}

// Timeouts are the watchdogs.
type Timeouts struct {
	Start time.Duration `json:"start"`
	Move  time.Duration `json:"move"`
}

// Limit is an engine.Limit as it is stored.
type Limit struct {
	Depth    int           `json:"depth,omitempty"`
	Nodes    int64         `json:"nodes,omitempty"`
	MoveTime time.Duration `json:"move_time,omitempty"`
}

// Engine is a built-in player or a program.
type Engine struct {
	Name     string   `json:"name"`
	Builtin  string   `json:"builtin,omitempty"`
	Version  int      `json:"version,omitempty"`
	Protocol string   `json:"protocol,omitempty"`
	Command  []string `json:"command,omitempty"`
	Limit    Limit    `json:"limit,omitzero"` // the one it keeps, not the one asked for
	// Build is zero until some machine that has the program has hashed it.
	Build Build `json:"build,omitzero"`
}

// Build identifies a program's files.
type Build struct {
	Hash  string `json:"hash"`
	Files []int  `json:"files,omitempty"` // the arguments whose files went into Hash
}

// Extends reports whether b covers more files than other, which may be zero.
func (b Build) Extends(other Build) bool {
	return b.Hash != "" && (other.Hash == "" || len(b.Files) > len(other.Files))
}

// Bound reports whether it is known which build of the engine plays.
func (e *Engine) Bound() bool { return e.Builtin != "" || e.Build.Hash != "" }

// Deterministic is true if the engine is known to answer a position always
// with the same move.
func (e *Engine) Deterministic() bool {
	b, ok := engine.Lookup(e.Builtin)
	return ok && !b.Seeded && e.Limit.MoveTime == 0
}

// Pairs is the number of pairs in each pairing.
func (t *Tournament) Pairs() int64 { return t.Games / 2 }

// Pairings counts the pairings among n engines.
func Pairings(n int) int64 { return int64(n) * int64(n-1) / 2 }

// Check guards against a tournament that did not come from a config file,
// whose reader gives better messages.
func (t *Tournament) Check() error {
	n := len(t.Engines)
	switch {
	case t.Name == "":
		return errors.New("it has no name")
	case t.Format != RoundRobin && t.Format != Match:
		return fmt.Errorf("unknown format %q", t.Format)
	case t.Rules != board.Othello && t.Rules != board.Reversi:
		return fmt.Errorf("unknown rules %q", t.Rules)
	case n < 2 || n > MaxEngines || t.Format == Match && n != 2:
		return fmt.Errorf("a %s cannot have %d engines", t.Format, n)
	case t.Games < 2 || t.Games%2 != 0 || t.Games > MaxGames/Pairings(n):
		return fmt.Errorf("cannot play %d games a pairing", t.Games)
	case t.Openings.Random < 0 || t.Openings.Random > MaxRandomPlies:
		return fmt.Errorf("cannot play %d random plies", t.Openings.Random)
	case t.Timeouts.Start <= 0 || t.Timeouts.Move <= 0:
		return errors.New("its timeouts must be above zero")
	}
	names := make(map[string]bool, n)
	for _, e := range t.Engines {
		if e.Name == "" || names[e.Name] || (e.Builtin == "") == (len(e.Command) == 0) {
			return fmt.Errorf("engine %q needs a name of its own and either a built-in or a command", e.Name)
		}
		names[e.Name] = true
	}
	return nil
}
