package command

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/worker/internal/suite"
)

// The default and the greatest --solve. Each square more than doubles the time, which is a second or so at the default.
const defaultSolve, maxSolve = 24, 36

// ReadPositions loads a file of positions, and returns its name for messages.
type ReadPositions func(cmd *cobra.Command, path string) (name string, positions []*record.Game, err error)

type suiteCommand struct {
	subject
	read   ReadPositions
	expect []string
	solve  int
	seed   uint64
	json   bool

	file string // the name of the suite in messages
}

// NewSuite makes `engine suite`.
func NewSuite(read ReadPositions) *cobra.Command {
	c := &suiteCommand{read: read}
	cmd := &cobra.Command{
		Use:   "suite FILE {COMMAND... | BUILTIN | URL | --config CONFIG [NAME]}",
		Short: "Test an engine on a file of positions",
		Long: `Ask an engine for its move in each position of a file, and print how many best
moves it found, the discs that it lost, and its time. FILE is an .obf such as
FFO or what "explain --positions" writes, or - for stdin. Moves that the file
does not score are solved, or else marked ~ as the built-in search's opinion.

--expect makes the exit status 1 unless the results are within bounds:
  best=N or N%    at least so many best moves
  discs_lost=N    at most so many discs in all
  time=T          at most so long in all, and slowest=T for any one move
It also allows no forfeit and no skipped position, unless forfeits=N or
skipped=N does.

Without --protocol it first tries them all.
Flags come before the engine's command.`,
		Example: `  outflank engine suite worst.obf gtp-rhino -l 3
  outflank engine suite --expect best=90%,discs_lost=20 worst.obf bot.py
  outflank engine suite --protocol nboard --set limit.depth=8 ffo.obf ./ntest x
  outflank engine suite --set level=6 ffo.obf search
  outflank engine suite --config match.yaml worst.obf new`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	c.addFlags(flags, "set a key of the engine, or of the config, with `KEY=VALUE`; may be repeated")
	flags.StringVar(&c.config, "config", "", "take the engine from `CONFIG`")
	flags.StringSliceVar(&c.expect, "expect", nil, "exit with 1 unless the results are within `BOUNDS`, such as best=18,time=5s")
	flags.IntVar(&c.solve, "solve", defaultSolve, "solve unscored moves with up to `N` empty squares")
	flags.Uint64Var(&c.seed, "seed", 1, "seed the engine with `N`")
	flags.DurationVar(&c.timeout, "timeout", 0, "wait `TIME` for the start and for each move (default 30s and 60s)")
	flags.BoolVar(&c.json, "json", false, "print JSON")
	return cmd
}

func (c *suiteCommand) run(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return input.Errorf(`FILE is missing; see "%s --help"`, cmd.CommandPath())
	}
	// Flags may also stand between the file and the engine's command.
	path := args[0]
	if err := cmd.Flags().Parse(args[1:]); err != nil {
		return input.Errorf("%v", err)
	} else if help, _ := cmd.Flags().GetBool("help"); help {
		return cmd.Help()
	} else if c.solve < 0 || c.solve > maxSolve {
		return input.Errorf("--solve is %d; use a number of empty squares from 0 to %d", c.solve, maxSolve)
	}
	expected, err := suite.ParseExpectations(c.expect)
	if err != nil {
		return err
	}
	positions, err := c.positions(cmd, path)
	if err != nil {
		return err
	}
	c.wantsSetUp = slices.ContainsFunc(positions, suite.NeedsSetUp)
	loaded, index, err := c.load(cmd, cmd.Flags().Args())
	if err != nil {
		return err
	}
	r, err := c.try(cmd, loaded, index, positions)
	if err != nil {
		return err
	}
	r.Unmet = expected.Unmet(r)
	return c.finish(cmd.OutOrStdout(), r)
}

// positions reads the file, and leaves out the positions in which nobody can move.
func (c *suiteCommand) positions(cmd *cobra.Command, path string) (all []*record.Game, err error) {
	if c.file, all, err = c.read(cmd, path); err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(all, func(g *record.Game) bool { return g.Rules == board.AntiOthello }); at >= 0 {
		return nil, input.Errorf("%s:%d: the position is from anti-othello, and moves are judged by who has the most discs", c.file, all[at].Place)
	}
	isOver := func(g *record.Game) bool { return g.Start.Over() }
	if at := slices.IndexFunc(all, isOver); at >= 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: %s:%d: the game is over, so this position and any like it are left out\n", c.file, all[at].Place)
	}
	if all = slices.DeleteFunc(all, isOver); len(all) == 0 {
		return nil, input.Errorf("%s has no position in which a side can move", c.file)
	}
	return all, nil
}

// load returns a config, and the index in it of the engine that args name.
func (c *suiteCommand) load(cmd *cobra.Command, args []string) (loaded *config.Config, index int, err error) {
	if c.config == "" {
		loaded, err = c.loadAnyEngine(cmd, args)
		args = nil
	} else {
		loaded, err = c.loadConfig(cmd)
	}
	if err != nil {
		return nil, 0, err
	} else if loaded.Spec.Rules == board.AntiOthello {
		return nil, 0, input.Errorf("the config plays anti-othello, and moves are judged by who has the most discs; add --set rules=othello")
	}
	loaded.Warnings.Warn(cmd.ErrOrStderr())
	var names []string
	for _, e := range loaded.Spec.Engines {
		names = append(names, e.Name)
	}
	switch {
	case len(args) == 0 && len(names) == 1:
		return loaded, 0, nil
	case c.config == "":
		return nil, 0, input.Errorf("that makes %d engines; test one at a time", len(names))
	case len(args) != 1 || !slices.Contains(names, args[0]):
		return nil, 0, input.Errorf("name one of the config's engines after the file; it has %s", spec.ListNames(names))
	}
	return loaded, slices.Index(names, args[0]), nil
}

// checkSetUp refuses an engine that can be given none of the positions.
func (c *suiteCommand) checkSetUp(e *spec.Engine, positions []*record.Game) error {
	if e.Use != "" || slices.ContainsFunc(positions, func(g *record.Game) bool { return suite.CanTake(e, g) }) {
		return nil
	}
	return input.Errorf("engine %q cannot be set up in a position over %s, and %s has no moves that lead to its positions from the usual start; "+
		`use a suite from "outflank explain --positions", or a --protocol that sends boards, such as nboard`, e.Name, e.Speaks().Title, c.file)
}

func (c *suiteCommand) try(cmd *cobra.Command, loaded *config.Config, index int, positions []*record.Game) (*suite.Report, error) {
	if err := c.checkSetUp(&loaded.Spec.Engines[index], positions); err != nil {
		return nil, err
	}
	e, err := c.ready(cmd, loaded, index)
	if err != nil {
		return nil, err
	}
	defer e.close()
	runner := suite.Runner{Engine: &e.Engine.Engine, Player: e.player, Seed: c.seed, Solve: c.solve}
	r, shown := &suite.Report{Name: e.Name}, time.Now()
	for i, position := range positions {
		result, err := runner.Try(cmd.Context(), position)
		if cmd.Context().Err() != nil {
			return nil, err
		} else if err != nil {
			return nil, fmt.Errorf("%s:%d: engine %q cannot be asked: %w; \"outflank engine check\" says more", c.file, position.Place, e.Name, err)
		}
		r.Add(result)
		if !c.json {
			printRow(cmd.OutOrStdout(), &result, i == 0)
		} else if time.Since(shown) > 5*time.Second {
			shown = time.Now()
			fmt.Fprintf(cmd.ErrOrStderr(), "%d of %d positions\n", i+1, len(positions))
		}
		if result.BeatsFile {
			fmt.Fprintf(cmd.ErrOrStderr(), "warning: %s:%d: perfect play gives %s %+d, which is more than the file's best score\n", c.file, result.Line, result.Move, result.BestScore)
		}
	}
	return r, nil
}

func printRow(out io.Writer, result *suite.Result, first bool) {
	if first {
		fmt.Fprintln(out, suite.Heading)
	}
	fmt.Fprintln(out, result.Row())
}

func (c *suiteCommand) finish(out io.Writer, r *suite.Report) (err error) {
	if c.json {
		err = printJSON(out, r)
	} else if r.Positions > 0 {
		_, err = io.WriteString(out, "\n"+r.Summary())
	}
	switch {
	case err != nil:
		return err
	case r.Positions == 0:
		return fmt.Errorf("no position could be tried: %s", r.Results[0].Skipped)
	case len(r.Unmet) > 0:
		return fmt.Errorf("not as expected: %s", strings.Join(r.Unmet, "; "))
	}
	return nil
}
