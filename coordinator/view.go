package coordinator

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// view is what a driver shows other goroutines of its latest run.
type view struct {
	driver   *driver
	progress report.Progress
	// started orders tournaments by when their latest runs began.
	started uint64
	history tournament.History // nil if it could not be read
	archive journal.Reader
	pace    pace
	dormant bool
	nextRun time.Time
	// assignment is nil unless workers are wanted.
	assignment *wire.Assignment
	// final rates a run that is not being played.
	final        *scoring.Reporter
	waiting, out int // jobs
	trouble      error
}

func (v *view) priority() int {
	if v.history == nil {
		return 1
	}
	return max(1, v.history.Latest().Spec.Priority)
}

func (v *view) listed() report.Listed {
	l := report.Listed{Progress: v.progress, Priority: v.priority(), NextRun: v.nextRun}
	if rate := v.pace.gamesPerSecond(reading{time.Now(), l.Games}); rate > 0 {
		l.GamesPerSecond, l.SecondsLeft = math.Round(1000*rate)/1000, int64(math.Ceil(float64(max(0, l.PlannedGames-l.Games))/rate))
	}
	return l
}

func newestFirst(a, b *view) int {
	return cmp.Or(cmp.Compare(b.started, a.started), cmp.Compare(a.progress.Name, b.progress.Name))
}

func (d *driver) show(run *tournament.Run) {
	v := &view{driver: d, progress: d.fold.Score.Progress(), started: run.From, history: d.fold.History, archive: d.fold.Reader(), dormant: d.dormant}
	if before := d.view.Load(); before != nil && before.history.Latest() == run {
		v.nextRun = before.nextRun
	} else {
		v.nextRun = run.NextRun()
	}
	if d.dispatcher == nil || d.dispatcher.outlook.Slots == 0 {
		d.pace = pace{} // waiting says nothing of speed
	} else {
		d.pace.note(reading{time.Now(), v.progress.Games})
	}
	v.pace = d.pace
	if s := d.dispatcher; s == nil {
		if v.final = d.fold.Score.Reporter(); run.State == report.Running {
			v.progress.Reason = report.Stopped
		}
	} else {
		v.assignment, v.waiting, v.out, v.progress.Reason = &s.assignment, s.waiting, s.window.Out(), s.reason
	}
	// Reading can work while writing fails, so only a commit ends that trouble.
	if before := d.view.Load(); d.dispatcher == nil || before == nil || !errors.Is(before.trouble, journal.ErrWrite) {
		d.troubles = 0
	} else if d.troubles > 0 {
		v.trouble, v.progress.State, v.progress.Reason = before.trouble, before.progress.State, before.progress.Reason
	}
	if before := d.view.Swap(v); before == nil || before.assignment != v.assignment {
		d.c.wake()
	}
}

func (d *driver) showTrouble(err error) {
	if !d.c.conn.NATS.IsConnected() {
		err = broker.ErrDisconnected
	}
	v := &view{driver: d, progress: report.Progress{Name: d.name, Run: 1, State: report.Running}}
	if before := d.view.Load(); before != nil {
		*v = *before
	}
	if v.trouble == nil || v.trouble.Error() != err.Error() {
		d.log.Warn("work is held up, trying again", "cause", err)
	}
	v.trouble, v.progress.Reason, v.dormant = err, "waiting: "+err.Error(), d.dormant
	if d.troubles++; d.troubles >= maxTroubles && d.c.options.Alone {
		v.progress.State, v.progress.Reason = report.Failed, err.Error()
	}
	d.view.Store(v)
}

// report rates a run; 0 means the latest. The slow part runs on the caller's
// goroutine.
func (d *driver) report(ctx context.Context, number int, pairings bool, anchor string) (*report.Report, error) {
	rate := func(reporter *scoring.Reporter) (*report.Report, error) { return d.rate(reporter, pairings, anchor) }
	if v := d.view.Load(); v != nil && v.final != nil && v.trouble == nil && (number == 0 || number == v.progress.Run) {
		r, err := rate(v.final)
		if err == nil {
			r.Reason = v.progress.Reason
		}
		return r, err
	}
	var history tournament.History
	var archive journal.Reader
	var latest *scoring.Reporter
	err := d.do(ctx, func() error {
		if history, archive = d.fold.History, d.fold.Reader(); len(history) > 0 {
			latest = d.fold.Score.Reporter()
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	run, err := pickRun(d.name, history, number)
	if err != nil {
		return nil, err
	}
	if run != history.Latest() {
		score, err := archive.Score(ctx, run)
		if err != nil {
			return nil, err
		}
		return rate(score.Reporter())
	}
	r, err := rate(latest)
	if v := d.view.Load(); err == nil && r.State == report.Running && (v.progress.State == report.Running || v.trouble != nil) {
		r.State, r.Reason = v.progress.State, v.progress.Reason
	}
	return r, err
}

func (d *driver) rate(reporter *scoring.Reporter, pairings bool, anchor string) (*report.Report, error) {
	return reporter.Report(scoring.ReportOptions{AllPairings: pairings, Anchor: anchor})
}

func pickRun(name string, history tournament.History, number int) (*tournament.Run, error) {
	if len(history) == 0 || number > len(history) {
		return nil, input.Errorf("tournament %q has no run %d; it has %s", name, max(1, number), report.Counted(int64(len(history)), "run"))
	}
	return history[cmp.Or(number, len(history))-1], nil
}
