package coordinator

import (
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/version"
)

// A larger field is too slow to rate for a list.
const maxLedInList = 64

// query answers a dashboard, which may be in another process.
func (c *Coordinator) query(q api.Query) (a api.Answer, err error) {
	if c.deposed() {
		return a, broker.ErrNotLeader
	}
	var body any
	switch q.Topic {
	case api.OfOverview:
		body = c.overview()
	case api.OfTournaments:
		body = c.tournaments(q)
	case api.OfWorkers:
		body = c.workers(q.Window)
	case api.OfWall:
		body = c.lookAtWall()
	default:
		body, err = c.queryRun(q)
	}
	return answer(body, err)
}

func answer(body any, err error) (a api.Answer, _ error) {
	if errors.As(err, &a.Missing) || errors.As(err, &a.Refused) {
		return a, nil
	} else if err == nil {
		a.Body, err = json.Marshal(body)
	}
	return a, err
}

func (v *view) phase() string {
	switch {
	case v.progress.State.Over():
		return api.Finished
	case v.progress.State == report.Paused || v.progress.Reason != "":
		return api.Queued
	}
	return api.Running
}

func (v *view) line() api.Tournament {
	line := api.Tournament{Listed: v.listed(), Phase: v.phase()}
	if v.history != nil {
		t := &v.history.Latest().Spec
		line.Format, line.Engines = t.Format, len(t.Engines)
		hideProgress(spec.HideEnv(t.Engines...), &line.Progress)
		// A test has its verdict instead.
		if v.final != nil && line.Games > 0 && t.SPRT == nil && t.Tune == nil && line.Engines <= maxLedInList {
			if top := v.final.Brief().Standings; len(top) > 1 && top[1].Rank > 1 {
				line.Leader = top[0].Name
			}
		}
	}
	return line
}

func (c *Coordinator) tournaments(q api.Query) api.Page[api.Tournament] {
	c.loadAll(c.ctx)
	views := slices.DeleteFunc(c.allViews(), func(v *view) bool { return q.Phase != "" && v.phase() != q.Phase })
	return api.Convert(api.Cut(views, q.Window), (*view).line)
}

func (c *Coordinator) overview() api.Overview {
	c.loadAll(c.ctx)
	o, phases := api.Overview{Version: version.String()}, map[string]int{}
	for _, v := range c.allViews() {
		phases[v.phase()]++
		o.Games, o.GamesPerSecond = o.Games+v.progress.Games, o.GamesPerSecond+v.listed().GamesPerSecond
	}
	o.Running, o.Queued, o.Finished, o.GamesPerSecond = phases[api.Running], phases[api.Queued], phases[api.Finished], math.Round(1000*o.GamesPerSecond)/1000
	for _, m := range c.members() {
		o.Workers, o.Slots, o.Busy = o.Workers+1, o.Slots+m.Slots, o.Busy+m.Busy
	}
	return o
}

// hideAll and the functions after it make copies, as what they are given is shared.
func hideAll(hide func(string) string, texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = hide(text)
	}
	return texts
}

func hideProgress(hide func(string) string, p *report.Progress) {
	p.Reason, p.Warnings = hide(p.Reason), hideAll(hide, p.Warnings)
}

func hideReport(hide func(string) string, r *report.Report) {
	hideProgress(hide, &r.Progress)
	r.Warnings, r.Withdrawn = hideAll(hide, r.Warnings), slices.Clone(r.Withdrawn)
	for i, w := range r.Withdrawn {
		r.Withdrawn[i].Reason = hide(w.Reason)
	}
}
