package tournaments

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/exit"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cli/internal/play"
	"github.com/outflank-reversi/outflank/internal/cli/internal/watch"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// watchFlags holds --watch and --settle.
type watchFlags struct {
	on     bool
	settle time.Duration
}

func (f *watchFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.on, "watch", false, "rate each new match of the config's glob once its file is whole, until Ctrl-C")
	cmd.Flags().DurationVar(&f.settle, "settle", 3*time.Second, "with --watch, wait until a file has not changed for `TIME`")
}

func (f *watchFlags) check(cmd *cobra.Command, results *resultFlags) error {
	switch {
	case !f.on && cmd.Flags().Changed("settle"):
		return input.Errorf("--settle needs --watch")
	case f.settle <= 0:
		return input.Errorf("--settle is %v; use a time above zero, such as 30s", f.settle)
	case f.on && results.expect != "":
		return input.Errorf("--expect needs a verdict, and --watch gives none; leave one out")
	}
	return nil
}

// run watches a config until a signal, in the session that open returns. It then prints the report so far.
func (f *watchFlags) run(cmd *cobra.Command, path string, configFlags *flags.Config, results *resultFlags, open func(*config.Config) (*play.Session, error)) error {
	template, err := configFlags.Open(cmd, path)
	if err != nil {
		return err
	}
	feed, c, err := watch.NewFeed(template, f.settle)
	if err != nil {
		return err
	}
	unanchored := *results // the anchor's file may be still to come, or gone
	unanchored.Anchor = ""
	if err := cmp.Or(checkOutputs(cmd, filesOfChain(c)...), results.checkAll(), unanchored.checkAgainst(&c.Spec)); err != nil {
		return err
	}
	s, err := open(c)
	if err != nil {
		return err
	}
	defer s.Close()
	s.StartWorker(runPage(c.Spec.Name, results.Anchor))
	w := &watch.Watcher{Session: s, Feed: feed, Output: &results.Flags, Stderr: cmd.ErrOrStderr()}
	err = w.Run(c)
	ctx := cmd.Context()
	if ctx.Err() == nil {
		return err
	}
	s.StopWorker()
	if p := w.Progress(); p.Name != "" {
		cmd.SetContext(context.WithoutCancel(ctx)) // a second signal still ends the process
		if err := printWatched(cmd, s, p, *results); err != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "warning: the last report is incomplete:", report.Printable(err.Error()))
		}
	}
	return exit.ServiceError(ctx, "Stopped watching. Run the same command to go on.")
}

func printWatched(cmd *cobra.Command, s *play.Session, p report.Progress, results resultFlags) error {
	if _, err := s.Report(p, results.Anchor); input.IsError(err) {
		results.Anchor = ""
	} else if err != nil {
		return err
	}
	return results.printReport(cmd, s.Conn, spec.RunName(p.Name, p.Run))
}
