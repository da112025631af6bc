package scoring

import (
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/distinct"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/schedule"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/suspect"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// Snapshot is a Score in the form that gob stores. Gob matches fields by name, and silently leaves out one
// that it does not find. So no field here, or in a type that is used here, may be renamed unless the
// journal's snapshot version is raised.
type Snapshot struct {
	Recount        uint64
	Pairs          int64
	ForfeitedPairs int64
	Identical      int64
	// IdenticalIn is missing from the snapshots of earlier releases, which fit only if Identical tells it.
	IdenticalIn map[int]int64
	// Done is Score.Finished.
	Done    []storedRepSet
	Tallies []tally
	Bouts   []tally
	// Conduct is Score.Engines.
	Conduct  []EngineStats
	Distinct *distinct.Counter
	Clusters map[int]*rating.Clusters
	// Labour is Score.Workers.
	Labour storedWorkers
	Test   sequentialTest
}

// storedRepSet has the Contiguous and Ranges of a schedule.RepSet under their stored names.
type storedRepSet struct {
	Watermark int64
	Ahead     [][2]int64
}

// storedWorkers has the Pairs and Sums of a suspect.Tally under their stored names.
type storedWorkers struct {
	Pairs  map[string]int64
	Shifts map[suspect.Key]suspect.Sums
}

// Snapshot shares memory with the score, so it must be encoded before the score changes.
func (s *Score) Snapshot() *Snapshot {
	finished := make([]storedRepSet, len(s.Finished))
	for i, set := range s.Finished {
		finished[i] = storedRepSet{set.Contiguous, set.Ranges}
	}
	return &Snapshot{
		Recount: s.recount, Pairs: s.Pairs, ForfeitedPairs: s.ForfeitedPairs, Done: finished, Tallies: s.tallies, Bouts: s.boutTallies, Conduct: s.Engines,
		Distinct: s.distinct, Clusters: s.clusters, Labour: storedWorkers{s.Workers.Pairs, s.Workers.Sums}, Test: s.test, Identical: s.identical,
		IdenticalIn: s.identicalIn,
	}
}

// Restore returns the score that a snapshot was made from, or false if the snapshot does not fit the run.
func Restore(run *tournament.Run, from *Snapshot) (*Score, bool) {
	s := &Score{
		Pairs: from.Pairs, ForfeitedPairs: from.ForfeitedPairs, Finished: make([]schedule.RepSet, len(from.Done)), Engines: from.Conduct,
		Workers: suspect.Tally{Pairs: from.Labour.Pairs, Sums: from.Labour.Shifts},
		plan:    schedule.NewPlan(&run.Spec), recount: from.Recount, tallies: from.Tallies, boutTallies: from.Bouts,
		distinct: from.Distinct, clusters: from.Clusters, test: from.Test, identical: from.Identical, identicalIn: from.IdenticalIn,
	}
	for i, set := range from.Done {
		s.Finished[i] = schedule.RepSet{Contiguous: set.Watermark, Ranges: set.Ahead}
	}
	n := len(s.plan.Pairings)
	if n == 1 && s.identical > 0 {
		s.identicalIn = map[int]int64{0: s.identical}
	}
	fits := len(s.Finished) == n && len(s.tallies) == n && len(s.Engines) == len(s.plan.Identities) && s.distinct != nil && s.distinct.Pairings() == n
	if !fits || s.identical > 0 && len(s.identicalIn) == 0 || !s.Follow(run) {
		return nil, false
	}
	return s, true
}
