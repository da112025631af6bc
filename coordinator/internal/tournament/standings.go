package tournament

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/outflank-reversi/outflank/internal/rating"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Progress says how far a run has come.
func (s *Score) Progress(run *Run) report.Progress {
	return report.Progress{
		Name: run.Spec.Name, Run: run.Number, State: run.State, Reason: run.Reason,
		Games: 2 * s.Played(run), PlannedGames: 2 * run.PlannedPairs(), Warnings: run.Warnings,
	}
}

// Reporter rates a score as it once stood. That can take seconds, and may be
// done on any goroutine. It lists the pairings of a large field only if asked.
type Reporter func(pairings bool) *report.Report

// Report copies the score.
func (s *Score) Report(run *Run) Reporter {
	summary := &summary{
		run: run, progress: s.Progress(run), pairings: s.plan.Pairings,
		tallies: slices.Clone(s.Tallies), conduct: slices.Clone(s.Conduct),
		sampled: slices.Clone(s.Distinct.counts), level: s.Distinct.level,
	}
	standings := sync.OnceValue(summary.report)
	return func(pairings bool) *report.Report {
		r := new(*standings())
		if pairings || len(r.Standings) <= report.MaxCrosstable {
			r.Pairings = summary.listPairings(r)
		}
		return r
	}
}

type summary struct {
	run      *Run
	progress report.Progress
	pairings []Pairing
	tallies  []Tally
	conduct  []Conduct
	sampled  []int64 // one in 2^level of each pairing's distinct games
	level    int
}

// side is one engine's totals.
type side struct{ games, wins, draws, forfeits, margin int64 }

func (t *Tally) sides() [2]side {
	games, wins, draws := 2*t.pairs(), int64(t.Wins), int64(t.Draws)
	return [2]side{
		{games, wins, draws, int64(t.Forfeits[0]), t.Margin},
		{games, games - wins - draws, draws, int64(t.Forfeits[1]), -t.Margin},
	}
}

func (s *side) add(o side) {
	*s = side{s.games + o.games, s.wins + o.wins, s.draws + o.draws, s.forfeits + o.forfeits, s.margin + o.margin}
}

func (s side) record() report.Record {
	return report.Record{
		Games: s.games, Wins: s.wins, Draws: s.draws, Losses: s.games - s.wins - s.draws,
		Points: float64(s.wins) + float64(s.draws)/2, Forfeits: s.forfeits,
		MeanMargin: float64(s.margin) / float64(max(1, s.games)),
	}
}

func (s *summary) report() *report.Report {
	engines := s.run.Spec.Engines
	r := &report.Report{
		Progress: s.progress, Format: s.run.Spec.Format, Rules: string(s.run.Spec.Rules),
		DistinctGames: s.distinct(), DistinctGamesEstimated: s.level > 0,
		Withdrawn: []report.Withdrawal{}, Warnings: append([]string{}, s.run.Warnings...),
	}
	totals := make([]side, len(engines))
	results := make([]rating.Result, 0, len(s.pairings))
	s.eachPairing(r, func(result rating.Result, sides [2]side) {
		totals[result.A].add(sides[0])
		totals[result.B].add(sides[1])
		results = append(results, result)
	})
	for i, estimate := range rating.Rate(len(engines), results) {
		name := engines[i].Name
		if !s.run.Active(i) {
			r.Withdrawn = append(r.Withdrawn, report.Withdrawal{Name: name, Reason: s.run.Withdrawn[i]})
			continue
		}
		r.Standings = append(r.Standings, report.Standing{Name: name, Record: totals[i].record(), Estimate: estimate})
		if n := totals[i].forfeits; n > 0 {
			r.Warnings = append(r.Warnings, fmt.Sprintf("engine %q forfeited %s, the first by %s", name, report.Counted(n, "game"), s.conduct[i].Forfeit))
		}
	}
	// Some repeats come by chance, as when a short game is found again.
	if repeats := r.Games - r.DistinctGames; repeats*20 > r.Games {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%.0f%% of the games repeat earlier ones and do not narrow the intervals; use more openings",
			math.Floor(100*float64(repeats)/float64(r.Games))))
	}
	rank(r.Standings)
	return r
}

// eachPairing visits those of the engines that are still in the run, with the
// one that is earlier in the config first.
func (s *summary) eachPairing(r *report.Report, visit func(rating.Result, [2]side)) {
	for i, p := range s.pairings {
		if !s.run.Plays(p) {
			continue
		}
		result, sides := rating.Result{A: p.Engines[0], B: p.Engines[1], Distinct: s.distinctShare(i, r)}, s.tallies[i].sides()
		for halves, n := range s.tallies[i].Pairs {
			result.Pairs[halves] = int64(n)
		}
		if result.A > result.B {
			result.A, result.B = result.B, result.A
			slices.Reverse(result.Pairs[:])
			slices.Reverse(sides[:])
		}
		visit(result, sides)
	}
}

func (s *summary) listPairings(r *report.Report) []report.Pairing {
	engines, list := s.run.Spec.Engines, make([]report.Pairing, 0, len(s.pairings))
	s.eachPairing(r, func(result rating.Result, sides [2]side) {
		list = append(list, report.Pairing{
			Engine: engines[result.A].Name, Opponent: engines[result.B].Name,
			Record: sides[0].record(), Pentanomial: result.Pairs, Estimate: result.Gap(),
		})
	})
	return list
}

func (s *summary) distinct() (games int64) {
	for i, p := range s.pairings {
		if s.run.Plays(p) {
			games += s.sampled[i] << s.level
		}
	}
	return min(games, s.progress.Games)
}

// distinctShare falls back on the whole run's where a pairing's sample is too small.
func (s *summary) distinctShare(pairing int, r *report.Report) float64 {
	distinct, games := s.sampled[pairing]<<s.level, 2*s.tallies[pairing].pairs()
	if s.level > 0 && games>>s.level < 400 {
		distinct, games = r.DistinctGames, r.Games
	}
	return min(1, float64(distinct)/float64(max(1, games)))
}

// rank orders by share of the points, then by margin. Engines level on both
// share a rank.
func rank(standings []report.Standing) {
	ahead := func(a, b report.Standing) int {
		return cmp.Or(
			cmp.Compare(b.Points/float64(max(1, b.Games)), a.Points/float64(max(1, a.Games))),
			cmp.Compare(b.MeanMargin, a.MeanMargin))
	}
	slices.SortStableFunc(standings, ahead)
	for i := range standings {
		if standings[i].Rank = i + 1; i > 0 && ahead(standings[i-1], standings[i]) == 0 {
			standings[i].Rank = standings[i-1].Rank
		}
	}
}
