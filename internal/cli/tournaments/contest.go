package tournaments

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/cli/internal/exit"
	"github.com/outflank-reversi/outflank/internal/cli/internal/output"
	"github.com/outflank-reversi/outflank/internal/cli/internal/play"
	"github.com/outflank-reversi/outflank/internal/cluster/token"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/worker"
)

// checkContestFlags refuses the flags that are about the one run of an ordinary tournament.
func checkContestFlags(cmd *cobra.Command, c *config.Config) error {
	name := console.Argument(c.Spec.Name)
	for _, flag := range []struct{ name, instead string }{
		{"standings", `use "outflank contest results ` + name + `"`},
		{"out", `use "outflank export ` + name + `"`},
		{"report", `use "outflank status ` + name + ` --report FILE.html"`},
		{"summary", `use "outflank status ` + name + ` --summary FILE.md"`},
		{"anchor", "leave it out"},
		{"expect", "leave it out"},
	} {
		if cmd.Flags().Changed(flag.name) {
			return input.Errorf("--%s is for a tournament, and %s is a contest; %s", flag.name, c.Spec.Name, flag.instead)
		}
	}
	return checkOutputs(cmd, filesOfChain(c)...)
}

// hostContest opens a contest on this machine, and serves it until a signal.
func (r *runCommand) hostContest(cmd *cobra.Command, c *config.Config) error {
	if r.local.HTTP.Off() {
		return input.Errorf("entrants hand in through the contest's pages, and --http is off; leave it out, or give an address")
	} else if err := cmp.Or(checkContestFlags(cmd, c), r.local.HTTP.Check()); err != nil {
		return err
	} else if err := worker.CheckSandbox(); err != nil {
		return fmt.Errorf("a contest runs its entries in a sandbox, which this machine cannot make: %w", err)
	}
	s, err := r.local.Start(cmd, c)
	if err != nil {
		return err
	}
	defer s.Close()
	ctx, stderr := cmd.Context(), cmd.ErrOrStderr()
	p, err := s.Submit(wire.SubmitSubject, c)
	if err != nil {
		return err
	}
	s.StartWorker("")
	if err := r.welcome(cmd, s, p.Name); err != nil {
		return err
	}
	err = awaitResults(cmd, s, p.Name, &r.results.Flags)
	if ctx.Err() != nil {
		return exit.ServiceError(ctx, "Stopped. Every entry is kept; run the same command to go on, with the same links.")
	} else if err != nil {
		return err
	}
	fmt.Fprintf(stderr, "\nThe final is over. For the grade book: outflank contest results %s%s > results.csv\n", console.Argument(p.Name), r.dataFlag(cmd))
	if cmd.Flags().Changed("stay") && !r.stay {
		return nil
	}
	fmt.Fprintln(stderr, "The entrants' pages stay up until Ctrl-C.")
	<-s.Context().Done()
	if ctx.Err() == nil {
		return context.Cause(s.Context())
	}
	return nil
}

// welcome says where a contest's pages are, and what its host does next.
func (r *runCommand) welcome(cmd *cobra.Command, s *play.Session, name string) error {
	view, err := coordinator.AskContest[*report.HostView](s.Context(), s.Conn, wire.ContestRequest{Action: wire.ContestHostView, Contest: name})
	if err != nil {
		return err
	}
	http := &r.local.HTTP
	if err := http.KeepLinks(r.local.Store.Data); err != nil {
		return err
	}
	page, argument := http.PublicURL()+play.ContestPage(name), console.Argument(name)+r.dataFlag(cmd)
	tokenFile := cmp.Or(cmd.Flag("admin-token-file").Value.String(), token.File(r.local.Store.Data, token.Admin))
	text := fmt.Sprintf("The contest %s is %s.\n  Its page:  %s\n  Your page: %s/host, with the token in %s\n", name, view.Contest.StageText(), page, page, tokenFile)
	text += http.LinkAdvice()
	if view.Contest.State == report.ContestOpen {
		text += "\nIn another terminal:\n"
		if len(view.Entrants) == 0 {
			text += "  outflank contest invite " + argument + " roster.csv > links.csv\n"
		}
		text += "  outflank contest status " + argument + "\n  outflank contest close " + argument + " --wait\n\n"
	}
	_, err = fmt.Fprint(cmd.ErrOrStderr(), text)
	return err
}

// dataFlag returns what another command needs in order to find this one's data directory.
func (r *runCommand) dataFlag(cmd *cobra.Command) string {
	if !cmd.Flags().Changed("data") {
		return ""
	}
	return " --data " + console.Argument(r.local.Store.Data)
}

// openContest opens a contest on a cluster.
func (s *submitCommand) openContest(cmd *cobra.Command, c *config.Config) error {
	if err := checkContestFlags(cmd, c); err != nil {
		return err
	}
	session, err := play.Dial(cmd, &s.nats)
	if err != nil {
		return err
	}
	defer session.Close()
	p, err := session.Submit(wire.SubmitSubject, c)
	if err != nil {
		return err
	}
	view, err := coordinator.AskContest[*report.HostView](cmd.Context(), session.Conn, wire.ContestRequest{Action: wire.ContestHostView, Contest: p.Name})
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "The contest %s is %s. Its page is %s on the coordinator's dashboard.\n", p.Name, view.Contest.StageText(), play.ContestPage(p.Name))
	if len(view.Entrants) == 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "With the same --nats and token, invite its entrants: outflank contest invite %s roster.csv\n", console.Argument(p.Name))
	}
	if !s.wait {
		return s.results.Print(cmd, view, func() string { return p.Name + "\n" })
	}
	err = awaitResults(cmd, session, p.Name, &s.results.Flags)
	if cmd.Context().Err() != nil {
		return exit.Interruption("Stopped waiting; the contest goes on. Run the same command to follow it again.")
	}
	return err
}

// awaitResults follows a contest until its final is over, and prints the standings, or as JSON the results.
func awaitResults(cmd *cobra.Command, s *play.Session, name string, out *output.Flags) error {
	view, err := play.FollowContest(s.Context(), cmd, s.Conn, name)
	if err != nil {
		return err
	}
	results, err := coordinator.AskContest[*report.ContestResults](s.Context(), s.Conn, wire.ContestRequest{Action: wire.ContestResults, Contest: name})
	if err != nil {
		return err
	}
	return out.Print(cmd, results, view.Text)
}
