package scoring

import (
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// A run of two engines is warned of once it has identicalAfter pairs, if at least identicalShare of them are identical.
const identicalAfter, identicalShare = 5, 0.9

// identicalPairs counts a match's pairs whose two games have the same moves. It returns nil in other formats.
func (s *Score) identicalPairs() *int64 {
	if s.run.Spec.Format != spec.Match {
		return nil
	}
	return new(s.identical)
}

// earlyWarnings returns the warnings that are shown while a run plays. Their texts have no counts, so that
// each is shown once.
func (s *Score) earlyWarnings() []string {
	t := &s.run.Spec
	if len(t.Engines) != 2 || t.Tune != nil || s.Pairs < identicalAfter || float64(s.identical) < identicalShare*float64(s.Pairs) {
		return s.run.Warnings
	}
	return append(slices.Clip(s.run.Warnings), fmt.Sprintf(
		"engines %q and %q may be the same: all or nearly all pairs are two identical games; check their builds and settings", t.Engines[0].Name, t.Engines[1].Name))
}
