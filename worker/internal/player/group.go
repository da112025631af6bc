package player

import (
	"github.com/outflank-reversi/outflank/engine"
)

// Group is an engine's players for the games that one slot has going at once, which is usually one. They share what
// keeps no state from move to move: a stateless engine's process, or the tables of a built-in that takes no seed.
type Group struct {
	// Waiting is for GameSetup.Waiting.
	Waiting chan struct{}

	host    *Host
	engine  *Engine
	options Options
	players []Player
	runner  *runner
	builtin engine.Player
}

// NewGroup makes a group that has no player yet.
func (s *Host) NewGroup(e *Engine, options Options) *Group {
	return &Group{Waiting: make(chan struct{}, e.GamesAtOnce()), host: s, engine: e, options: options}
}

// Player returns the player for the slot's game number i, counted from 0.
func (g *Group) Player(i int) Player {
	for len(g.players) <= i {
		g.players = append(g.players, g.newPlayer())
	}
	return g.players[i]
}

// Pause pauses every player.
func (g *Group) Pause() {
	for _, p := range g.players {
		p.Pause()
	}
}

// Close closes every player.
func (g *Group) Close() {
	for _, p := range g.players {
		p.Close()
	}
}
