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

	"github.com/outflank-reversi/outflank/engine/board"
)

// Formats.
const (
	RoundRobin = "round-robin"
	Match      = "match"
)

// Bounds on a tournament.
const (
	MaxEngines     = 1000
	MaxGames       = 1_000_000_000 // in all pairings together
	MaxRandomPlies = 50
	MaxAdjudicated = 20 // empty squares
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
	// Adjudicate ends a game by an exact solve at so many empty squares.
	Adjudicate int `json:"adjudicate,omitempty"`
	// ScaleTime has each worker scale time limits by its speed.
	ScaleTime bool `json:"scale_time,omitempty"`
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
	case t.Adjudicate < 0 || t.Adjudicate > MaxAdjudicated:
		return fmt.Errorf("cannot adjudicate at %d empty squares", t.Adjudicate)
	case t.Timeouts.Start <= 0 || t.Timeouts.Move <= 0:
		return errors.New("its timeouts must be above zero")
	}
	names := make(map[string]bool, n)
	for _, e := range t.Engines {
		if e.Name == "" || names[e.Name] {
			return fmt.Errorf("engine %q needs a name of its own", e.Name)
		}
		if err := e.check(); err != nil {
			return fmt.Errorf("engine %q %w", e.Name, err)
		}
		names[e.Name] = true
	}
	return nil
}
