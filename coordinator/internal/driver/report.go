package driver

import (
	"context"
	"iter"

	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Progress says how far run NAME or NAME@N has come.
func (s *Set) Progress(runName string) (report.Progress, error) {
	name, number := spec.SplitRun(runName)
	d, err := s.Find(name)
	if err != nil {
		return report.Progress{}, err
	}
	if v := d.View(); v != nil && (number == 0 || number == v.Progress.Run || v.Err != nil) {
		return d.withID(v.Progress), nil //nolint:nilerr // the progress has the failure as its reason
	}
	r, err := d.Report(s.ctx, number, scoring.ReportOptions{})
	if err != nil {
		return report.Progress{}, err
	}
	return d.withID(r.Progress), nil
}

func (d *Driver) withID(p report.Progress) report.Progress {
	p.ID = d.id
	return p
}

// Report rates the run that a request names.
func (s *Set) Report(request wire.ReportRequest) (*report.Packed, error) {
	name, number := spec.SplitRun(request.Run)
	d, err := s.Find(name)
	if err != nil {
		return nil, err
	}
	var zipped []byte
	var zipErr error
	options := scoring.ReportOptions{AllPairings: request.Pairings, Anchor: request.Anchor}
	if request.Zip {
		options.TakePairings = func(pairings iter.Seq[report.Pairing]) { zipped, zipErr = report.ZipPairings(pairings) }
	}
	r, err := d.Report(s.ctx, number, options)
	if err != nil {
		return nil, err
	}
	return &report.Packed{Report: *r, ZippedPairings: zipped}, zipErr
}

// Report rates the run with a number, or the latest run for 0. The slow part runs on the caller's goroutine.
func (d *Driver) Report(ctx context.Context, number int, options scoring.ReportOptions) (*report.Report, error) {
	// Reading a run that has ended publishes a copy of its score, which spares making a second below.
	if d.View() == nil {
		if err := d.refresh(ctx); err != nil {
			return nil, err
		}
	}
	if v := d.View(); v != nil && v.Final != nil && v.Err == nil && (number == 0 || number == v.Progress.Run) {
		r, err := v.Final.Report(options)
		if err == nil {
			r.Reason = v.Progress.Reason
		}
		return r, err
	}
	var history tournament.History
	var log journal.Reader
	var latest *scoring.Reporter
	err := d.do(ctx, func() error {
		history, log = d.state.History, d.state.Reader()
		if len(history) > 0 {
			latest = d.state.Score.Reporter()
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	run, err := history.Find(d.name, number)
	if err != nil {
		return nil, err
	}
	if run != history.Latest() {
		score, err := log.Score(ctx, run)
		if err != nil {
			return nil, err
		}
		return score.Reporter().Report(options)
	}
	r, err := latest.Report(options)
	// The view knows why a running run is waiting or has given up, which the log does not.
	if v := d.View(); err == nil && r.State == report.Running && (v.Progress.State == report.Running || v.Err != nil) {
		r.State, r.Reason = v.Progress.State, v.Progress.Reason
	}
	return r, err
}
