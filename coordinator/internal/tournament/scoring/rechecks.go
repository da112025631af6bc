package scoring

import (
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// addRechecks adds what came of playing some of the run's pairs again on other workers.
func (s *Score) addRechecks(p *report.Progress) {
	r := s.run.Rechecks
	if r.Games == 0 && len(r.Findings) == 0 {
		return
	}
	inRun := func(key spec.Key) bool {
		_, ok := s.plan.Index(key)
		return ok
	}
	if found := r.Current(inRun, s.run.Voided); r.Games > 0 || found != nil {
		p.Rechecks = &report.Rechecks{Games: r.Games, DifferentGames: r.DifferentGames, Differences: found}
		p.Warnings = append(p.Warnings, p.Rechecks.Warnings(p.Name)...)
	}
}
