// Package command has the subcommands that need the worker's internals. It is
// a part of the outflank command, not a library.
package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/worker/internal/check"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

type checkCommand struct{ subject }

// NewCheck makes `engine check`.
func NewCheck() *cobra.Command {
	c := new(checkCommand)
	cmd := &cobra.Command{
		Use:   "check {COMMAND... | FILE | URL | --config CONFIG [NAME...]}",
		Short: "Find out what an engine speaks, and whether it is fit to play",
		Long: `Put an engine through the handshake, openings, passes and whole games, and say
what goes wrong, with the lines exchanged. The exit status is 1 if anything does.

Without --protocol it first tries them all, and prints the YAML that works.
Flags come before the engine's command. With --config it checks the commands
and modules of a tournament, all or those named.`,
		Example: `  outflank engine check gtp-rhino -l 1
  outflank engine check bot.py
  outflank engine check --protocol codingame python3 bot.py
  outflank engine check --protocol nboard --set limit.depth=4 ./ntest x
  outflank engine check http://127.0.0.1:8000/move
  outflank engine check --config class.yaml alice`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	c.addFlags(flags, "set a key of the engine, or of the config, with `KEY=VALUE`; may be repeated")
	flags.StringVar(&c.config, "config", "", "take the engines from `CONFIG`")
	flags.DurationVar(&c.timeout, "timeout", 0, "wait `TIME` for the start and for each move (default 10s, or the config's timeouts)")
	return cmd
}

func (c *checkCommand) load(cmd *cobra.Command, args []string) (*config.Config, error) {
	if c.config != "" {
		return c.loadConfig(cmd)
	}
	loaded, err := c.loadEngine(cmd, args, cmd.OutOrStdout(), true)
	if err == nil && !loaded.Spec.Engines[0].IsModel() { // a model may think for minutes
		c.timeout = cmp.Or(c.timeout, max(checkTimeout, loaded.Spec.Engines[0].Limit.MoveTime+time.Second))
	}
	return loaded, err
}

func (c *checkCommand) run(cmd *cobra.Command, args []string) error {
	loaded, err := c.load(cmd, args)
	if err != nil {
		return err
	}
	loaded.Warnings.Warn(cmd.ErrOrStderr())
	if c.config == "" {
		args = nil
	}
	chosen, err := chooseEngines(loaded.Spec.Engines, args)
	if err != nil {
		return err
	}
	host, cleanUp, err := c.host(cmd, loaded)
	if err != nil {
		return err
	}
	defer cleanUp()
	var unfit []string
	for _, i := range chosen {
		if fit, err := c.checkEngine(cmd, host, &loaded.Spec, i); err != nil {
			return err
		} else if !fit {
			unfit = append(unfit, loaded.Spec.Engines[i].Name)
		}
	}
	if len(unfit) > 0 {
		return fmt.Errorf("not fit to play: %s", strings.Join(unfit, ", "))
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), "Fit to play.")
	return err
}

// chooseEngines returns the indexes of the named commands and modules, or of all if none is named.
func chooseEngines(engines []spec.Engine, names []string) (chosen []int, err error) {
	var known []string
	for i, e := range engines {
		if e.Protocol != "" {
			known = append(known, e.Name)
			if len(names) == 0 || slices.Contains(names, e.Name) {
				chosen = append(chosen, i)
			}
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, input.Errorf("the config has no command or module named %q; it has %.500q", name, known[:min(len(known), 50)])
		}
	}
	if len(chosen) == 0 {
		return nil, input.Errorf("the config has no command or module to check")
	}
	return chosen, nil
}

func (c *checkCommand) checkEngine(cmd *cobra.Command, host *player.Host, t *spec.Tournament, index int) (fit bool, err error) {
	out := cmd.OutOrStdout()
	e, _, err := host.Accept(t, index)
	if err != nil {
		return false, err
	}
	fmt.Fprintf(out, "%s, over %s:\n", e.Name, e.Protocol)
	defer fmt.Fprintln(out)
	if _, err := e.Inspect(); err != nil {
		fmt.Fprintf(out, "FAIL  can be found\n      %s\n", report.Printable(err.Error()))
		return false, nil
	}
	prepared, err := prepare(cmd.Context(), host, e, t, out)
	if failure, ok := errors.AsType[*player.StepError](err); ok {
		what := "builds"
		if failure.Step == wire.StepBench {
			what = "passes its bench"
		}
		fmt.Fprintf(out, "FAIL  %s\n      %s\n", what, strings.ReplaceAll(report.PrintableLines(failure.Cause), "\n", "\n      "))
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer prepared.Close()
	options := c.playerOptions(t, out)
	options.Waiter = waitAloud(out, func(d *player.Delay) bool { return d.Waited+d.Next < options.Timeouts.Start })
	p := host.NewPlayer(e, options)
	defer p.Close()
	failed, err := check.Run(cmd.Context(), out, p, &e.Engine, t.Rules)
	return failed == 0, err
}
