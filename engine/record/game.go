package record

import (
	"fmt"
	"regexp"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
)

// Game is one game as a file records it, in a form common to all the formats. Any
// part may be missing. A text field that the record leaves out, or gives as "?",
// is empty.
type Game struct {
	// Place is the line on which the record starts, or the game's number in a WTHOR
	// file. Both count from 1. Writers ignore Place.
	Place int

	Black, White string
	Event, Date  string
	// Pair is an id shared by two games on one opening with the colours swapped.
	Pair string

	// Rules is board.AntiOthello if the fewest discs win. Readers leave it empty
	// otherwise, as Start then tells the rules.
	Rules board.Rules

	Start board.Position
	Moves []board.Square // legal from Start, passes left out
	Notes []Note         // nil, or one for each move

	Result               float64 // Black's score: 1, 0.5 or 0
	Margin               int     // Black's lead in discs, as board.Rules.Margin counts it
	HasResult, HasMargin bool
	// Termination is normal, illegal-move, time, crash, resign, adjudicated,
	// or a PGN file's own words.
	Termination string

	// Scores has the solved scores of moves from Start. Only OBF records them.
	Scores []Score
	// ScoresEstimated means that Scores are a search's opinion instead.
	ScoresEstimated bool
	// Origin, if it is not nil, is how Start was reached, and Remark says what is of
	// interest there. Only OBF records them.
	Origin *Origin
	Remark string
	// Tags holds the record's other facts under their PGN names, such as Site and
	// BlackElo.
	Tags []Tag

	// ScoreOrder says how the result was read, if the record names White first. Writers
	// ignore it.
	ScoreOrder ScoreOrder
}

// Note is the time, evaluation and search depth that a record gives for a move.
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
	Move board.Square // or BestMove
	Lead int
}

// Origin is the part of a game that led to a position.
type Origin struct {
	Start board.Position
	Moves []board.Square // legal from Start, passes left out
}

// BestMove is the Move of a Score that is given for a position, without a move.
const BestMove board.Square = 64

// Loss is a part of a game that a format cannot hold.
type Loss struct {
	Field   string // such as "start" or "event", or the name of a tag
	Instead string // what is written in its place, or empty if nothing is
}

// End returns the position after the last move.
func (g *Game) End() board.Position {
	p := g.Start
	for _, move := range g.Moves {
		p, _ = p.Follow(move)
	}
	return p
}

// isAnti reports whether the fewest discs win.
func (g *Game) isAnti() bool { return g.Rules == board.AntiOthello }

// antiName matches what files call anti-othello.
var antiName = regexp.MustCompile(`(?i)^(anti|reversed?|mis[eè]re)([-_ ]?(othello|reversi))?$`)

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

// addTag adds a tag, unless its value is empty or the game already has a tag of
// that name.
func (g *Game) addTag(name, value string) error {
	if len(g.Tags) == maxTags {
		return fmt.Errorf("the game has more than the limit of %d tags", maxTags)
	}
	if value != "" && g.tag(name) == "" {
		g.Tags = append(g.Tags, Tag{name, value})
	}
	return nil
}

// Error reports a record that cannot be read. Reading goes on with the next
// record.
type Error struct {
	Place int // the line of the mistake, or the game's number in a WTHOR file
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("%d: %s", e.Place, e.Cause) }
