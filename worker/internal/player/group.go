package player

import (
	"time"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// Group is an engine's players for the games that one slot has going at once, which is usually one. They share what
// keeps no state from move to move: a stateless engine's process, or the tables of a built-in that takes no seed.
type Group struct {
	host    *Host
	engine  *Engine
	options Options
	players []Player
	runner  *runner
	// runners has the runner of each player, if the engine is a program.
	runners []*runner
	builtin engine.Player
	calls   chan struct{} // for service.calls
	// outOfTurn has the players that a screen asks. It is nil until then.
	outOfTurn *Group
}

// NewGroup makes a group that has no player yet.
func (s *Host) NewGroup(e *Engine, options Options) *Group {
	return &Group{host: s, engine: e, options: options, calls: make(chan struct{}, e.GamesAtOnce())}
}

// Player returns the player for the slot's game number i, counted from 0.
func (g *Group) Player(i int) Player {
	for len(g.players) <= i {
		g.players = append(g.players, g.newPlayer())
	}
	return g.players[i]
}

// OutOfTurn returns the player that a screen asks about game number i. Unless the engine is known to keep no state,
// that is a second copy of it, so that asking leaves no trace in the tables or random numbers of the one that plays.
func (g *Group) OutOfTurn(i int) Player {
	if g.engine.Deterministic() {
		return g.Player(i)
	} else if g.outOfTurn == nil {
		g.outOfTurn = &Group{host: g.host, engine: g.engine, options: g.options, calls: g.calls}
	}
	return g.outOfTurn.Player(i)
}

// Pause pauses every player.
func (g *Group) Pause() {
	for _, p := range g.players {
		p.Pause()
	}
	if g.outOfTurn != nil {
		g.outOfTurn.Pause()
	}
}

// Close closes every player.
func (g *Group) Close() {
	for _, p := range g.players {
		p.Close()
	}
	if g.outOfTurn != nil {
		g.outOfTurn.Close()
	}
}

func (g *Group) newPlayer() Player {
	s, e, c := g.host, g.engine, g.options
	limit, watchdog := e.Limit, watchdog{c.Timeouts.Move, max(c.Timeouts.Move, e.minWatchdog)}
	if c.TimeScale > 0 {
		limit, watchdog.limit = limit.Scaled(c.TimeScale), time.Duration(float64(watchdog.limit)*max(1, c.TimeScale))
	}
	if e.IsService() {
		return withRetries(withView(newService(s, e, c, limit, watchdog, g.calls), e.View), e, c)
	}
	b, ok := e.LookupBuiltin()
	if !ok {
		if g.runner == nil || e.HeavyPerGame() {
			g.runner = newRunner(s, e, c, limit, watchdog)
		}
		g.runner.games++
		g.runners = append(g.runners, g.runner)
		return withRetries(withView(withDialect(&external{runner: g.runner}), e.View), e, c)
	}
	b, _ = b.Under(c.Rules) // spec.Tournament.Check has refused one that cannot
	params := e.WithParams(c.Params).IntParams()
	if limit == (spec.Limit{}) && e.Level == 0 {
		return instant{b.NewWith(engine.Limit{}, params)}
	}
	perMove := limit.PerMove()
	if perMove.MoveTime == 0 {
		perMove.MoveTime = limit.Clock + 60*limit.Increment // an upper bound; searching.Move stops the search sooner
	}
	if g.builtin == nil || b.Seeded {
		g.builtin = b.NewWith(perMove, params)
	}
	return newSearching(g.builtin, limit, watchdog)
}

// HeavyPerGame reports whether each of the engine's games in play needs a process or a search tree of its own.
func (e *Engine) HeavyPerGame() bool {
	if b, ok := e.LookupBuiltin(); ok {
		return b.Seeded && e.Limit != spec.Limit{}
	}
	return !e.Speaks().Stateless || e.Restart
}

// Copies is how many of the engine the group keeps in memory.
func (g *Group) Copies() int {
	copies := 1
	if len(g.players) > 1 && g.engine.HeavyPerGame() {
		copies = len(g.players)
	}
	if g.outOfTurn != nil {
		copies += g.outOfTurn.Copies()
	}
	return copies
}
