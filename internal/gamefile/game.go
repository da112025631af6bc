// Package gamefile reads and writes files of games, in the format that their extension
// names. Its memory use does not grow with the number of games.
package gamefile

import (
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// Game is a game as files hold it: the form that export, convert and rate share.
//
// It embeds record.Game, which has only what GGF, PGN and WTHOR hold because the
// engine knows nothing of tournaments, and adds a tournament's fields. It differs from
// referee.Game, which is what workers send and the journal stores, in that it names
// its players, and may come from another program and lack moves or a result.
type Game struct {
	record.Game

	ID           string
	OpeningPlies int
	Cause        string // why an engine forfeited or resigned
	Worker       string
	TimeScale    float64 // 0 if limits were not scaled

	BlackIdentity, WhiteIdentity string
	// A commit is the full hash of an engine's source, with "-dirty" for a working tree that differs from it.
	BlackCommit, WhiteCommit   string
	BlackSubject, WhiteSubject string
	Dialogue, Stderr           []string
	// Comments has the players' notes: none, or one for each move, which may be empty.
	Comments []string

	// Tournament and Began are the name of an exported game's tournament, and when its run
	// began. They stand in for Event and Date in the formats of other programs, which sort
	// by them. JSON Lines and tables leave them out, so that the same games give the same
	// records.
	Tournament string
	Began      time.Time
	// Clocks has the game clock of Black and of White, scaled, in an exported game. It is zero without one.
	Clocks [2]Clock

	namesClean bool // Black and White have already been through cleanName
}

// Clock is a player's time for a game, and what each move adds.
type Clock struct{ Time, Increment time.Duration }

// Halves is Black's score in half points.
func (g *Game) Halves() int { return int(2 * g.Result) }

// Forfeit reports whether the game ended by an engine's fault.
func (g *Game) Forfeit() bool {
	t := slices.Index(terminations[:], g.Termination)
	return t >= 0 && referee.Termination(t).Forfeit()
}

// terminations has the name of each referee.Termination. Files may use other names too.
var terminations = func() (names [referee.Terminations]string) {
	for t := range names {
		names[t] = referee.Termination(t).String()
	}
	return names
}()
