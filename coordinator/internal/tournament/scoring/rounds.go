package scoring

import (
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/format"
	"github.com/outflank-reversi/outflank/internal/report"
)

// pathPoints is about the most points that a report has for each param's path through a tune.
const pathPoints = 100

// roundReports describes each round of a contest, including the round in play.
func (s *Score) roundReports(contest format.Contest) (rounds []report.Round) {
	engines := s.run.Spec.Engines
	for block := 0; contest != nil && block < len(s.run.Blocks); block++ {
		played, round := s.round(block), report.Round{Matches: []report.Meeting{}, Byes: []string{}}
		for i, bout := range played.Bouts {
			at := s.blocks.Start(block) + i
			m := report.Meeting{
				Engine: engines[bout.Engines[0]].Name, Opponent: engines[bout.Engines[1]].Name,
				Record: s.boutTallies[at].totals(s.plan.Pairings[s.blocks.Bouts[at].Pairing], bout.Engines[0]).Record(),
			}
			if side := contest.Winner(bout.Engines, played.Leads[i]); side >= 0 && block < s.settledBlocks() {
				m.Winner = engines[bout.Engines[side]].Name
			}
			round.Matches = append(round.Matches, m)
		}
		for _, engine := range played.Byes {
			round.Byes = append(round.Byes, engines[engine].Name)
		}
		rounds = append(rounds, round)
	}
	return rounds
}

func (s *Score) tuneReport() *report.Tune {
	tuning := s.run.Spec.Tune
	if tuning == nil {
		return nil
	}
	var centres [][]float64
	for _, block := range s.run.Blocks {
		centres = append(centres, block.Centre)
	}
	r := &report.Tune{Games: []int64{}}
	for i, value := range format.Tuned(tuning, centres) {
		p := tuning.Params[i]
		r.Params = append(r.Params, report.TunedParam{Name: p.Name, Start: p.Start, Min: p.Min, Max: p.Max, Value: value, Path: []float64{}})
	}
	for block := 0; block < len(centres); block += 1 + len(centres)/pathPoints {
		r.Games = append(r.Games, 2*s.blocks.Bouts[s.blocks.Start(block)].FirstTurn)
		for i, p := range tuning.Params {
			p.Whole = false
			r.Params[i].Path = append(r.Params[i].Path, p.Round(centres[block][i]))
		}
	}
	return r
}
