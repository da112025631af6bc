package query

import (
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// An author's commands show another's tournament as the dashboard shows every one, with its secrets masked.

// HideProgressFrom masks the secrets in a run's progress, unless the caller manages its tournament.
func HideProgressFrom(by wire.Caller, v *view.Tournament, p *report.Progress) {
	if !by.Manages(p.Author) {
		hideProgress(secretsOf(v, p.Run), p)
	}
}

// HideReportFrom is HideProgressFrom for a report.
func HideReportFrom(by wire.Caller, v *view.Tournament, r *report.Report) {
	if !by.Manages(r.Author) {
		hideReport(secretsOf(v, r.Run), r)
	}
}

// secretsOf returns the function that masks a run's secrets. Only its config tells which those are.
func secretsOf(v *view.Tournament, run int) func(string) string {
	switch {
	case v != nil && run >= 1 && run <= len(v.History):
		return spec.HideEnv(v.History[run-1].Spec.Engines...)
	case v != nil && v.Err != nil:
		return func(text string) string { return text } // it is about the store
	}
	return func(text string) string {
		if text == "" {
			return ""
		}
		return spec.Hidden
	}
}
