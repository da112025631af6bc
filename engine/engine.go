// Package engine offers Outflank's built-in players and solver, and Serve,
// which makes an engine of your own function.
package engine

import (
	"cmp"
	"context"
	"maps"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bots"
	"github.com/outflank-reversi/outflank/engine/internal/search"
	"github.com/outflank-reversi/outflank/engine/internal/solve"
)

// Limit bounds the work for one move. A zero field sets no bound, and the
// first bound reached ends the move.
type Limit struct {
	Depth    int
	Nodes    int64
	MoveTime time.Duration
}

// Player plays one game at a time.
type Player interface {
	// NewGame forgets earlier games. Without a MoveTime, the seed and the
	// positions then decide every move, on any CPU.
	NewGame(seed uint64)
	// Move needs a position in which the side to move has a move. When ctx
	// ends it returns the best move so far.
	Move(ctx context.Context, p board.Position) board.Square
}

// Builtin describes a built-in player.
type Builtin struct {
	Name string
	// Version rises whenever the player's moves change.
	Version int
	// Seeded is true if the moves depend on the seed.
	Seeded bool

	limit  func(Limit) Limit
	params map[string]int
	player func(search.Limit, map[string]int) Player
}

// Builtins lists the built-in players, weakest first.
func Builtins() []Builtin {
	return []Builtin{
		{Name: "random", Version: 1, Seeded: true, player: func(search.Limit, map[string]int) Player { return new(bots.Random) }},
		{Name: "greedy", Version: 1, player: func(search.Limit, map[string]int) Player { return bots.Greedy{} }},
		{Name: "positional", Version: 1, player: newPositional, params: positionalParams},
		{Name: "mcts", Version: 1, Seeded: true, limit: mctsLimit, player: func(l search.Limit, _ map[string]int) Player { return &bots.MCTS{Limit: l} }},
		{Name: "search", Version: 2, limit: searchLimit, player: func(l search.Limit, _ map[string]int) Player { return bots.NewSearch(l, 0) }},
	}
}

var positionalParams = map[string]int{"forced_pass": 60, "discs": 0, "offered_corner": 70}

func newPositional(_ search.Limit, p map[string]int) Player {
	return bots.Positional{ForcedPass: p["forced_pass"], Discs: p["discs"], OfferedCorner: p["offered_corner"]}
}

// Lookup finds a built-in player by name.
func Lookup(name string) (Builtin, bool) {
	for _, b := range Builtins() {
		if b.Name == name {
			return b, true
		}
	}
	return Builtin{}, false
}

// Limit gives the limit that the player keeps when asked for one: its default
// if need be, and the zero Limit if it ignores limits.
func (b Builtin) Limit(asked Limit) Limit {
	if b.limit == nil {
		return Limit{}
	}
	return b.limit(asked)
}

// New makes a player.
func (b Builtin) New(limit Limit) Player { return b.NewWith(limit, nil) }

// Params gives the numbers that can be set in the player, with their defaults.
func (b Builtin) Params() map[string]int { return maps.Collect(maps.All(b.params)) }

// NewWith makes a player with some of its Params changed.
func (b Builtin) NewWith(limit Limit, params map[string]int) Player {
	all := b.Params()
	maps.Copy(all, params)
	return b.player(search.Limit(b.Limit(limit)), all)
}

// Solve gives the final margin of the side to move if both sides play
// perfectly. The centre squares must be taken. It fails only if ctx ends.
func Solve(ctx context.Context, p board.Position) (margin int, err error) {
	margin, solved := solve.Margin(ctx, p.Mover, p.Other)
	if !solved {
		return 0, cmp.Or(ctx.Err(), context.DeadlineExceeded)
	}
	return margin, nil
}

// A depth alone would never end the playouts.
func mctsLimit(l Limit) Limit {
	if l.Nodes == 0 && l.MoveTime == 0 {
		l.Nodes = 1000
	}
	return l
}

func searchLimit(l Limit) Limit {
	if l == (Limit{}) {
		l.Depth = 4
	}
	return l
}
