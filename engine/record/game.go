package record

import (
	"fmt"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
)

// Game is what a record states. Text that it leaves out, or gives as "?", is empty.
type Game struct {
	// Place is the line on which the record starts, or its number in a WTHOR
	// file, from 1. Writers ignore it.
	Place int

	Black, White string
	Event, Date  string
	// Pair is the same for two games on one opening with the colours swapped.
	Pair string

	Start board.Position
	Moves []board.Square // legal from Start, passes left out
	Notes []Note         // nil, or one for each move

	Result               float64 // Black's score: 1, 0.5 or 0
	Margin               int     // Black's lead in discs
	HasResult, HasMargin bool
	// Termination is normal, illegal-move, time, crash, resign, adjudicated,
	// or a PGN file's own words.
	Termination string

	// Scores values moves from Start. Only OBF has them.
	Scores []Score
	// Tags is the rest, under the names that PGN gives it, such as Site and BlackElo.
	Tags []Tag
}

// Note is what is known of a move apart from its square.
type Note struct {
	Time    time.Duration
	Eval    float64 // the mover's lead in discs
	HasEval bool
	Depth   int // 0 if unknown
}

// Tag is a named fact about a game.
type Tag struct{ Name, Value string }

// Score is the mover's final lead in discs after a move and perfect play.
type Score struct {
	Move board.Square
	Lead int
}

// Loss is a part of a game that a format cannot hold.
type Loss struct {
	Field   string // such as "start" or "event", or the name of a tag
	Instead string // what is written in its place, or empty if nothing is
}

// End is the position after the last move.
func (g *Game) End() board.Position {
	p := g.Start
	for _, move := range g.Moves {
		p, _ = p.Follow(move)
	}
	return p
}

// normalEnd is true if the moves alone tell how the game ended.
func (g *Game) normalEnd() bool {
	return g.Termination == "" || g.Termination == "normal" && g.End().Over()
}

func (g *Game) tag(name string) string {
	for _, tag := range g.Tags {
		if tag.Name == name {
			return tag.Value
		}
	}
	return ""
}

// addTag keeps the first of two tags with one name, and no empty one.
func (g *Game) addTag(name, value string) error {
	if len(g.Tags) == maxTags {
		return fmt.Errorf("the game has more than the limit of %d tags", maxTags)
	}
	if value != "" && g.tag(name) == "" {
		g.Tags = append(g.Tags, Tag{name, value})
	}
	return nil
}

// Error is a record that cannot be read. Those after it still can.
type Error struct {
	Place int // as in Game, but the line is that of the mistake
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("%d: %s", e.Place, e.Cause) }
