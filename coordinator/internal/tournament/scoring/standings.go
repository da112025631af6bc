package scoring

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/format"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/schedule"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/suspect"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// Reporter makes reports from a copy of a Score. It is safe for concurrent use, so that rating a large
// field, which can take seconds, need not hold up the goroutine that adds games.
type Reporter struct {
	run     *tournament.Run
	base    report.Report
	plan    *schedule.Plan
	tallies []tally
	shares  []float64
	engines []EngineStats
	workers suspect.Evidence
	contest format.Contest
	rounds  []report.Round

	repeatAdvice string

	unanchored func() *report.Report
	// lastAnchored is kept because a report file asks with the same anchor for each of its engines.
	lastAnchored atomic.Pointer[anchoredReport]
}

type anchoredReport struct {
	anchor int
	report *report.Report
}

// ReportOptions chooses what a report has.
type ReportOptions struct {
	// AllPairings lists the pairings and rounds even of a field that is too large for a crosstable.
	AllPairings bool
	// TakePairings, if set, is given the pairings that the report would list, which then lists none.
	TakePairings func(iter.Seq[report.Pairing])
	// Anchor names the engine that is rated 0, or is empty.
	Anchor string
}

// Reporter copies the score as it stands.
func (s *Score) Reporter() *Reporter {
	r := &Reporter{
		run: s.run, plan: s.plan, tallies: slices.Clone(s.tallies), engines: slices.Clone(s.Engines), shares: s.shares(),
		workers: s.Workers.Evidence(), contest: s.contest(), repeatAdvice: s.adviceOnRepeats(),
		base: report.Report{
			Progress: s.Progress(), Format: s.run.Spec.Format, Rules: string(s.run.Spec.Rules),
			DistinctGames: s.distinctGames(), DistinctGamesEstimated: s.distinct.SampleEvery() > 1, Tune: s.tuneReport(),
			IdenticalPairs: s.identicalPairs(),
		},
	}
	if r.base.Screen != nil {
		r.base.Screen.Examples = s.screenExamples()
	}
	r.rounds = s.roundReports(r.contest)
	r.unanchored = sync.OnceValue(func() *report.Report { return r.rate(rating.NoAnchor) })
	return r
}

// Report returns a shallow copy of the run's report: the caller must not change what its slices hold.
// It fails only if the anchor is not an engine in the standings.
func (s *Reporter) Report(options ReportOptions) (*report.Report, error) {
	if options.Anchor == "" {
		return s.withPairings(*s.unanchored(), options), nil
	}
	anchor := slices.IndexFunc(s.run.Spec.Engines, func(e spec.Engine) bool { return e.Name == options.Anchor })
	if !s.run.Active(anchor) {
		return nil, input.Errorf("tournament %q rates no engine %.70q; the anchor must be one from its standings", s.run.Spec.Name, options.Anchor)
	}
	last := s.lastAnchored.Load()
	if last == nil || last.anchor != anchor {
		last = &anchoredReport{anchor, s.rate(anchor)}
		s.lastAnchored.Store(last)
	}
	return s.withPairings(*last.report, options), nil
}

// Brief returns the report without an anchor, pairings or rounds. The caller must not change it.
func (s *Reporter) Brief() *report.Report { return s.unanchored() }

func (s *Reporter) withPairings(r report.Report, options ReportOptions) *report.Report {
	if !options.AllPairings && len(r.Standings) > report.MaxCrosstable {
		return &r
	}
	r.Rounds = s.rounds
	if options.TakePairings != nil {
		options.TakePairings(s.eachPairing)
	} else {
		r.Pairings = slices.AppendSeq([]report.Pairing{}, s.eachPairing)
	}
	return &r
}

func (s *Reporter) rate(anchor int) *report.Report {
	t, r := &s.run.Spec, new(s.base)
	r.Withdrawn, r.Warnings = []report.Withdrawal{}, append([]string{}, s.base.Progress.Warnings...)
	field := report.Field{Totals: make([]report.Totals, len(t.Engines)), Listed: s.run.Active}
	results := make([]rating.Result, 0, len(s.plan.Pairings))
	for i, p := range s.plan.Pairings {
		if s.run.Plays(p) {
			results = append(results, s.tallies[i].result(p, s.shares[i]))
			for _, engine := range p.Engines {
				field.Totals[engine].Add(s.tallies[i].totals(p, engine))
			}
		}
	}
	for i, e := range t.Engines {
		field.Names = append(field.Names, e.Name)
		if !s.run.Active(i) {
			r.Withdrawn = append(r.Withdrawn, report.Withdrawal{Name: e.Name, Reason: s.run.Withdrawn[i]})
		}
	}
	r.Warnings = append(r.Warnings, s.forfeitWarnings(field.Totals)...)
	s.warnOfMismatch(r, field.Totals)
	if r.SPRT != nil {
		r.Warnings = append(r.Warnings, r.SPRT.Disagreement(results[0].Gap())...)
	}
	if r.Screen != nil {
		r.Warnings = append(r.Warnings, slices.DeleteFunc(slices.Clone(r.Screen.Doubts), func(doubt string) bool { return slices.Contains(r.Warnings, doubt) })...)
	}
	rate := rating.Rate
	if t.PlannedFromResults() {
		rate = rating.RatePlannedFromResults
	}
	field.Table = rate(len(t.Engines), results, anchor)
	s.rank(r, &field)
	// Some repeats come by chance, as when a short game is found again.
	if repeats := r.Games - r.DistinctGames; repeats*20 > r.Games {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%.0f%% of the games repeat earlier ones and do not narrow the intervals; %s",
			math.Floor(100*float64(repeats)/float64(r.Games)), s.repeatAdvice))
	}
	s.warnOfFirstPosition(r)
	s.warnOfSuspects(r)
	return r
}

func (s *Reporter) rank(r *report.Report, field *report.Field) {
	t, ahead := &s.run.Spec, field.ByPoints
	if s.contest != nil {
		ahead = s.contest.CompareRanks
	} else if t.Format == spec.Gauntlet || t.Format == spec.Adaptive {
		ahead = field.Table.Compare // points against different opponents cannot be compared
	}
	var order []int
	r.Standings, order = field.Standings(ahead)
	for i, engine := range order {
		r.Standings[i].Usage = s.usageOf(engine)
		r.Standings[i].Commit = t.Engines[engine].Commit
		if step, ok := t.Steps[t.Engines[engine].Name]; ok {
			r.Standings[i].Step = &step
		}
		if swiss, ok := s.contest.(*format.Swiss); ok {
			r.Standings[i].MatchPoints, r.Standings[i].Buchholz = new(float64(swiss.Halves[engine])/2), new(float64(swiss.Buchholz[engine])/2)
		}
	}
}

func (s *Reporter) warnOfSuspects(r *report.Report) {
	for _, d := range s.workers.Find(s.plan.Pairings, s.run.Spec.Engines) {
		r.SuspectWorkers = append(r.SuspectWorkers, d.Worker)
		if d.Other != "" {
			r.SuspectWorkers = append(r.SuspectWorkers, d.Other)
		}
		r.Warnings = append(r.Warnings, d.Warning(s.run.Spec.Engines))
	}
	r.SuspectWorkers = r.Rechecks.AddSuspects(r.SuspectWorkers)
}

// eachPairing leaves out the pairings that a run planned in blocks has not played.
func (s *Reporter) eachPairing(yield func(report.Pairing) bool) {
	engines := s.run.Spec.Engines
	for i, p := range s.plan.Pairings {
		if t := &s.tallies[i]; s.run.Plays(p) && (t.pairs() > 0 || !s.run.Spec.PlannedFromResults()) {
			result := t.result(p, s.shares[i])
			pairing := report.Pairing{
				Engine: engines[result.A].Name, Opponent: engines[result.B].Name,
				Record: t.totals(p, result.A).Record(), Pentanomial: result.Pairs, Estimate: result.Gap(), LOS: result.Superiority(),
			}
			if !yield(pairing) {
				return
			}
		}
	}
}
