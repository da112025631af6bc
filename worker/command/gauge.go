package command

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/worker/internal/gauge"
)

const maxGaugeGames = 100_000

type gaugeCommand struct {
	subject
	games int
	seed  uint64
	json  bool
}

// NewGauge makes `engine gauge`.
func NewGauge() *cobra.Command {
	c := new(gaugeCommand)
	cmd := &cobra.Command{
		Use:   "gauge {COMMAND... | FILE | BUILTIN | URL}",
		Short: "Find out how strong an engine is",
		Long: `Play an engine against the levels of the built-in search that are closest to
it, and print its rating, the nearest level, and how many discs it throws away
in endgames. On this scale the built-in random is 0.

Without --protocol it first tries them all.
Flags come before the engine's command.`,
		Example: `  outflank engine gauge gtp-rhino -l 1 -b 0
  outflank engine gauge --games 50 --protocol codingame python3 bot.py
  outflank engine gauge --protocol nboard --set limit.depth=4 ./ntest x`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	c.addFlags(flags, "set a key of the engine with `KEY=VALUE`; may be repeated")
	flags.IntVar(&c.games, "games", 200, "play `N` games; four times as many halve the interval")
	flags.Uint64Var(&c.seed, "seed", 1, "choose the openings with `N`")
	flags.DurationVar(&c.timeout, "timeout", 0, "wait `TIME` for the start and for each move (default 30s and 60s)")
	flags.BoolVar(&c.json, "json", false, "print JSON")
	return cmd
}

func (c *gaugeCommand) run(cmd *cobra.Command, args []string) error {
	if c.games < 2 || c.games > maxGaugeGames || c.games%2 != 0 {
		return input.Errorf("--games is %d; use an even number from 2 to %d, as each opening is played with both colours", c.games, maxGaugeGames)
	}
	loaded, err := c.loadAnyEngine(cmd, args)
	if err != nil {
		return err
	} else if len(loaded.Spec.Engines) != 1 {
		return input.Errorf("that makes %d engines; gauge one at a time", len(loaded.Spec.Engines))
	}
	loaded.Warnings.Warn(cmd.ErrOrStderr())
	g, err := c.measure(cmd, loaded)
	if err != nil {
		return err
	}
	r := g.Report(loaded.Spec.Engines[0].Name)
	if !c.json {
		return r.Write(cmd.OutOrStdout())
	}
	return printJSON(cmd.OutOrStdout(), r)
}

func (c *gaugeCommand) measure(cmd *cobra.Command, loaded *config.Config) (*gauge.Gauge, error) {
	e, err := c.ready(cmd, loaded, 0)
	if err != nil {
		return nil, err
	}
	defer e.close()
	g, err := gauge.New(e.host, e.player, c.seed)
	if err == nil {
		if e.FirstPositionOnly() {
			g.SkipOpenings()
		}
		err = c.play(cmd.Context(), g, cmd.ErrOrStderr())
	}
	if err != nil {
		return nil, fmt.Errorf("engine %q cannot be gauged: %w; \"outflank engine check\" says more", e.Name, err)
	}
	return g, nil
}

// maxForfeitedPairs ends the gauging: an engine that forfeits every game of its first pairs is broken, not weak.
const maxForfeitedPairs = 2

func (c *gaugeCommand) play(ctx context.Context, g *gauge.Gauge, log io.Writer) error {
	for shown := time.Now(); 2*g.Pairs < c.games; {
		if err := g.PlayPair(ctx); err != nil {
			return err
		} else if g.Pairs == maxForfeitedPairs && g.Forfeits == 2*g.Pairs {
			return fmt.Errorf("it forfeited its first %d games: %s", g.Forfeits, g.FirstForfeit)
		}
		if time.Since(shown) > 5*time.Second {
			shown = time.Now()
			fmt.Fprintf(log, "%d of %d games: %s\n", 2*g.Pairs, c.games, gauge.Describe(g.Scores.Estimate()))
		}
	}
	return nil
}
