package command

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bots"
	"github.com/outflank-reversi/outflank/engine/internal/search"
	"github.com/outflank-reversi/outflank/engine/internal/serve"
)

// NewServe returns the command `engine serve`.
func NewServe() *cobra.Command {
	var names []string
	for _, b := range engine.Builtins() {
		names = append(names, b.Name)
	}
	builtin := &choiceFlag{value: "search", known: names}
	protocol := &choiceFlag{known: serve.Protocols()}
	s, level, overridesLevel := new(servedPlayer), 0, false
	cmd := &cobra.Command{
		Use:   "serve [BUILTIN]",
		Short: "Offer a built-in player over GTP, UCI or another protocol",
		Long: `Offer a built-in player on stdin and stdout, to a GUI or another runner.

BUILTIN is ` + strings.Join(names, ", ") + `; the default is search.
A limit given here replaces the depth and nodes that the protocol asks for. A
clock can only shorten a move.`,
		Example: `  outflank engine serve
  outflank engine serve --level 3
  outflank engine serve mcts --protocol codingame --nodes 5000`,
		ValidArgs: names,
		Args: cobra.MatchAll(cobra.MaximumNArgs(1), func(_ *cobra.Command, args []string) error {
			if s.limit.Depth < 0 || s.limit.Nodes < 0 || s.limit.MoveTime < 0 {
				return errors.New("a limit cannot be negative")
			}
			err := builtin.Set(append(args, builtin.value)[0])
			overridesLevel = builtin.value != "search" || s.limit != (engine.Limit{})
			if err == nil && level > 0 && overridesLevel {
				return errors.New("--level is a fixed strength of search; it goes with no other BUILTIN, and no --depth, --nodes or --move-time")
			}
			return err
		}),
		RunE: func(cmd *cobra.Command, _ []string) error {
			// An environment variable may have set the level since Args ran. A player or limit
			// on the command line overrides it.
			s.builtin, _ = engine.Lookup(builtin.value)
			if level > 0 && !overridesLevel {
				s.builtin, _ = engine.Level(level)
			}
			ctx, bot, done := cmd.Context(), s.bot(), make(chan error, 1)
			// Serve on another goroutine, because a signal does not interrupt a read from
			// stdin.
			go func() { done <- serve.Run(ctx, cmd.InOrStdin(), cmd.OutOrStdout(), protocol.value, bot) }()
			select {
			case err := <-done:
				return err
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		},
	}
	flags := cmd.Flags()
	flags.Var(protocol, "protocol", "speak `P`: "+strings.Join(protocol.known, ", ")+" (default: tell from the first line)")
	flags.Var(intRangeFlag{&level, 1, engine.Levels}, "level", fmt.Sprintf("play search at level `N`, from 1 for a beginner to %d", engine.Levels))
	flags.IntVar(&s.limit.Depth, "depth", 0, "search `N` plies deep")
	flags.Int64Var(&s.limit.Nodes, "nodes", 0, "search `N` nodes a move")
	flags.DurationVar(&s.limit.MoveTime, "move-time", 0, "think for `TIME` a move, such as 50ms")
	flags.Uint64Var(&s.seed, "seed", 1, "seed the random choices with `N`")
	return cmd
}

// servedPlayer is a built-in player whose limit comes from the flags, or else from
// the protocol.
type servedPlayer struct {
	builtin engine.Builtin
	limit   engine.Limit
	seed    uint64

	player      engine.Player
	playerLimit engine.Limit // the limit that player was made with
	playerSeed  uint64
}

// bot adapts s to package serve. It makes the player now, so that no game clock
// runs while the weights are unpacked.
func (s *servedPlayer) bot() serve.Bot {
	b := serve.Bot{Name: "Outflank-" + s.builtin.Name, NewGame: s.newGame, Reseed: s.reseed, Move: s.move}
	s.player, s.playerLimit = s.builtin.New(s.limit), s.limit
	if p, ok := s.player.(*bots.Search); ok {
		b.MoveTime = p.Share
		b.LastScore = func() (float64, int) { return s.player.(*bots.Search).Verdict() }
	}
	return b
}

func (s *servedPlayer) newGame() {
	s.seed += 0x9e3779b97f4a7c15
	s.playerSeed = s.seed
	s.player.NewGame(s.playerSeed)
}

func (s *servedPlayer) reseed(seed uint64) {
	s.playerSeed = s.seed + seed*0x9e3779b97f4a7c15
	s.player.NewGame(s.playerSeed)
}

func (s *servedPlayer) move(ctx context.Context, p board.Position, asked search.Limit) board.Square {
	limit := s.limit
	if limit == (engine.Limit{}) {
		limit.Depth, limit.Nodes = asked.Depth, asked.Nodes
		if asked.MoveTime > 0 {
			limit.MoveTime = 24 * time.Hour // in effect unlimited: the deadline of ctx ends the move
		}
	}
	if limit != s.playerLimit {
		s.player, s.playerLimit = s.builtin.New(limit), limit
		s.player.NewGame(s.playerSeed)
	}
	return s.player.Move(ctx, p)
}
