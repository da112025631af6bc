package scoring

import (
	"fmt"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
)

// countUsage adds what models used in a pair. A pair that waits for a sequential test counts at once, as its tokens
// are spent.
func (s *Score) countUsage(pairing int, pair *referee.Pair) {
	// In game i, engine i of the pairing has Black.
	for i := range pair.Games {
		for colour := range pair.Games[i].Usage {
			if usage := &pair.Games[i].Usage[colour]; usage.Tokens() > 0 {
				s.Engines[s.plan.Pairings[pairing].Engines[i^colour]].Usage.Add(*usage)
			}
		}
	}
}

// pauseAtTokenCap returns the event that pauses the run if its games have used up its cap, or else nil.
func (s *Score) pauseAtTokenCap() *tournament.Event {
	limit, used := s.run.Spec.TokenCap, int64(0)
	for i := 0; limit > 0 && i < len(s.Engines); i++ {
		used += s.Engines[i].Usage.Tokens()
	}
	if limit == 0 || used < limit {
		return nil
	}
	reason := fmt.Sprintf("its games have used %s, and token_cap is %s; raise that in the config, and run or submit it again", report.Plural(used, "token"), report.Count(limit))
	return &tournament.Event{Ended: &tournament.Ended{State: report.Paused, Reason: reason, AtTokenCap: true}}
}

// IsModel reports whether an engine is known to be a language model. Of a worker's own engine, only its tokens tell that.
func (s *Score) IsModel(engine int) bool {
	return s.Engines[engine].Usage.Tokens() > 0 || s.run.Spec.Engines[engine].IsModel()
}

// usageOf returns nil unless the engine is known to be a model.
func (s *Reporter) usageOf(engine int) *report.Usage {
	u := s.engines[engine].Usage
	if u.Tokens() == 0 && !s.run.Spec.Engines[engine].IsModel() {
		return nil
	}
	return &report.Usage{Tokens: u.Tokens(), InputTokens: u.InputTokens, OutputTokens: u.OutputTokens, IllegalTries: u.IllegalTries}
}
