package query

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/version"
)

// maxEnginesForLeader is the largest field whose leader is shown in a list. A larger field is too slow to rate.
const maxEnginesForLeader = 64

func phaseOf(v *view.Tournament) string {
	switch {
	case v.Progress.State.Over():
		return api.Finished
	case v.Progress.State == report.Paused || v.Progress.Reason != "":
		return api.Queued
	}
	return api.Running
}

func lineOf(v *view.Tournament) api.Tournament {
	line := api.Tournament{Listed: v.Listed(time.Now()), Phase: phaseOf(v)}
	if v.Summary != nil {
		line.Reason, line.NextRefusal, line.Warnings = "", "", nil // only the config tells which secrets to hide
	} else if v.History != nil {
		t := &v.History.Latest().Spec
		line.Format, line.Engines = t.Format, len(t.Engines)
		hideProgress(spec.HideEnv(t.Engines...), &line.Progress)
		// A sequential test or a screen shows its verdict instead of a leader.
		if v.Final != nil && line.Games > 0 && !t.Sequential() && t.Tune == nil && line.Engines <= maxEnginesForLeader {
			if top := v.Final.Brief().Standings; len(top) > 1 && top[1].Rank > 1 {
				line.Leader = top[0].Name
			}
		}
	}
	return line
}

// tournaments orders and filters by the summaries, and reads only the tournaments of the page.
func (s *Service) tournaments(ctx context.Context, q api.Query) api.Page[api.Tournament] {
	s.from.Tournaments.LoadUnfinished(ctx)
	page := func() api.Page[*view.Tournament] {
		views := slices.DeleteFunc(s.listedViews(), func(v *view.Tournament) bool { return q.Phase != "" && phaseOf(v) != q.Phase })
		return api.PageOf(views, q.Window)
	}
	for _, v := range page().Items {
		if v.Summary != nil {
			_, _ = s.from.Tournaments.View(ctx, v.Progress.Name) // a failure shows in the tournament's next view
		}
	}
	return api.MapPage(page(), lineOf)
}

func (s *Service) overview(ctx context.Context) api.Overview {
	s.from.Tournaments.LoadUnfinished(ctx)
	o, phases := api.Overview{Version: version.String()}, map[string]int{}
	for _, v := range s.listedViews() {
		phases[phaseOf(v)]++
		o.Games, o.GamesPerSecond = o.Games+v.Progress.Games, o.GamesPerSecond+v.Listed(time.Now()).GamesPerSecond
	}
	o.Running, o.Queued, o.Finished, o.GamesPerSecond = phases[api.Running], phases[api.Queued], phases[api.Finished], math.Round(1000*o.GamesPerSecond)/1000
	connected, _ := s.from.Workers()
	for _, w := range connected {
		o.Workers, o.Slots, o.Busy = o.Workers+1, o.Slots+w.Slots, o.Busy+w.Busy
	}
	return o
}
