// Package gauge rates one engine against the levels of the built-in search.
package gauge

import (
	"cmp"
	"context"
	"time"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// Gauge plays one engine against the levels, and holds the results so far.
type Gauge struct {
	Scores   Scores
	endgames endgameLosses
	Pairs    int
	// Repeats counts the games that are left out of Scores, because they repeat an earlier one.
	Repeats int
	// Forfeits counts the games that the engine lost by a fault. FirstForfeit is the cause of the first.
	Forfeits     int
	FirstForfeit string

	engine   player.Player
	levels   [engine.Levels]player.Player
	openings *opening.Source
	key      spec.Key
	// played has the games of an engine that plays no openings. It is nil for any other.
	played map[playedGame]bool
}

// playedGame is the same for games that differ only by a symmetry.
type playedGame struct {
	level int
	side  board.Colour
	moves [64]board.Square
}

// New prepares to gauge an engine with the balanced book's openings, in an order that the seed decides.
func New(host *player.Host, gauged player.Player, seed uint64) (*Gauge, error) {
	name, book := opening.BalancedBook()
	openings, err := opening.NewSource(board.Othello, name, book)
	g := &Gauge{engine: gauged, openings: openings, key: spec.Key(spec.Mix(seed))}
	for i := range g.levels {
		b, _ := engine.Level(i + 1)
		e := &player.Engine{Engine: spec.Engine{Builtin: b.Name, Level: i + 1}}
		g.levels[i] = host.NewPlayer(e, player.Options{Timeouts: spec.Timeouts{Move: time.Hour}})
	}
	return g, err
}

// SkipOpenings has every game start from the first position, for an engine that can start from no other.
func (g *Gauge) SkipOpenings() { g.played = map[playedGame]bool{} }

// repeats notes a game, and reports whether it has been played before.
func (g *Gauge) repeats(level int, side board.Colour, moves []board.Square) bool {
	if g.played == nil {
		return false
	}
	game := playedGame{level: level, side: side}
	opening.AppendCanonical(game.moves[:0], moves)
	again := g.played[game]
	g.played[game] = true
	return again
}

// PlayPair plays the next opening with both colours, against the level that will say most about the engine's rating.
func (g *Gauge) PlayPair(ctx context.Context) error {
	level := g.Scores.NextLevel(g.Pairs)
	_, moves := g.openings.Append(nil, g.key, int64(g.Pairs))
	if g.played != nil {
		moves = nil
	}
	for _, side := range [...]board.Colour{board.Black, board.White} {
		var game referee.Game
		if err := g.play(ctx, &game, g.levels[level-1], side, moves); err != nil {
			return err
		}
		switch score, lead := &g.Scores[level-1], game.Margin*(1-2*int(side)); {
		case g.repeats(level, side, game.Moves()):
			g.Repeats++
		case lead > 0:
			score.Wins++
		case lead < 0:
			score.Losses++
		default:
			score.Draws++
		}
		if game.Termination.Forfeit() {
			g.Forfeits, g.FirstForfeit = g.Forfeits+1, cmp.Or(g.FirstForfeit, game.Cause)
		} else if err := g.endgames.Add(ctx, game.Moves(), side); err != nil {
			return err
		}
	}
	g.Pairs++
	return nil
}

func (g *Gauge) play(ctx context.Context, game *referee.Game, opponent player.Player, side board.Colour, moves []board.Square) error {
	var players [2]referee.Player
	for i, p := range [...]player.Player{g.engine, opponent} {
		colour := side ^ board.Colour(i)
		setup := &player.GameSetup{Seed: g.key.Seed(int64(g.Pairs), uint64(side)), Colour: colour, Start: board.Othello.Start(), Opening: moves}
		setup.Symmetry, setup.Record = opening.SymmetryOf(int64(g.Pairs), colour), game
		if err := p.NewGame(ctx, setup); err != nil {
			return err
		}
		defer p.EndGame()
		players[colour] = p
	}
	return referee.Play(ctx, game, referee.Terms{Start: board.Othello.Start()}, moves, players, noStopwatch{})
}

// noStopwatch is a referee.Stopwatch that measures nothing, for players that keep their own clocks.
type noStopwatch struct{}

func (noStopwatch) Start() {}

func (noStopwatch) Lap(own time.Duration) time.Duration { return own }
