package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/broker"
	"github.com/outflank-reversi/outflank/internal/monitor"
	"github.com/outflank-reversi/outflank/internal/program"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/spec"
	"github.com/outflank-reversi/outflank/internal/wire"
	"github.com/outflank-reversi/outflank/worker"
)

type runCommand struct {
	config configFlags
	store  storeFlags
	http   httpFlag
	output output
	worker workerFlags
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
  outflank run tournament.yaml --set games=1000 --out games.jsonl --standings table.csv`,
		RunE: r.run,
	}
	r.config.add(cmd)
	addData(cmd, &r.store.data)
	r.worker.add(cmd, "cache in the data directory")
	r.http.add(cmd, defaultCoordinatorHTTP)
	r.output.addJSON(cmd)
	r.output.addGames(cmd, "write the games to `FILE.jsonl`")
	r.output.addStandings(cmd)
	r.output.addExpect(cmd)
	return cmd
}

func (r *runCommand) run(cmd *cobra.Command, args []string) error {
	ctx, log, metrics := cmd.Context(), newLog(cmd, slog.LevelWarn), monitor.NewRegistry()
	c, err := r.config.load(cmd, args[0])
	if err == nil {
		err = cmp.Or(r.output.check(), r.output.checkAgainst(&c.Spec))
	}
	if err != nil {
		return err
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
	address, err := r.http.serve(cmd, metrics)
	if err != nil {
		return err
	}
	defer r.http.close()
	conn, closeStore, err := r.store.open(cmd, nil, log)
	if err != nil {
		return err
	}
	defer closeStore()
	coord, err := coordinator.Start(ctx, conn, coordinator.Options{Alone: true, Room: monitor.WatchDisk(metrics, r.store.data), Log: log, Metrics: metrics})
	if err != nil {
		return err
	}
	defer coord.Close()
	r.http.setReady(coord.Ready)

	progress, err := submit(cmd, conn, wire.SubmitSubject, c)
	if err == nil && progress.State == report.Running {
		if address != "" {
			fmt.Fprintf(cmd.ErrOrStderr(), "Metrics are at %s/metrics\n", address)
		}
		progress, err = play(cmd, conn, worker.New(conn, options), progress)
	}
	if ctx.Err() != nil {
		return interrupted(ctx, conn, progress)
	} else if err != nil {
		return err
	}
	return r.output.conclude(cmd, conn, progress)
}

// bindUses spares a run that could only fail, and makes a rebuilt engine a new one.
func bindUses(t *spec.Tournament, roster spec.Roster) error {
	for i := range t.Engines {
		if t.Engines[i].Use == "" {
			continue
		}
		e, _, err := roster.Define(&t.Engines[i])
		if err != nil {
			return wire.BadInput("%v", err)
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

// play has the worker work until the run ends, and waits for it to stop.
func play(cmd *cobra.Command, conn *broker.Conn, w *worker.Worker, progress report.Progress) (report.Progress, error) {
	ctx, stop := context.WithCancelCause(cmd.Context())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		stop(w.Run(ctx))
	}()
	progress, err := follow(ctx, conn, cmd.ErrOrStderr(), progress)
	stop(nil)
	<-stopped
	return progress, err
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
