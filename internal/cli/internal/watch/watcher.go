package watch

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/internal/cli/internal/output"
	"github.com/outflank-reversi/outflank/internal/cli/internal/play"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	scanEvery = time.Second
	// standingsEvery is how often the file of --standings is written while games are played.
	standingsEvery = 5 * time.Second
)

// Watcher adds a Feed's engines to their tournament, and shows their ratings. Each addition is a new run, which
// keeps the engines and games of the last.
type Watcher struct {
	Session *play.Session
	Feed    *Feed
	Output  *output.Flags
	Stderr  io.Writer

	display *play.Display
	// progress is zero until the coordinator has the tournament.
	progress report.Progress
	// settings is the config without engines. unsent has the engines that are stored but not yet added, or is nil.
	settings spec.Tournament
	unsent   *spec.Tournament
	// unrated names the engines whose ratings have not been shown.
	unrated []string
	// reported is the progress at which the standings were last written, at the time reportedAt.
	reported   report.Progress
	reportedAt time.Time
}

// Progress is that of the tournament's latest run, or zero if it has none yet.
func (w *Watcher) Progress() report.Progress { return w.progress }

// Run starts with the config that NewFeed has returned, and goes on until the session's context ends or the
// tournament is cancelled or deleted.
func (w *Watcher) Run(c *config.Config) error {
	w.display = play.NewDisplay(w.Stderr, w.progress)
	defer func() { w.display.Clear() }()
	if err := w.Session.Upload(c); err != nil {
		return err
	}
	w.settings, w.unsent = c.Spec, &c.Spec
	w.settings.Engines, w.settings.Steps = nil, nil
	w.say("%s: watching %s until Ctrl-C", c.Spec.Name, spec.ListNames(c.Globs))
	for {
		if err := w.step(); err != nil && !errors.Is(err, broker.ErrNoCoordinator) {
			return err
		}
		if err := retry.Sleep(w.Session.Context(), min(scanEvery, w.Feed.scanner.settle)); err != nil {
			return err
		}
	}
}

func (w *Watcher) say(format string, args ...any) {
	w.display.Clear()
	fmt.Fprintln(w.Stderr, report.Printable(fmt.Sprintf(format, args...)))
}

// step may be tried again after broker.ErrNoCoordinator.
func (w *Watcher) step() (err error) {
	if err := w.store(); err != nil {
		return err
	}
	if w.progress.Name != "" {
		if w.progress, err = w.Session.Poll(w.progress.Name, w.progress); err != nil {
			return err
		} else if w.progress.State == report.Cancelled {
			return fmt.Errorf("%s was %s; its games are kept, and the same command goes on from them", w.progress.Title(), w.progress.Reason)
		} else if err := w.show(); err != nil {
			return err
		}
	}
	if w.unsent == nil || w.progress.State == report.Paused { // a new run would undo the pause
		return nil
	}
	return w.send()
}

// store uploads the files of new matches at once, since a trainer may soon delete them.
func (w *Watcher) store() error {
	configs, err := w.Feed.next(time.Now())
	if err != nil {
		return err
	}
	if len(w.Feed.warnings) > 0 {
		w.display.Clear()
		w.Feed.warnings.Warn(w.Stderr)
		w.Feed.warnings = nil
	}
	for _, c := range configs {
		if len(c.Spec.Engines) == 0 {
			continue
		}
		if err := w.Session.Upload(c); w.Session.Context().Err() != nil {
			return err
		} else if err != nil {
			w.say("warning: %s could not be stored, and will be tried again: %v", c.Spec.Engines[0].Name, err)
			w.Feed.retry(c)
			continue
		}
		if w.unsent, err = cmp.Or(w.unsent, &w.settings).Add(&c.Spec); err != nil {
			return err
		}
	}
	return nil
}

// send adds the unsent engines to the tournament, or starts it with them once there are two.
func (w *Watcher) send() error {
	t, subject := w.unsent, wire.AddSubject
	if w.progress.Name == "" {
		if _, err := w.Session.Progress(t.Name); input.IsError(err) {
			subject = wire.SubmitSubject
		} else if err != nil {
			return err
		}
	}
	if subject == wire.SubmitSubject && len(t.Engines) < 2 {
		waiting := "waiting for a second engine"
		if len(t.Engines) == 0 {
			waiting = "waiting for two engines"
		}
		w.display.ShowText(waiting)
		return nil
	}
	sortMatches(t)
	p, err := w.Session.Send(subject, t)
	if err != nil {
		return err
	}
	w.display.Clear()
	w.Session.PrintPlan(p, t)
	for _, e := range t.Engines {
		if e.IsMatch() {
			w.unrated = append(w.unrated, e.Name)
		}
	}
	w.progress, w.unsent = p, nil
	w.display.NextRun(p)
	return nil
}

// sortMatches puts the globs' matches in the order of their steps, in which they are rated. Other engines go first.
func sortMatches(t *spec.Tournament) {
	place := func(e spec.Engine) int64 {
		if !e.IsMatch() {
			return -1
		}
		return t.Steps[e.Name]
	}
	slices.SortStableFunc(t.Engines, func(a, b spec.Engine) int { return cmp.Compare(place(a), place(b)) })
}

// show shows the progress and writes the standings, and at the end of a run prints the new engines' ratings.
func (w *Watcher) show() error {
	p := w.progress
	if !p.State.Over() {
		w.display.Show(p, time.Now())
	}
	changed := p.Run != w.reported.Run || p.Games != w.reported.Games || p.State != w.reported.State
	if !changed || !p.State.Over() && (w.Output.Standings == "" || time.Since(w.reportedAt) < standingsEvery) {
		return nil
	}
	r, err := w.Session.Report(p, w.Output.Anchor)
	if input.IsError(err) && w.Output.Anchor != "" {
		w.Feed.warn(config.Problems{{File: "--anchor", Message: fmt.Sprintf("until the tournament has an engine %q, the mean is rated 0", w.Output.Anchor)}})
		r, err = w.Session.Report(p, "")
	}
	if err != nil {
		return err
	}
	if err := w.Output.WriteStandings(r.Standings); err != nil {
		w.say("warning: %v", err) // a spreadsheet may have the file open for a while
	}
	w.reported, w.reportedAt = p, time.Now()
	if p.State == report.Failed {
		w.say("warning: %s failed, and is tried again with the next match: %s", p.Title(), p.Reason)
	} else if p.State.Over() {
		w.printRatings(r)
	}
	return nil
}

func (w *Watcher) printRatings(r *report.Report) {
	for _, name := range w.unrated {
		if at := slices.IndexFunc(r.Standings, func(s report.Standing) bool { return s.Name == name }); at >= 0 {
			s := r.Standings[at]
			w.say("%s: %s, rank %d of %d after %s", name, report.EloText(s.Estimate), s.Rank, len(r.Standings), report.Plural(s.Games, "game"))
		} else if at := slices.IndexFunc(r.Withdrawn, func(e report.Withdrawal) bool { return e.Name == name }); at >= 0 {
			w.say("%s: withdrawn, since %s", name, r.Withdrawn[at].Reason)
		}
	}
	w.unrated = nil
}
