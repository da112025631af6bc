// Package command has the subcommands that need the engine's internals. It is
// a part of the outflank command, not a library.
package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bots"
	"github.com/outflank-reversi/outflank/engine/internal/search"
	"github.com/outflank-reversi/outflank/engine/internal/serve"
)

// NewServe makes `engine serve`.
func NewServe() *cobra.Command {
	var names []string
	for _, b := range engine.Builtins() {
		names = append(names, b.Name)
	}
	builtin := &choice{value: "search", known: names}
	protocol := &choice{known: []string{serve.GTP, serve.NBoard, serve.CodinGame}}
	s, level, otherGiven := new(served), 0, false
	cmd := &cobra.Command{
		Use:   "serve [BUILTIN]",
		Short: "Offer a built-in player over GTP, NBoard or CodinGame",
		Long: `Offer a built-in player on stdin and stdout, to a GUI or another runner.

BUILTIN is ` + strings.Join(names, ", ") + `; the default is search.
A limit given here replaces a depth that the protocol asks for. A clock can
only shorten a move.`,
		Example: `  outflank engine serve
  outflank engine serve --level 3
  outflank engine serve mcts --protocol codingame --nodes 5000`,
		ValidArgs: names,
		Args: cobra.MatchAll(cobra.MaximumNArgs(1), func(_ *cobra.Command, args []string) error {
			if s.limit.Depth < 0 || s.limit.Nodes < 0 || s.limit.MoveTime < 0 {
				return errors.New("a limit cannot be negative")
			}
			err := builtin.Set(append(args, builtin.value)[0])
			otherGiven = builtin.value != "search" || s.limit != (engine.Limit{})
			if err == nil && level > 0 && otherGiven {
				return errors.New("--level is a fixed strength of search; it goes with no other BUILTIN, and no --depth, --nodes or --move-time")
			}
			return err
		}),
		RunE: func(cmd *cobra.Command, _ []string) error {
			// By now the environment may have set a level, which yields to the command line.
			s.builtin, _ = engine.Lookup(builtin.value)
			if level > 0 && !otherGiven {
				s.builtin, _ = engine.Level(level)
			}
			ctx, bot, done := cmd.Context(), s.bot(), make(chan error, 1)
			// A signal would not end a read from stdin.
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
	flags.Var(protocol, "protocol", "speak `P`: gtp, nboard or codingame (default: tell from the first line)")
	flags.Var(bounded{&level, 1, engine.Levels}, "level", fmt.Sprintf("play search at level `N`, from 1 for a beginner to %d", engine.Levels))
	flags.IntVar(&s.limit.Depth, "depth", 0, "search `N` plies deep")
	flags.Int64Var(&s.limit.Nodes, "nodes", 0, "search `N` nodes a move")
	flags.DurationVar(&s.limit.MoveTime, "move-time", 0, "think for `TIME` a move, such as 50ms")
	flags.Uint64Var(&s.seed, "seed", 1, "seed the random choices with `N`")
	return cmd
}

// served is a built-in under the limits of both the flags and the protocol.
type served struct {
	builtin engine.Builtin
	limit   engine.Limit
	seed    uint64

	player engine.Player
	kept   engine.Limit // the player's
}

// bot makes a player at once, so that no clock runs while it loads its weights.
func (s *served) bot() serve.Bot {
	b := serve.Bot{Name: "Outflank-" + s.builtin.Name, NewGame: s.newGame, Move: s.move}
	s.player, s.kept = s.builtin.New(s.limit), s.limit
	if p, ok := s.player.(*bots.Search); ok {
		b.Share = p.Share
		b.Verdict = func() (float64, int) { return s.player.(*bots.Search).Verdict() }
	}
	return b
}

func (s *served) newGame() {
	s.seed += 0x9e3779b97f4a7c15
	s.player.NewGame(s.seed)
}

func (s *served) move(ctx context.Context, p board.Position, asked search.Limit) board.Square {
	limit := s.limit
	if limit == (engine.Limit{}) {
		limit.Depth = asked.Depth
		if asked.MoveTime > 0 {
			limit.MoveTime = 24 * time.Hour // ctx ends the move
		}
	}
	if limit != s.kept {
		s.player, s.kept = s.builtin.New(limit), limit
		s.player.NewGame(s.seed)
	}
	return s.player.Move(ctx, p)
}

// choice is a flag with a few possible words.
type choice struct {
	value string
	known []string
}

func (c *choice) String() string { return c.value }

func (*choice) Type() string { return "string" }

func (c *choice) Set(word string) error {
	c.value = strings.ToLower(word)
	if !slices.Contains(c.known, c.value) {
		return fmt.Errorf("%q is not one of %s", word, strings.Join(c.known, ", "))
	}
	return nil
}
