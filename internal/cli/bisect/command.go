// Package bisect holds the command that finds the commit at which an engine lost strength. Package stats/bisect
// chooses what to try; this one plays it.
package bisect

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/exit"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cli/internal/output"
	"github.com/outflank-reversi/outflank/internal/cli/internal/play"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/git"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

type command struct {
	config    flags.Config
	local     play.Local
	output    output.Flags
	good, bad string
}

// Command returns the command bisect.
func Command() *cobra.Command {
	b := new(command)
	cmd := &cobra.Command{
		Use:   "bisect CONFIG --good REF --bad REF",
		Short: "Find the commit at which an engine lost strength",
		Long: `Find the commit at which an engine lost strength.

The config's first engine says how to build and run a commit. Each commit that is
tried plays --good under the config's sprt, on this machine or, with --nats, on a
cluster. After Ctrl-C, the same command goes on from the stored games.`,
		Example: `  outflank bisect match.yaml --good v1.2 --bad main
  outflank bisect match.yaml --good v1.2 --bad main --json` + connect.AdminExample,
		RunE: b.run,
	}
	b.config.AddTo(cmd)
	cmd.Flags().StringVar(&b.good, "good", "", "the branch, tag or hash `REF` of a commit from before the loss")
	cmd.Flags().StringVar(&b.bad, "bad", "", "the `REF` of a later commit that is weaker")
	_ = cmp.Or(cmd.MarkFlagRequired("good"), cmd.MarkFlagRequired("bad")) // fails only for an unknown flag
	b.output.AddJSON(cmd)
	b.local.Store.AddTo(cmd)
	b.local.AddTo(cmd)
	return cmd
}

func (b *command) run(cmd *cobra.Command, args []string) error {
	template, err := b.config.Open(cmd, args[0])
	if err != nil {
		return err
	}
	f, err := b.newFinder(template)
	if err != nil {
		return err
	}
	f.stderr = cmd.ErrOrStderr()
	c, err := f.load(f.bad)
	if err != nil {
		return err
	}
	c.Warnings.Warn(f.stderr)
	if f.session, err = b.open(cmd, c); err != nil {
		return err
	}
	defer f.session.Close()
	found, err := f.find(c)
	if cmd.Context().Err() != nil {
		message := "Interrupted. The games are saved; run the same command to go on."
		if f.playing != "" && !b.local.Store.Embedded() {
			message += fmt.Sprintf("\nThe cluster still plays this step of the search. To stop it: outflank cancel %s", f.playing)
		}
		return exit.Interruption(message)
	} else if err != nil {
		return err
	}
	if err := b.output.Print(cmd, found, found.Text); err != nil || found.Commit != "" {
		return err
	}
	return errors.New("no commit was found, since --bad was not shown to be weaker than --good")
}

// newFinder looks the refs up once, so that a branch may move meanwhile.
func (b *command) newFinder(template *config.Template) (*finder, error) {
	dir, err := template.RepositoryDir()
	if err != nil {
		return nil, err
	}
	f := &finder{tester: tester{template: template}}
	if f.repo, err = git.Open(dir); err != nil {
		return nil, input.Errorf("the first engine's folder: %v", err)
	}
	if f.good, err = f.repo.Commit(b.good); err != nil {
		return nil, input.Errorf("--good: %v", err)
	}
	if f.bad, err = f.repo.Commit(b.bad); err != nil {
		return nil, input.Errorf("--bad: %v", err)
	}
	if f.good.Hash == f.bad.Hash {
		return nil, input.Errorf("--good and --bad are the same commit, %s; name an earlier one as --good", f.good)
	} else if f.repo.Descends(f.good.Hash, f.bad.Hash) {
		return nil, input.Errorf("--good %s comes after --bad %s; exchange them", b.good, b.bad)
	}
	if f.line, err = f.repo.Since(f.good.Hash, f.bad.Hash); err != nil {
		return nil, input.Errorf("--good %s and --bad %s: %v", b.good, b.bad, err)
	}
	return f, nil
}

func (b *command) open(cmd *cobra.Command, c *config.Config) (*play.Session, error) {
	if b.local.Store.Embedded() {
		log, _ := cmd.Flags().GetString("engine-log") // the flag is declared
		if err := cmp.Or(b.local.HTTP.Check(), output.CheckNotInput("--engine-log", log, c.Path, c.BookFile)); err != nil {
			return nil, err
		}
		return b.local.Start(cmd, c)
	}
	for _, name := range []string{"data", "slots", "engine-log"} {
		if cmd.Flags().Changed(name) {
			return nil, input.Errorf("--%s is for playing on this machine, and --nats for a cluster; give only one", name)
		}
	}
	return play.Dial(cmd, &b.local.Store.NATS)
}

// say prints a line of progress.
func (t *tester) say(format string, args ...any) {
	fmt.Fprintln(t.stderr, report.Printable(fmt.Sprintf(format, args...)))
}
