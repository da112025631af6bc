// Package engine offers Outflank's built-in players (Builtins and Level), its
// endgame solver (Solve) and its analysis of a position (Judge). Serve turns your
// own function into an engine that Outflank or a GUI can run.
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
	Depth    int   // in plies
	Nodes    int64 // evaluations for "search", and playouts for "mcts"
	MoveTime time.Duration
}

// Player plays one game at a time.
type Player interface {
	// NewGame resets the player. Unless the limit has a MoveTime, its moves then
	// depend only on the seed and the positions, on any CPU.
	NewGame(seed uint64)
	// Move chooses a move in p, where the side to move must have one. If ctx ends,
	// Move returns the best move found so far.
	Move(ctx context.Context, p board.Position) board.Square
}

// Builtin describes a built-in player.
type Builtin struct {
	Name string
	// Version is raised whenever a release changes the player's moves.
	Version int
	// Seeded is true if the moves depend on the seed.
	Seeded bool

	limit  func(Limit) Limit
	params map[string]int
	player func(search.Limit, map[string]int) Player
	// antiPlayer takes the place of player under anti-othello. It is nil if there is none.
	antiPlayer func(search.Limit, map[string]int) Player
}

// Builtins lists the built-in players, weakest first. They play to have the most
// discs; see Under.
func Builtins() []Builtin {
	return []Builtin{
		{Name: "random", Version: 1, Seeded: true, player: newRandom, antiPlayer: newRandom},
		{
			Name: "greedy", Version: 1,
			player:     func(search.Limit, map[string]int) Player { return bots.Greedy{} },
			antiPlayer: func(search.Limit, map[string]int) Player { return bots.AntiGreedy{} },
		},
		{
			Name: "positional", Version: 1, params: positionalParams,
			player:     func(_ search.Limit, p map[string]int) Player { return newPositional(p) },
			antiPlayer: func(_ search.Limit, p map[string]int) Player { return bots.AntiPositional(newPositional(p)) },
		},
		{
			Name: "mcts", Version: 1, Seeded: true, limit: mctsLimit,
			player:     func(l search.Limit, _ map[string]int) Player { return &bots.MCTS{Limit: l} },
			antiPlayer: func(l search.Limit, _ map[string]int) Player { return &bots.MCTS{Limit: l, Rules: board.AntiOthello} },
		},
		{
			Name: "search", Version: 4, limit: searchLimit,
			player:     func(l search.Limit, _ map[string]int) Player { return bots.NewSearch(search.New(l), 0) },
			antiPlayer: func(l search.Limit, _ map[string]int) Player { return bots.NewAntiSearch(l) },
		},
	}
}

func newRandom(search.Limit, map[string]int) Player { return new(bots.Random) }

var positionalParams = map[string]int{"forced_pass": 60, "discs": 0, "offered_corner": 70}

func newPositional(p map[string]int) bots.Positional {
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

// Under returns the built-in, from Builtins, Lookup or Level, as it plays to win under
// rules. It returns false if it cannot: a Level does not play anti-othello.
func (b Builtin) Under(rules board.Rules) (Builtin, bool) {
	if rules == board.AntiOthello {
		b.player = b.antiPlayer
	}
	return b, b.player != nil
}

// Limit returns the limit that the player really uses when given asked. It fills
// in the player's default where asked is not enough to end a move, and returns the
// zero Limit for a player that ignores limits.
func (b Builtin) Limit(asked Limit) Limit {
	if b.limit == nil {
		return Limit{}
	}
	return b.limit(asked)
}

// New makes a player with the given limit and the default Params.
func (b Builtin) New(limit Limit) Player { return b.NewWith(limit, nil) }

// Params returns the player's tunable parameters by name, with their default
// values.
func (b Builtin) Params() map[string]int { return maps.Collect(maps.All(b.params)) }

// NewWith is like New, but the values in params replace the defaults from Params.
func (b Builtin) NewWith(limit Limit, params map[string]int) Player {
	all := b.Params()
	maps.Copy(all, params)
	return b.player(search.Limit(b.Limit(limit)), all)
}

// Solve returns the final margin in discs of the side to move, if both sides play
// perfectly to have the most discs. The four centre squares of p must be taken. Solve
// fails only if ctx ends.
func Solve(ctx context.Context, p board.Position) (margin int, err error) {
	margin, solved := solve.Margin(ctx, p.Mover, p.Other)
	if !solved {
		return 0, cmp.Or(ctx.Err(), context.DeadlineExceeded)
	}
	return margin, nil
}

// mctsLimit adds a default number of playouts, because a depth alone would never
// end a move.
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
