// Package gamefile reads and writes files of games, in the format of their
// extension and in flat memory.
package gamefile

import (
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
)

// Game is a record, and what a tournament knows beyond it.
type Game struct {
	record.Game

	ID           string
	Rules        board.Rules
	OpeningPlies int
	Cause        string // of a forfeit or resignation
	Worker       string
	TimeScale    float64 // 0 if limits were not scaled

	BlackIdentity, WhiteIdentity string
	Dialogue, Stderr             []string

	namesClean bool // its reader has been through cleanName
}

// Halves is Black's score in half points.
func (g *Game) Halves() int { return int(2 * g.Result) }

// Forfeit is true of a loss by an engine's fault.
func (g *Game) Forfeit() bool {
	return g.Termination == "illegal-move" || g.Termination == "time" || g.Termination == "crash"
}
