package coordinator

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/index"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// A larger field's pairings come only in pages.
const maxPairedInReport = 100

// inquiry is a query about one run.
type inquiry struct {
	api.Query
	ctx  context.Context
	view *view
	run  *tournament.Run
	hide func(string) string
}

func (c *Coordinator) queryRun(q api.Query) (any, error) {
	name, number := spec.SplitRun(q.Run)
	d := c.driverOf(name, false)
	if d != nil && (d.view.Load() == nil || d.view.Load().history == nil) {
		if err := d.do(c.ctx, nil); err != nil {
			return nil, err
		}
	}
	if d == nil || d.view.Load() == nil {
		return nil, api.NotFound("no tournament is named %.70q", name)
	}
	i := inquiry{Query: q, ctx: c.ctx, view: d.view.Load()}
	var err error
	if i.run, err = pickRun(name, i.view.history, number); err != nil {
		return nil, api.Missing(err.Error())
	}
	i.hide = spec.HideEnv(i.run.Spec.Engines...)
	switch q.Topic {
	case api.OfConfig:
		text, err := config.Describe(&i.run.Spec)
		return string(text), err
	case api.OfSummary:
		return i.summary()
	case api.OfReport:
		return i.report(!q.Brief && len(i.run.Spec.Engines) <= maxPairedInReport)
	case api.OfPairings:
		r, err := i.report(true)
		return api.Cut(r.Pairings, q.Window), err
	case api.OfRounds:
		r, err := i.report(true)
		return api.Cut(r.Rounds, q.Window), err
	}
	var body any
	err = d.browse(c.ctx, i.run.Number, func(g *index.Index, log journal.Reader) (err error) {
		body, err = i.consult(g, log)
		return err
	})
	return body, err
}

func (i *inquiry) latest() bool { return i.run == i.view.history.Latest() }

// report takes the latest run's from its driver, which needs no index for it.
func (i *inquiry) report(whole bool) (report.Report, error) {
	var r *report.Report
	var err error
	if d := i.view.driver; i.latest() {
		r, err = d.report(i.ctx, i.run.Number, whole, i.Anchor)
	} else {
		err = d.browse(i.ctx, i.run.Number, func(g *index.Index, _ journal.Reader) error {
			r, err = d.rate(g.Reporter(), whole, i.Anchor)
			return err
		})
	}
	if err != nil {
		return report.Report{}, err
	}
	if hideReport(i.hide, r); !whole {
		r.Pairings, r.Rounds = nil, nil
	}
	return *r, nil
}

func (i *inquiry) summary() (api.Summary, error) {
	t := &i.run.Spec
	s := api.Summary{Tournament: i.view.line(), Rules: string(t.Rules), Runs: len(i.view.history)}
	for _, e := range t.Engines {
		s.Names = append(s.Names, e.Name)
	}
	if !i.latest() {
		r, err := i.report(false)
		if err != nil {
			return s, err
		}
		s.Tournament = api.Tournament{Listed: report.Listed{Progress: r.Progress, Priority: max(1, t.Priority)}, Phase: api.Finished, Format: t.Format, Engines: len(t.Engines)}
	}
	if s.SPRT != nil {
		s.Verdict = s.SPRT.Sentence(s.Names[0], s.Names[1])
	}
	return s, nil
}

// consult answers from the index.
func (i *inquiry) consult(g *index.Index, log journal.Reader) (any, error) {
	engine := cmp.Or(i.Engine, i.run.Spec.Engines[0].Name)
	switch i.Topic {
	case api.OfHistory:
		return g.History(i.Anchor), nil
	case api.OfCrosstable:
		return g.Crosstable(i.Window), nil
	case api.OfEngine:
		return i.engine(g, engine)
	case api.OfOpponents:
		list, err := g.Opponents(engine)
		return api.Cut(list, i.Window), err
	case api.OfOpenings:
		list, err := g.Openings(engine, i.Opening)
		return api.Cut(list, i.Window), err
	case api.OfGames:
		page, err := g.Games(i.Filter, i.Window)
		return api.Convert(page, func(p index.Location) api.GameLine { return p.GameLine }), err
	case api.OfSample:
		return i.fetch(g, log, g.Sample(i.Limit, api.ReportEngines)...)
	case api.OfForfeits:
		return i.forfeits(g, log, engine)
	case api.OfGame:
		place, err := g.Game(i.Game)
		if err != nil {
			return nil, err
		}
		games, err := i.fetch(g, log, place)
		return games[0], err
	}
	return nil, input.Errorf("this coordinator cannot tell of %.40q; run the same release as the dashboard", i.Topic)
}

func (i *inquiry) engine(g *index.Index, name string) (api.Engine, error) {
	at, err := g.EngineNamed(name)
	if err != nil {
		return api.Engine{}, err
	}
	r, err := i.view.driver.rate(g.Reporter(), false, i.Anchor)
	if err != nil {
		return api.Engine{}, err
	}
	e := g.Engine(at)
	if rank := slices.IndexFunc(r.Standings, func(s report.Standing) bool { return s.Name == name }); rank >= 0 {
		e.Standing = &r.Standings[rank]
	}
	settings, err := config.DescribeEngine(&i.run.Spec, at)
	e.Settings, e.Withdrawn = string(settings), i.hide(e.Withdrawn)
	return e, err
}

func (i *inquiry) forfeits(g *index.Index, log journal.Reader, engine string) (api.Page[api.Game], error) {
	page, err := g.Games(api.Filter{Engine: engine, Result: api.Loss, Termination: api.Forfeit}, i.Window)
	if err != nil {
		return api.Page[api.Game]{}, err
	}
	games, err := i.fetch(g, log, page.Items...)
	return api.Page[api.Game]{Total: page.Total, Offset: page.Offset, Limit: page.Limit, Items: games}, err
}

// fetch reads whole games, with one request for neighbours in the same entry of the log.
func (i *inquiry) fetch(g *index.Index, log journal.Reader, places ...index.Location) ([]api.Game, error) {
	type stored struct {
		position uint64
		key      spec.Key
		rep      int64
	}
	games, wanted := make([]api.Game, len(places)), map[stored][]int{}
	for n, place := range places {
		pair := stored{place.Position, place.Key, place.Rep}
		wanted[pair] = append(wanted[pair], n)
	}
	for n, place := range places {
		if games[n].ID != "" {
			continue
		}
		err := log.At(i.ctx, place.Position, func(from scoring.Origin, p *referee.Pair) {
			for _, k := range wanted[stored{from.Position, p.Key, p.Rep}] {
				games[k] = i.game(places[k], p)
				games[k].Start, games[k].Worker = g.Start(p).String(), from.Worker
			}
		})
		if err == nil && games[n].ID == "" {
			err = fmt.Errorf("entry %d of the log no longer has game %s", place.Position, place.ID)
		}
		if err != nil {
			return games, err
		}
	}
	return games, nil
}

func (i *inquiry) game(place index.Location, p *referee.Pair) api.Game {
	g := &p.Games[place.Game]
	out := api.Game{
		GameLine: place.GameLine, Twin: p.Key.GameID(p.Rep, 1-place.Game), Moves: record.FormatTranscript(g.Moves()), OpeningPlies: p.OpeningPlies,
		MoveMS: []float64{}, Evals: []*float64{}, Depths: []int{},
		Cause: i.hide(g.Cause), Dialogue: lines(i.hide(g.Evidence.Dialogue)), Stderr: lines(i.hide(g.Evidence.Stderr)),
	}
	for _, note := range g.Notes[p.OpeningPlies:g.Plies] {
		var eval *float64
		if note.Evaluated {
			eval = new(float64(note.Eval) / 100)
		}
		out.MoveMS, out.Evals, out.Depths = append(out.MoveMS, float64(note.Micros)/1000), append(out.Evals, eval), append(out.Depths, int(note.Depth))
	}
	return out
}
