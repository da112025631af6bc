package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/index"
	"github.com/outflank-reversi/outflank/coordinator/internal/export"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/scoring"
	"github.com/outflank-reversi/outflank/coordinator/internal/view"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// maxEnginesForPairings is the largest field whose report lists its pairings. A larger field's come only in pages.
const maxEnginesForPairings = 100

// runQuery is a query about one run, with what is needed to answer it.
type runQuery struct {
	api.Query
	ctx     context.Context
	service *Service
	view    *view.Tournament
	run     *tournament.Run
	// hide masks the values of the engines' environment variables in a text.
	hide func(string) string
}

func (s *Service) answerAboutRun(ctx context.Context, by wire.Caller, asked api.Query) (any, error) {
	name, number := spec.SplitRun(asked.Run)
	v, err := s.from.Tournaments.View(ctx, name)
	if err != nil {
		return nil, err
	} else if err := checkMayRead(by, asked, name, v); err != nil {
		return nil, err
	}
	q := runQuery{Query: asked, ctx: ctx, service: s, view: v}
	if q.run, err = v.History.Find(name, number); err != nil {
		return nil, api.Missing(err.Error())
	} else if q.run, err = v.Log.Whole(ctx, q.run); err != nil {
		return nil, err
	}
	q.hide = spec.HideEnv(q.run.Spec.Engines...)
	if q.Entrant != "" {
		return q.withIndex(q.answerEntrant)
	}
	switch q.Topic {
	case api.OfConfig:
		return describeChain(&q.run.Spec)
	case api.OfSummary:
		return q.summary()
	case api.OfReport:
		if q.Brief || len(q.run.Spec.Engines) > maxEnginesForPairings {
			return q.briefReport()
		}
		return q.fullReport()
	case api.OfPairings:
		r, err := q.fullReport()
		return api.PageOf(r.Pairings, q.Window), err
	case api.OfRounds:
		r, err := q.fullReport()
		return api.PageOf(r.Rounds, q.Window), err
	}
	return q.withIndex(q.answerFromIndex)
}

func (q *runQuery) withIndex(answer func(*index.Index, journal.Reader) (any, error)) (body any, err error) {
	err = q.service.withIndex(q.ctx, q.view, q.run.Number, func(ix *index.Index, log journal.Reader) (err error) {
		body, err = answer(ix, log)
		return err
	})
	return body, err
}

func (q *runQuery) isLatest() bool { return q.run == q.view.History.Latest() }

func (q *runQuery) fullReport() (report.Report, error) {
	return q.report(scoring.ReportOptions{AllPairings: true, Anchor: q.Anchor})
}

// briefReport returns the run's report without its pairings and rounds.
func (q *runQuery) briefReport() (report.Report, error) {
	r, err := q.report(scoring.ReportOptions{Anchor: q.Anchor})
	r.Pairings, r.Rounds = nil, nil
	return r, err
}

// report asks the driver about the latest run, which spares building an index. An earlier run is rated
// from its index, which spares reading the log at every query.
func (q *runQuery) report(options scoring.ReportOptions) (report.Report, error) {
	var r *report.Report
	var err error
	if q.isLatest() {
		r, err = q.view.Driver.Report(q.ctx, q.run.Number, options)
	} else {
		err = q.service.withIndex(q.ctx, q.view, q.run.Number, func(ix *index.Index, _ journal.Reader) (err error) {
			r, err = ix.Reporter().Report(options)
			return err
		})
	}
	if err != nil {
		return report.Report{}, err
	}
	hideReport(q.hide, r)
	return *r, nil
}

func (q *runQuery) summary() (api.Summary, error) {
	t := &q.run.Spec
	s := api.Summary{Tournament: lineOf(q.view), Rules: string(t.Rules), Runs: len(q.view.History)}
	s.ConfigWarnings = hideAll(q.hide, t.Warnings)
	for i, e := range t.Engines {
		s.Names = append(s.Names, e.Name)
		if !q.run.Active(i) {
			s.Withdrawn = append(s.Withdrawn, e.Name)
		}
		if q.run.Outputs[i] != "" {
			s.WithOutput = append(s.WithOutput, e.Name)
		}
	}
	if !q.isLatest() {
		r, err := q.briefReport()
		if err != nil {
			return s, err
		}
		s.Tournament = api.Tournament{Listed: report.Listed{Progress: r.Progress, Priority: max(1, t.Priority)}, Phase: api.Finished, Format: t.Format, Engines: len(t.Engines)}
	}
	if s.SPRT != nil {
		s.Verdict, s.Caveats = s.SPRT.Sentence(s.Names[0], s.Names[1]), s.SPRT.Caveats()
	} else if s.Screen != nil {
		s.Verdict = s.Screen.Sentence(s.Names[0], s.Names[1])
	}
	return s, nil
}

func (q *runQuery) answerFromIndex(ix *index.Index, log journal.Reader) (any, error) {
	engine := cmp.Or(q.Engine, q.run.Spec.Engines[0].Name)
	switch q.Topic {
	case api.OfHistory:
		return ix.History(q.Anchor), nil
	case api.OfCrosstable:
		return ix.Crosstable(q.Window), nil
	case api.OfEngine:
		return q.engine(ix, engine)
	case api.OfOpponents:
		list, err := ix.Opponents(engine)
		return api.PageOf(list, q.Window), err
	case api.OfOpenings:
		list, err := ix.Openings(engine, q.Opening)
		return api.PageOf(list, q.Window), err
	case api.OfGames:
		page, err := ix.Games(q.Filter, q.Window)
		return api.MapPage(page, func(p index.Location) api.GameLine { return p.GameLine }), err
	case api.OfSample:
		return q.readGames(ix, log, ix.Sample(q.Limit, api.ReportEngines)...)
	case api.OfForfeits:
		return q.forfeits(ix, log, engine)
	case api.OfGame:
		location, err := ix.Game(q.Game)
		if err != nil {
			return nil, err
		}
		games, err := q.readGames(ix, log, location)
		return games[0], err
	}
	return nil, input.Errorf("this coordinator cannot tell of %.40q; run the same release as the dashboard", q.Topic)
}

func (q *runQuery) engine(ix *index.Index, name string) (api.Engine, error) {
	at, err := ix.EngineNamed(name)
	if err != nil {
		return api.Engine{}, err
	}
	r, err := ix.Reporter().Report(scoring.ReportOptions{Anchor: q.Anchor})
	if err != nil {
		return api.Engine{}, err
	}
	e := ix.Engine(at)
	if rank := slices.IndexFunc(r.Standings, func(s report.Standing) bool { return s.Name == name }); rank >= 0 {
		e.Standing = &r.Standings[rank]
	}
	settings, err := config.DescribeEngine(&q.run.Spec, at)
	e.Settings, e.Withdrawn, e.Output = string(settings), q.hide(e.Withdrawn), export.Lines(q.hide(q.run.Outputs[at]))
	return e, err
}

// describeChain writes a config, and those of its key then as comments. Written under that key, they would take over
// the keys that they lack, and the admin page would refuse them.
func describeChain(t *spec.Tournament) (string, error) {
	first, err := config.Describe(t)
	text := string(first)
	for _, next := range t.Later() {
		later, laterErr := config.Describe(next)
		text += "\n# then, if that passes:\n#   " + strings.ReplaceAll(strings.TrimSpace(string(later)), "\n", "\n#   ") + "\n"
		err = cmp.Or(err, laterErr)
	}
	return text, err
}
