package scoring

import (
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// distinctGames estimates the different games among those that Played counts.
func (s *Score) distinctGames() (games int64) {
	for i, p := range s.plan.Pairings {
		if s.run.Plays(p) {
			games += s.distinct.Count(i)
		}
	}
	return min(games, 2*s.Played())
}

// shares returns, for each pairing, the fraction of its pairs that is independent evidence.
func (s *Score) shares() []float64 {
	shares, overall := make([]float64, len(s.tallies)), float64(s.distinctGames())/float64(max(1, 2*s.Played()))
	for i := range shares {
		shares[i] = s.share(i, overall, s.clusters[i])
	}
	return shares
}

// share returns the fraction of one pairing's pairs that is independent evidence. Where too few of its
// games were sampled to tell, it uses overall, the whole run's fraction of different games.
func (s *Score) share(pairing int, overall float64, clusters *rating.Clusters) float64 {
	every, games := s.distinct.SampleEvery(), 2*s.tallies[pairing].pairs()
	share := min(1, float64(s.distinct.Count(pairing))/float64(max(1, games)))
	if every > 1 && games < 400*every {
		share = overall
	}
	if clusters != nil {
		share = min(share, clusters.IndependentShare())
	}
	return share
}

// adviceOnRepeats says how to get more different games. Openings do not help an engine that can play none.
func (s *Score) adviceOnRepeats() string {
	// The repeats in pairings with openings, and in those without.
	var with, without int64
	for i, p := range s.plan.Pairings {
		games := 2 * s.tallies[i].pairs()
		if games == 0 || !s.run.Plays(p) {
			continue
		}
		if repeats := games - s.distinct.Count(i); s.plan.FirstPositionOnly(p.Engines[0]) || s.plan.FirstPositionOnly(p.Engines[1]) {
			without += max(0, repeats)
		} else {
			with += max(0, repeats)
		}
	}
	if without > with {
		return "an engine that plays no openings needs an opponent with some chance in its play, such as mcts"
	}
	return "use more openings"
}

// warnOfFirstPosition tells a report's reader of the engines whose games had no openings.
func (s *Reporter) warnOfFirstPosition(r *report.Report) {
	var names []string
	for i, e := range s.run.Spec.Engines {
		if s.plan.FirstPositionOnly(i) && s.run.Active(i) {
			names = append(names, e.Name)
		}
	}
	if names != nil {
		r.Warnings = append(r.Warnings, spec.ListNames(names)+
			" can only start from the first position: those games have no openings, and vary only by symmetry and by the engines' own chance")
	}
}
