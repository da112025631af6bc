package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/url"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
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
	config configFlags
	store  storeFlags
	http   dashboardFlags
	output output
	worker workerFlags
	stay   bool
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
	r.config.add(cmd)
	addData(cmd, &r.store.data)
	r.worker.add(cmd, "cache in the data directory")
	r.http.add(cmd)
	cmd.Flags().BoolVar(&r.stay, "stay", false, "keep serving the dashboard after the last game, until Ctrl-C")
	r.output.addJSON(cmd)
	r.output.addGames(cmd, "write the games to `FILE.jsonl`")
	r.output.addStandings(cmd)
	r.output.addPage(cmd)
	r.output.addExpect(cmd)
	return cmd
}

func (r *runCommand) run(cmd *cobra.Command, args []string) error {
	ctx, log, metrics := cmd.Context(), newLog(cmd, slog.LevelWarn), monitor.NewRegistry()
	c, err := r.config.load(cmd, args[0])
	if err == nil {
		err = cmp.Or(r.output.check(), r.output.checkAgainst(&c.Spec), r.http.check())
	}
	if err == nil && r.stay && r.http.off() {
		err = input.Errorf("--stay keeps the dashboard up, and --http is off; leave one out")
	}
	if err != nil {
		return err
	}
	if c.Spec.Repeat != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), `warning: run plays it once; only "outflank coordinator" keeps a schedule`)
	}
	options, err := r.worker.open(cmd, filepath.Join(r.store.data, "cache"))
	if err != nil {
		return err
	}
	defer r.worker.close()
	options.Name, options.Trust, options.Log, options.Metrics = "local", true, log, metrics
	if err := bindUses(&c.Spec, options.Roster); err != nil {
		return err
	}
	conn, closeStore, err := r.store.open(cmd, nil, log)
	if err != nil {
		return err
	}
	defer closeStore()
	defer r.http.close()
	address, err := r.http.serve(cmd, metrics, &r.store, conn)
	if err != nil {
		return err
	}
	coord, err := coordinator.Start(ctx, conn, coordinator.Options{
		Alone: true, Watched: address != "", Room: monitor.WatchDisk(metrics, r.store.data), Log: log, Metrics: metrics,
	})
	if err != nil {
		return err
	}
	defer coord.Close()
	r.http.setReady(coord.Ready)

	progress, err := submit(cmd, conn, wire.SubmitSubject, c)
	playing, stop := ctx, func() {}
	if err == nil && (progress.State == report.Running || r.stay) {
		if address != "" {
			if r.output.anchor != "" {
				address += "/tournaments/" + url.PathEscape(spec.RunName(progress.Name, progress.Run)) + "?anchor=" + url.QueryEscape(r.output.anchor)
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "The dashboard is at %s\n", address)
		}
		playing, stop = employ(ctx, worker.New(conn, options))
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
	if err = r.output.conclude(cmd, conn, progress); !r.stay {
		return err
	}
	// The worker stays too, for what is submitted through the admin page.
	status := explain(ctx, cmd.ErrOrStderr(), err)
	fmt.Fprintf(cmd.ErrOrStderr(), "\nThe dashboard stays at %s until Ctrl-C.\n", address)
	if <-playing.Done(); ctx.Err() == nil {
		return context.Cause(playing)
	} else if status != exitDone {
		return told(status)
	}
	return nil
}

// bindUses spares a run that could only fail, and makes a rebuilt engine a new one.
func bindUses(t *spec.Tournament, roster spec.Roster) error {
	for i := range t.Engines {
		if t.Engines[i].Use == "" {
			continue
		}
		e, _, err := roster.Define(&t.Engines[i])
		if err != nil {
			return input.Errorf("%v", err)
		}
		// The worker says why if it is not there.
		if p, err := program.Find(roster.Dir, &e, e.Values(0)); err == nil {
			if build, err := p.Identify(); err == nil {
				t.Engines[i].Build = spec.Build{Hash: e.Seal(build), Files: build.Files}
			}
		}
	}
	return nil
}

// employ has the worker work until stop, which waits for it. The context ends with the worker.
func employ(ctx context.Context, w *worker.Worker) (_ context.Context, stop func()) {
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

func interrupted(ctx context.Context, conn *broker.Conn, p report.Progress) error {
	const advice = "Run the same command to go on."
	// The worker has handed in more since the last poll.
	p, err := broker.CallOnce[report.Progress](context.WithoutCancel(ctx), conn, wire.ProgressSubject, spec.RunName(p.Name, p.Run))
	if err != nil {
		return interruption("Interrupted. " + advice)
	}
	return interruption(fmt.Sprintf("Interrupted with %s saved. %s", p.GamesText(), advice))
}
