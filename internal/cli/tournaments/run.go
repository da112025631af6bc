package tournaments

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/url"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/cli/internal/exit"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cli/internal/listen"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/monitor"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/worker"
)

type runCommand struct {
	config  flags.Config
	store   connect.Store
	http    listen.Dashboard
	results resultFlags
	worker  flags.Worker
	stay    bool
}

func newRun() *cobra.Command {
	r := new(runCommand)
	cmd := &cobra.Command{
		Use:   "run CONFIG",
		Short: "Play a tournament on this machine",
		Long: `Play a tournament on this machine, and print its standings.

Games are stored as they come. After Ctrl-C or a crash, the same command goes
on from there; after a change to the config, it plays only what is missing.
The commands in the config are run as you. CONFIG may be - for stdin.`,
		Example: `  outflank run tournament.yaml
  outflank run tournament.yaml --set games=1000 --out games.jsonl --standings table.csv
  outflank run tournament.yaml --stay --report report.html`,
		RunE: r.run,
	}
	r.config.AddTo(cmd)
	r.store.AddData(cmd)
	r.worker.AddTo(cmd, "cache in the data directory")
	r.http.AddTo(cmd)
	cmd.Flags().BoolVar(&r.stay, "stay", false, "keep serving the dashboard after the last game, until Ctrl-C")
	r.results.AddJSON(cmd)
	r.results.addGames(cmd, "write")
	r.results.AddStandings(cmd)
	r.results.addPage(cmd)
	r.results.addExpect(cmd)
	return cmd
}

func (r *runCommand) run(cmd *cobra.Command, args []string) error {
	ctx, log, metrics := cmd.Context(), console.Logger(cmd, slog.LevelWarn), monitor.NewRegistry()
	c, err := r.config.Load(cmd, args[0])
	if err == nil {
		err = cmp.Or(checkOutputs(cmd, filesOf(c, args[0])...), r.results.checkAll(), r.results.checkAgainst(&c.Spec), r.http.Check())
	}
	if err == nil && r.stay && r.http.Off() {
		err = input.Errorf("--stay keeps the dashboard up, and --http is off; leave one out")
	}
	if err != nil {
		return err
	}
	if c.Spec.Repeat != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), `warning: run plays it once; only "outflank coordinator" keeps a schedule`)
	}
	options, err := r.worker.Open(cmd, filepath.Join(r.store.Data, "cache"))
	if err != nil {
		return err
	}
	defer r.worker.Close()
	options.Name, options.Trust, options.Log, options.Metrics = "local", true, log, metrics
	if err := identifyRosterEngines(&c.Spec, options.Roster); err != nil {
		return err
	}
	conn, closeStore, err := r.store.Open(cmd, log)
	if err != nil {
		return err
	}
	defer closeStore()
	defer r.http.Close()
	address, err := r.http.Serve(cmd, metrics, &r.store, conn)
	if err != nil {
		return err
	}
	coord, err := coordinator.Start(ctx, conn, coordinator.Options{
		Alone: true, Watched: address != "", CheckDisk: monitor.WatchDisk(metrics, r.store.Data), Log: log, Metrics: metrics,
	})
	if err != nil {
		return err
	}
	defer coord.Close()
	r.http.SetReady(coord.Ready)

	progress, err := submit(cmd, conn, wire.SubmitSubject, c)
	playing, stop := ctx, func() {}
	if err == nil && (progress.State == report.Running || r.stay) {
		if address != "" {
			if r.results.Anchor != "" {
				address += "/tournaments/" + url.PathEscape(spec.RunName(progress.Name, progress.Run)) + "?anchor=" + url.QueryEscape(r.results.Anchor)
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "The dashboard is at %s\n", address)
		}
		playing, stop = startWorker(ctx, worker.New(conn, options))
		defer stop()
		progress, err = follow(playing, conn, cmd.ErrOrStderr(), progress)
	}
	if !r.stay || ctx.Err() != nil {
		stop()
	}
	if ctx.Err() != nil {
		return interrupted(ctx, conn, progress)
	} else if err != nil {
		return err
	}
	err = r.results.printFinalReport(cmd, conn, progress)
	if !r.stay {
		return err
	}
	// The worker stays too, to play what is submitted through the admin page.
	status := exit.Explain(ctx, cmd.ErrOrStderr(), err)
	fmt.Fprintf(cmd.ErrOrStderr(), "\nThe dashboard stays at %s until Ctrl-C.\n", address)
	<-playing.Done()
	if ctx.Err() == nil {
		return context.Cause(playing)
	} else if status != exit.Done {
		return exit.Explained(status)
	}
	return nil
}

// identifyRosterEngines looks up each engine that has the key use in the worker's
// --engines file. An unknown name fails before the run starts. Recording the
// build's hash makes a rebuilt engine count as a new one.
func identifyRosterEngines(t *spec.Tournament, roster spec.Roster) error {
	for i := range t.Engines {
		if t.Engines[i].Use == "" {
			continue
		}
		e, _, err := roster.Resolve(&t.Engines[i])
		if err != nil {
			return input.Errorf("%v", err)
		}
		if e.IsService() {
			t.Engines[i].Build = e.BuildWithSettings(spec.Build{})
			continue
		}
		// The worker reports a program that is missing or unreadable.
		if p, err := program.Find(roster.Dir, &e, e.Values(0)); err == nil {
			if build, err := p.Identify(); err == nil {
				t.Engines[i].Build = e.BuildWithSettings(build)
			}
		}
	}
	return nil
}

// startWorker runs w until stop is called, and stop waits for w to return. The
// returned context ends when w does, with w's error as its cause.
func startWorker(ctx context.Context, w *worker.Worker) (_ context.Context, stop func()) {
	ctx, end := context.WithCancelCause(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		end(w.Run(ctx))
	}()
	return ctx, func() {
		end(nil)
		<-stopped
	}
}

// interrupted returns the error for a run that a signal ended, with the count of games saved.
func interrupted(ctx context.Context, conn *broker.Conn, p report.Progress) error {
	const advice = "Run the same command to go on."
	// Ask again, because the worker has returned more games since the last poll.
	p, err := broker.CallOnce[report.Progress](context.WithoutCancel(ctx), conn, wire.ProgressSubject, spec.RunName(p.Name, p.Run))
	if err != nil {
		return exit.Interruption("Interrupted. " + advice)
	}
	return exit.Interruption(fmt.Sprintf("Interrupted with %s saved. %s", p.GamesText(), advice))
}
