package tournament

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/format"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// Progress says how far the run has come.
func (s *Score) Progress() report.Progress {
	run := s.run
	p := report.Progress{
		Name: run.Spec.Name, Run: run.Number, State: run.State, Reason: run.Reason,
		Games: 2 * s.Played(), PlannedGames: 2 * s.planned(), SPRT: s.testReport(), Warnings: run.Warnings,
	}
	if run.State == report.Finished && s.Whole() {
		p.PlannedGames = p.Games
	} else {
		p.MayStopEarly = run.Spec.SPRT != nil || run.Spec.Adaptive != nil && run.Spec.Adaptive.Precision > 0
	}
	return p
}

// Versus gives an engine's results against another.
func (s *Score) Versus(engine, opponent int) report.Totals {
	if at := s.plan.between(engine, opponent); engine != opponent && at < len(s.Tallies) {
		return s.Tallies[at].totals(s.plan.Pairings[at], engine)
	}
	return report.Totals{} // as between two of a gauntlet's opponents
}

// Reporter rates a score as it once stood. That can take seconds, and may be
// done on any goroutine. It lists the pairings and rounds of a large field only
// if asked, and gives nil for an anchor that is not one of its engines.
type Reporter func(pairings bool, anchor string) *report.Report

// Report copies the score.
func (s *Score) Report() Reporter {
	c := &summary{
		run: s.run, pairings: s.plan.Pairings, tallies: slices.Clone(s.Tallies), conduct: slices.Clone(s.Conduct), shares: s.shares(),
		labour: Labour{maps.Clone(s.Labour.Pairs), maps.Clone(s.Labour.Shifts)}, contest: s.contest(),
		base: report.Report{
			Progress: s.Progress(), Format: s.run.Spec.Format, Rules: string(s.run.Spec.Rules),
			DistinctGames: s.distinctGames(), DistinctGamesEstimated: s.Distinct.level > 0, Tune: s.tuneReport(),
		},
	}
	c.rounds = s.roundReports(c.contest)
	unanchored := sync.OnceValue(func() *report.Report { return c.report(rating.NoAnchor) })
	// A report file asks for the same anchor for each of its engines.
	type anchored struct {
		at     int
		report *report.Report
	}
	var last atomic.Pointer[anchored]
	return func(pairings bool, anchor string) (r *report.Report) {
		if anchor == "" {
			r = new(*unanchored())
		} else if at := slices.IndexFunc(c.run.Spec.Engines, func(e spec.Engine) bool { return e.Name == anchor }); c.run.Active(at) {
			known := last.Load()
			if known == nil || known.at != at {
				known = &anchored{at, c.report(at)}
				last.Store(known)
			}
			r = new(*known.report)
		}
		if r != nil && (pairings || len(r.Standings) <= report.MaxCrosstable) {
			r.Pairings, r.Rounds = c.listPairings(), c.rounds
		}
		return r
	}
}

type summary struct {
	run      *Run
	base     report.Report
	pairings []Pairing
	tallies  []Tally
	shares   []float64
	conduct  []Conduct
	labour   Labour
	contest  format.Contest
	rounds   []report.Round
}

func (s *summary) report(anchor int) *report.Report {
	t, r := &s.run.Spec, new(s.base)
	r.Withdrawn, r.Warnings = []report.Withdrawal{}, append([]string{}, s.run.Warnings...)
	field := report.Field{Totals: make([]report.Totals, len(t.Engines)), Listed: s.run.Active}
	results := make([]rating.Result, 0, len(s.pairings))
	for i, p := range s.pairings {
		if s.run.Plays(p) {
			results = append(results, s.tallies[i].result(p, s.shares[i]))
			for _, engine := range p.Engines {
				field.Totals[engine].Add(s.tallies[i].totals(p, engine))
			}
		}
	}
	for i, e := range t.Engines {
		if field.Names = append(field.Names, e.Name); !s.run.Active(i) {
			r.Withdrawn = append(r.Withdrawn, report.Withdrawal{Name: e.Name, Reason: s.run.Withdrawn[i]})
		} else if n := field.Totals[i].Forfeits; n > 0 {
			r.Warnings = append(r.Warnings, fmt.Sprintf("engine %q forfeited %s, the first by %s", e.Name, report.Counted(n, "game"), s.conduct[i].Forfeit))
		}
	}
	if r.SPRT != nil {
		r.Warnings = append(r.Warnings, r.SPRT.Disagreement(results[0].Gap())...)
	}
	rate := rating.Rate
	if t.Steered() {
		rate = rating.RateSteered
	}
	field.Table = rate(len(t.Engines), results, anchor)
	s.rank(r, &field)
	// Some repeats come by chance, as when a short game is found again.
	if repeats := r.Games - r.DistinctGames; repeats*20 > r.Games {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%.0f%% of the games repeat earlier ones and do not narrow the intervals; use more openings",
			math.Floor(100*float64(repeats)/float64(r.Games))))
	}
	s.suspect(r)
	return r
}

func (s *summary) rank(r *report.Report, field *report.Field) {
	t, ahead := &s.run.Spec, field.ByPoints
	if s.contest != nil {
		ahead = s.contest.Ahead
	} else if t.Format == spec.Gauntlet || t.Format == spec.Adaptive {
		ahead = field.Table.Ahead // points against different opponents cannot be compared
	}
	var order []int
	r.Standings, order = field.Standings(ahead)
	for i, engine := range order {
		if step, ok := t.Steps[t.Engines[engine].Name]; ok {
			r.Standings[i].Step = &step
		}
		if swiss, ok := s.contest.(*format.Swiss); ok {
			r.Standings[i].MatchPoints, r.Standings[i].Buchholz = new(float64(swiss.Halves[engine])/2), new(float64(swiss.Buchholz[engine])/2)
		}
	}
}

func (s *summary) suspect(r *report.Report) {
	engines := s.run.Spec.Engines
	timed := slices.ContainsFunc(engines, func(e spec.Engine) bool { return e.Limit.Timed() })
	for _, m := range s.labour.suspects(s.pairings, timed) {
		r.SuspectWorkers = append(r.SuspectWorkers, m.worker)
		what := fmt.Sprintf("worker %q does not fit the others: its share of forfeits is %.0f points higher", m.worker, 50*m.excess/m.pairs)
		if m.other != "" {
			r.SuspectWorkers = append(r.SuspectWorkers, m.other)
			what = fmt.Sprintf("workers %q and %q disagree: on the first, engine %q scores %+.0f points in 100", m.worker, m.other, engines[m.engine].Name, 25*m.excess/m.pairs)
		} else if m.engine >= 0 {
			what = fmt.Sprintf("worker %q does not fit the others: there, engine %q scores %+.0f points in 100", m.worker, engines[m.engine].Name, 25*m.excess/m.pairs)
		}
		r.Warnings = append(r.Warnings, what+`; "outflank void" has a worker's games played again`)
	}
}

// listPairings leaves out those that a steered run has had no use for.
func (s *summary) listPairings() []report.Pairing {
	engines, list := s.run.Spec.Engines, []report.Pairing{}
	for i, p := range s.pairings {
		if tally := &s.tallies[i]; s.run.Plays(p) && (tally.pairs() > 0 || !s.run.Spec.Steered()) {
			result := tally.result(p, s.shares[i])
			list = append(list, report.Pairing{
				Engine: engines[result.A].Name, Opponent: engines[result.B].Name,
				Record: tally.totals(p, result.A).Record(), Pentanomial: result.Pairs, Estimate: result.Gap(), LOS: result.Superiority(),
			})
		}
	}
	return list
}
