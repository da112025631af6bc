package engines

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
)

const maxPerftDepth = 20

func newPerft() *cobra.Command {
	var rules string
	cmd := &cobra.Command{
		Use:   "perft DEPTH",
		Short: "Count the leaves of the game tree, to check the rules",
		Long:  "Count the leaves of the game tree. A pass is one ply, and a game that has ended is one leaf.",
		Example: `  outflank engine perft 9
  outflank engine perft 8 --rules reversi`,
		Args: flags.Args("DEPTH"),
		RunE: func(cmd *cobra.Command, args []string) error {
			depth, err := strconv.Atoi(args[0])
			if err != nil || depth < 0 || depth > maxPerftDepth {
				return input.Errorf("DEPTH is %q; use a whole number from 0 to %d", args[0], maxPerftDepth)
			}
			r := board.Rules(strings.ToLower(rules))
			if !slices.Contains(spec.RuleSets(), r) {
				return input.Errorf("unknown rules %q; use othello, reversi or anti-othello", rules)
			}
			began, counted := time.Now(), make(chan uint64, 1)
			go func() { counted <- r.Start().Perft(depth) }()
			select {
			case <-cmd.Context().Done():
				return context.Cause(cmd.Context())
			case leaves := <-counted:
				_, err := fmt.Fprintf(cmd.OutOrStdout(), "%d leaves at depth %d in %.3fs\n", leaves, depth, time.Since(began).Seconds())
				return err
			}
		},
	}
	cmd.Flags().StringVar(&rules, "rules", string(board.Othello), "the rule set `R`: othello, reversi or anti-othello")
	return cmd
}
