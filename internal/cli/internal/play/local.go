package play

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cli/internal/listen"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/monitor"
	"github.com/outflank-reversi/outflank/worker"
)

// Local holds the flags of a command that plays on this machine.
type Local struct {
	Store  connect.Store
	HTTP   listen.Dashboard
	worker flags.Worker
	// NotifyURL is where the coordinator tells of verdicts, or empty.
	NotifyURL string
}

// localParts is what a Session has of the coordinator and the worker in its own process.
type localParts struct {
	options worker.Options
	// dashboard is the dashboard's URL, or empty.
	dashboard string
	// playing is nil unless the worker is running, and ends when the worker does. stopWorker waits for that.
	playing    context.Context
	stopWorker func()
}

// AddTo declares the flags of the worker and the dashboard on cmd. Those of the Store are the caller's to declare.
func (l *Local) AddTo(cmd *cobra.Command) {
	l.worker.AddTo(cmd, "cache in the data directory")
	l.HTTP.AddTo(cmd)
}

// Start opens the data directory, and starts a coordinator and its dashboard. It first checks that this machine's
// worker has the engines that c names with use.
func (l *Local) Start(cmd *cobra.Command, c *config.Config) (_ *Session, err error) {
	log, metrics := console.Logger(cmd, slog.LevelWarn), monitor.NewRegistry()
	s := &Session{cmd: cmd, local: new(localParts), closers: []func(){l.worker.Close}}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	options, err := l.worker.Open(cmd, filepath.Join(l.Store.Data, "cache"))
	if err != nil {
		return nil, err
	}
	options.Name, options.Trust, options.Log, options.Metrics = "local", true, log, metrics
	for _, c := range c.Chain() {
		if err := identifyRosterEngines(&c.Spec, options.Roster); err != nil {
			return nil, err
		}
	}
	conn, closeStore, err := l.Store.Open(cmd, log)
	if err != nil {
		return nil, err
	}
	s.Conn, s.local.options, s.closers = conn, options, append(s.closers, closeStore, l.HTTP.Close)
	contest := c.Spec.Contest != nil
	l.HTTP.Rooms, l.HTTP.ServesLinks = contest, contest
	if s.local.dashboard, err = l.HTTP.Serve(cmd, metrics, &l.Store, conn); err != nil {
		return nil, err
	}
	settings := coordinator.Options{
		Alone: true, Watched: s.local.dashboard != "", CheckDisk: monitor.WatchDisk(metrics, l.Store.Data), Notify: l.NotifyURL, Log: log, Metrics: metrics,
	}
	if contest {
		settings.PublicURL = l.HTTP.PublicURL()
		settings.Rooms = &coordinator.RoomOptions{Upload: func(context.Context) error { return nil }}
	}
	coord, err := coordinator.Start(cmd.Context(), conn, settings)
	if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, coord.Close)
	l.HTTP.SetReady(coord.Ready)
	if !settings.Watched {
		return s, nil // such a coordinator would start to play any tournament that another command asked about
	}
	if err := l.Store.Share(); err != nil && contest {
		log.Warn("commands in another terminal cannot reach this process; use the host's page", "cause", err)
	}
	return s, nil
}

// Dashboard returns the URL of this process's dashboard, or "" if it has none.
func (s *Session) Dashboard() string {
	if s.local == nil {
		return ""
	}
	return s.local.dashboard
}

// StartWorker starts this process's worker, unless it has none or that is running. It tells the user of the
// dashboard's page at a path.
func (s *Session) StartWorker(page string) {
	l := s.local
	if l == nil || l.playing != nil {
		return
	}
	if l.dashboard != "" {
		fmt.Fprintf(s.cmd.ErrOrStderr(), "The dashboard is at %s%s\n", l.dashboard, page)
	}
	ctx, end := context.WithCancelCause(s.cmd.Context())
	w, stopped := worker.New(s.Conn, l.options), make(chan struct{})
	go func() {
		defer close(stopped)
		end(w.Run(ctx))
	}()
	l.playing, l.stopWorker = ctx, func() {
		end(nil)
		<-stopped
	}
}

// StopWorker waits until this process's worker, if it is running, has returned its games and ended.
func (s *Session) StopWorker() {
	if l := s.local; l != nil && l.playing != nil {
		l.stopWorker()
		l.playing = nil
	}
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
