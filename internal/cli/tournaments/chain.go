package tournaments

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/play"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

// chain follows a config's run, and then those that its key then starts. Most configs are a chain of one.
type chain struct {
	cmd     *cobra.Command
	session *play.Session
	results *resultFlags
	// config and progress are those of the run that is being followed.
	config   *config.Config
	progress report.Progress
	// passedTest is that of the last earlier run that had one.
	passedTest *report.SPRT
}

// filesOfChain lists the files that a config and those that follow it read.
func filesOfChain(c *config.Config) (files []string) {
	for _, c := range c.Chain() {
		files = append(files, filesOf(c, c.Path)...)
	}
	return files
}

// checkAgainstChain is checkAgainst for a config with those that follow it. The files are written of the last, and
// any of them may give the verdict.
func (o *resultFlags) checkAgainstChain(c *config.Config) error {
	configs, last := c.Chain(), *o
	if slices.ContainsFunc(configs, hasTest) {
		last.expect = ""
	}
	return last.checkAgainst(&configs[len(configs)-1].Spec)
}

func hasTest(c *config.Config) bool { return c.Spec.SPRT != nil }

// submit sends the config to the coordinator, and prints how much there is to play.
func (c *chain) submit(subject string) (err error) {
	if c.progress, err = c.session.Submit(subject, c.config); err == nil {
		c.session.PrintPlan(c.progress, &c.config.Spec)
	}
	return err
}

// follow shows progress until a run has ended that starts no other. It prints the reports of the runs before that.
func (c *chain) follow() (err error) {
	for {
		c.progress, err = c.session.Follow(c.progress, play.NewDisplay(c.cmd.ErrOrStderr(), c.progress))
		if err != nil || c.progress.Next == "" || !c.progress.Passed() || c.config.Next == nil {
			return err
		}
		if err := c.printEarlierReport(); err != nil {
			return err
		}
		if c.progress.SPRT != nil {
			c.passedTest = c.progress.SPRT
		}
		name, run := spec.SplitRun(c.progress.Next)
		next, err := c.session.Progress(spec.RunName(name, max(1, run)))
		if err != nil {
			return err
		}
		c.config, c.progress = c.config.Next, next
		c.session.PrintPlan(c.progress, &c.config.Spec)
	}
}

// printEarlierReport prints the report of a run that another follows. Under --json that is text on stderr, so that
// stdout has one document.
func (c *chain) printEarlierReport() error {
	r, err := c.session.Report(c.progress, "")
	if err != nil {
		return err
	}
	out := c.cmd.OutOrStdout()
	if c.results.JSON {
		out = c.cmd.ErrOrStderr()
	}
	if err := c.results.summary.Write(r); err != nil {
		return err
	}
	_, err = fmt.Fprintln(out, r.Text())
	return err
}

// printLastReport prints the report of the run at which follow has stopped, and writes the flags' files of it. It fails
// unless that run has finished, and the last test that was played satisfies --expect.
func (c *chain) printLastReport() error {
	p, last := c.progress, *c.results
	last.expect = ""
	if c.config.Next != nil && !slices.ContainsFunc(c.config.Spec.Engines, func(e spec.Engine) bool { return e.Name == last.Anchor }) {
		last.Anchor = "" // it is an engine of a config that was not reached
	}
	if err := last.printFinalReport(c.cmd, c.session.Conn, p); err != nil {
		return err
	} else if p.NextRefusal != "" {
		return fmt.Errorf("%s has passed, but %s could not be started: %s", p.Title(), p.Then, p.NextRefusal)
	}
	if c.results.expect != "" && p.Screen != nil && !p.Passed() {
		return fmt.Errorf("the screen %s did not pass (its forecast is %s), so no match has given the verdict %s", p.Title(), p.Screen.Verdict, c.results.expect)
	}
	test := p.SPRT
	if test == nil {
		test = c.passedTest
	}
	if err := c.results.checkVerdict(test); err != nil {
		return err
	} else if c.results.expect == sprt.H1 && c.config.Next != nil {
		return fmt.Errorf(`forfeits could have decided %s, so %s was not played; mend their cause and use "outflank void --forfeits"`, p.Title(), c.config.Next.Spec.Name)
	}
	return nil
}
