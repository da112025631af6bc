package scoring

import (
	"fmt"
	"slices"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// A pairing is warned of once it has identicalAfter pairs, if at least identicalShare of them are identical.
const identicalAfter, identicalShare = 5, 0.9

// maxIdenticalShown bounds the pairings that are named, as many copies of one bot make very many.
const maxIdenticalShown = 5

// identicalPairs counts a match's pairs whose two games have the same moves. It returns nil in other formats.
func (s *Score) identicalPairs() *int64 {
	if !spec.ComparesTwo(s.run.Spec.Format) {
		return nil
	}
	return new(s.identical)
}

// earlyWarnings returns the warnings that are shown while a run plays. Their texts have no counts, so that
// each is shown once.
func (s *Score) earlyWarnings() []string {
	warnings, engines := append(slices.Clip(s.run.Warnings), s.screenWarnings()...), s.run.Spec.Engines
	for i, pairing := range s.identicalPairings() {
		if i == maxIdenticalShown {
			return append(warnings, "more engines may be the same, for the same reason")
		}
		pair := s.plan.Pairings[pairing].Engines
		warnings = append(warnings, fmt.Sprintf(
			"engines %q and %q may be the same: all or nearly all pairs are two identical games; check their builds and settings",
			engines[slices.Min(pair[:])].Name, engines[slices.Max(pair[:])].Name))
	}
	return warnings
}

// identicalPairings returns, in order, the pairings whose engines seem to be the same. It leaves out those whose
// games are mostly forfeits, since any two engines that fail at once leave the same moves.
func (s *Score) identicalPairings() (found []int) {
	if s.run.Spec.Tune != nil {
		return nil
	}
	for pairing, identical := range s.identicalIn {
		t := &s.tallies[pairing]
		pairs, forfeits := t.pairs(), int64(t.Forfeits[0])+int64(t.Forfeits[1])
		if pairs >= identicalAfter && float64(identical) >= identicalShare*float64(pairs) && forfeits <= pairs {
			found = append(found, pairing)
		}
	}
	slices.Sort(found)
	return found
}
