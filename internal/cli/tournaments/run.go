package tournaments

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/exit"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cli/internal/play"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

type runCommand struct {
	config  flags.Config
	local   play.Local
	notify  flags.Notify
	results resultFlags
	watch   watchFlags
	stay    bool
}

func newRun() *cobra.Command {
	r := new(runCommand)
	cmd := &cobra.Command{
		Use:   "run CONFIG",
		Short: "Play a tournament, or host a contest, on this machine",
		Long: `Play a tournament on this machine, and print its standings.

Games are stored as they come. After Ctrl-C or a crash, the same command goes
on from there; after a change to the config, it plays only what is missing.
The commands in the config are run as you. CONFIG may be - for stdin.

A config with the key contest opens a contest, and serves its pages until Ctrl-C.
With --stay=false it stops once the final is over.`,
		Example: `  outflank run tournament.yaml
  outflank run tournament.yaml --set games=1000 --out games.jsonl --standings table.csv
  outflank run tournament.yaml --stay --report report.html
  outflank run checkpoints.yaml --watch --standings curve.csv
  outflank run course.yaml --http 0.0.0.0:8420 --allow-plaintext`,
		RunE: r.run,
	}
	r.config.AddTo(cmd)
	r.local.Store.AddData(cmd)
	r.local.AddTo(cmd)
	r.local.HTTP.AddPublicURL(cmd)
	r.notify.AddTo(cmd)
	r.watch.addTo(cmd)
	cmd.Flags().BoolVar(&r.stay, "stay", false, "keep serving the dashboard after the last game, until Ctrl-C")
	r.results.AddJSON(cmd)
	r.results.addGames(cmd, "write")
	r.results.AddStandings(cmd)
	r.results.addPage(cmd)
	r.results.addExpect(cmd)
	return cmd
}

func (r *runCommand) run(cmd *cobra.Command, args []string) error {
	if err := cmp.Or(r.notify.Check(), r.watch.check(cmd, &r.results)); err != nil {
		return err
	}
	r.local.NotifyURL = r.notify.URL
	if os.Getenv("OUTFLANK_NATS") != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), `Playing on this machine; "outflank submit" plays on the cluster of OUTFLANK_NATS.`)
	}
	if r.watch.on {
		return r.watch.run(cmd, args[0], &r.config, &r.results, func(c *config.Config) (*play.Session, error) {
			if err := r.local.HTTP.Check(); err != nil {
				return nil, err
			}
			return r.local.Start(cmd, c)
		})
	}
	c, err := r.config.Load(cmd, args[0])
	if err == nil && c.Spec.Contest != nil {
		return r.hostContest(cmd, c)
	} else if err == nil {
		err = cmp.Or(checkOutputs(cmd, filesOfChain(c)...), r.results.checkAll(), r.results.checkAgainstChain(c), r.local.HTTP.Check())
	}
	if err == nil && r.stay && r.local.HTTP.Off() {
		err = input.Errorf("--stay keeps the dashboard up, and --http is off; leave one out")
	}
	if err != nil {
		return err
	}
	if c.Spec.Repeat != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), `warning: run plays it once; only "outflank coordinator" keeps a schedule`)
	}
	s, err := r.local.Start(cmd, c)
	if err != nil {
		return err
	}
	defer s.Close()
	return r.play(cmd, s, c)
}

func (r *runCommand) play(cmd *cobra.Command, s *play.Session, c *config.Config) error {
	ctx, page := cmd.Context(), ""
	chain := &chain{cmd: cmd, session: s, results: &r.results, config: c}
	err := chain.submit(wire.SubmitSubject)
	if p := chain.progress; err == nil && (p.State == report.Running || r.stay) {
		if r.results.Anchor != "" && c.Next == nil {
			page = runPage(spec.RunName(p.Name, p.Run), r.results.Anchor)
		}
		s.StartWorker(page)
	}
	if err == nil {
		err = chain.follow()
	}
	if ctx.Err() != nil {
		return s.Interrupted(chain.progress)
	} else if err != nil {
		return err
	}
	if !r.stay {
		s.StopWorker()
		return chain.printLastReport()
	}
	// The worker stays too, to play what is submitted through the admin page.
	status := exit.Explain(ctx, cmd.ErrOrStderr(), chain.printLastReport())
	fmt.Fprintf(cmd.ErrOrStderr(), "\nThe dashboard stays at %s%s until Ctrl-C.\n", s.Dashboard(), page)
	<-s.Context().Done()
	if ctx.Err() == nil {
		return context.Cause(s.Context())
	} else if status != exit.Done {
		return exit.Explained(status)
	}
	return nil
}

// runPage returns the path of the dashboard's page for run NAME or NAME@N. The anchor may be empty.
func runPage(run, anchor string) string {
	page := "/tournaments/" + url.PathEscape(run)
	if anchor != "" {
		page += "?anchor=" + url.QueryEscape(anchor)
	}
	return page
}
