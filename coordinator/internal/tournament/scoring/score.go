// Package scoring adds a run's games up, decides what follows from them, and makes the run's report.
package scoring

import (
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/distinct"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/schedule"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/suspect"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// maxClusters bounds the openings, over all pairings, for which results are kept by opening. Past it, the
// intervals allow only for games that repeat exactly.
const maxClusters = 1 << 22

// EngineStats is what is known of an engine apart from its results. Snapshots store it by its fields'
// names.
type EngineStats struct {
	Games int64
	Think time.Duration
	// ForfeitedPairs counts the pairs in which the engine forfeited a game.
	ForfeitedPairs int64
	// Forfeit describes the engine's earliest forfeit in the schedule, and ForfeitAt is that game's place
	// there.
	Forfeit   string
	ForfeitAt int64
	// Usage is zero unless the engine is a language model.
	Usage referee.Usage
}

// Origin is the name of the worker that played a pair, and the pair's position in the log.
type Origin struct {
	Worker   string
	Position uint64
}

// Score adds up the games of one run. It counts each pair once, and comes out the same whatever the order
// of the pairs. Every standing of a tournament comes from a Score. Callers only read its exported fields.
type Score struct {
	// Pairs is the number of pairs counted, including those of withdrawn engines.
	Pairs int64
	// ForfeitedPairs counts those of them in which a game was forfeited.
	ForfeitedPairs int64
	Finished       []schedule.RepSet // by pairing
	Engines        []EngineStats
	Workers        suspect.Tally

	run    *tournament.Run
	plan   *schedule.Plan
	blocks schedule.Blocks
	// recount is the run's Recount at the time that the score was made.
	recount uint64
	// settled caches the result of settledBlocks.
	settled int
	// idleAt spares Decide from planning again in vain. It is 1 more than settled was when Decide last
	// found nothing to do, or 0.
	idleAt int

	tallies     []tally // by pairing
	boutTallies []tally // in the order of blocks.Bouts
	distinct    *distinct.Counter
	// clusters has the half points by opening, for each pairing whose openings may recur.
	clusters map[int]*rating.Clusters
	test     sequentialTest
	// identical counts the pairs whose two games have the same moves, and identicalIn those of each pairing that has any.
	identical   int64
	identicalIn map[int]int64
}

// New returns a run's score with no games.
func New(run *tournament.Run) *Score {
	plan := schedule.NewPlan(&run.Spec)
	n := len(plan.Pairings)
	s := &Score{
		plan: plan, recount: run.Recount, Finished: make([]schedule.RepSet, n), tallies: make([]tally, n),
		Engines: make([]EngineStats, len(plan.Identities)), distinct: distinct.New(n),
	}
	s.Follow(run)
	return s
}

// Follow moves the score on to a later state of its run. It reports false if other games count now, so
// that a new Score must be made from the log.
func (s *Score) Follow(run *tournament.Run) bool {
	if run.Recount != s.recount {
		return false
	}
	if s.run != nil && s.run.Revision != run.Revision {
		s.settled = 0 // a withdrawn engine may be back
	}
	s.run = run
	for s.blocks.Len() < len(run.Blocks) {
		s.blocks.Append(s.plan, run.Blocks[s.blocks.Len()].Block)
	}
	s.idleAt = 0
	s.boutTallies = append(s.boutTallies, make([]tally, max(0, len(s.blocks.Bouts)-len(s.boutTallies)))...)
	return true
}

// Run returns the run being scored.
func (s *Score) Run() *tournament.Run { return s.run }

// Plan returns the pairings of the run being scored.
func (s *Score) Plan() *schedule.Plan { return s.plan }

// locate returns a pair's pairing, its bout or -1, and whether the pair belongs in the run.
func (s *Score) locate(pair *referee.Pair, from Origin) (pairing, bout int, ok bool) {
	pairing, ok = s.plan.Wants(pair)
	if !ok || len(s.run.Voided) > 0 && from.Position < s.run.Voided[from.Worker] || s.hasVoidedForfeit(pair, pairing, from) {
		return 0, 0, false
	} else if s.run.Spec.Screen != nil {
		return pairing, -1, pair.Games[0].Screening != nil && pair.Games[1].Screening != nil
	} else if !s.run.Spec.PlannedFromResults() {
		return pairing, -1, true
	}
	// A bout counts only the pairs that were logged after its block.
	bout = s.blocks.Find(pairing, pair.Rep)
	if bout >= 0 {
		return pairing, bout, from.Position > s.run.Blocks[s.blocks.Bouts[bout].Block].At
	}
	return pairing, -1, !s.run.Spec.ReusesNoGames() && from.Position < s.run.From
}

// Add counts a stored pair, and reports whether the run needed it.
func (s *Score) Add(pair *referee.Pair, from Origin) bool {
	at, bout, ok := s.locate(pair, from)
	if !ok || s.run.Spec.Sequential() && s.testStopped() || !s.Finished[at].Add(pair.Rep) {
		return false
	}
	s.countUsage(at, pair)
	var salt uint64
	if t := &s.run.Spec; t.Openings.Positions {
		salt = uint64(pair.Rep % int64(max(1, t.OpeningCount)))
	}
	o := outcomeOf(pair, from.Worker, salt)
	if s.plan.WithoutOpenings(pair.Key) {
		o.ignoreSymmetry(pair)
	}
	if bout >= 0 {
		s.boutTallies[bout].add(&o)
	}
	if s.run.Spec.Screen != nil {
		o.Screen = screenPair(pair, s.plan.Pairings[at].Engines)
	}
	if s.run.Spec.Sequential() {
		s.queueForTest(o)
	} else {
		s.count(at, &o)
	}
	return true
}

// Accept is Add for a pair that has just been played. It refuses the pairs of a withdrawn engine, which
// would change a round that has been decided without them.
func (s *Score) Accept(pair *referee.Pair, from Origin) bool {
	if len(s.run.Withdrawn) > 0 {
		if at, ok := s.plan.Index(pair.Key); !ok || !s.run.Plays(s.plan.Pairings[at]) {
			return false
		}
	}
	return s.Add(pair, from)
}

func (s *Score) count(at int, o *outcome) {
	engines := s.plan.Pairings[at].Engines
	s.Pairs++
	if o.Identical {
		s.identical++
		s.identicalIn = with(s.identicalIn, at, s.identicalIn[at]+1)
	}
	s.tallies[at].add(o)
	s.Workers.Add(suspect.Key{Worker: o.Worker, Pairing: at}, o.halves(), min(1, len(o.Forfeits[0]))+min(1, len(o.Forfeits[1])))
	for i, engine := range engines {
		s.Engines[engine].Games += 2
		s.Engines[engine].Think += o.Think[i]
		s.distinct.Add(at, o.Hashes[i])
	}
	if o.Forfeits[0] != "" || o.Forfeits[1] != "" || o.Screen != nil && o.Screen.Counts.OutOfTurn != [2]int64{} {
		s.countForfeits(at, o)
	}
	if n := int64(s.openingCount(at)); n > 0 && n < s.plan.Pairs && n*int64(len(s.tallies)) <= maxClusters {
		if s.clusters[at] == nil {
			s.clusters = with(s.clusters, at, new(rating.Clusters))
		}
		s.clusters[at].Add(int(o.Rep%n), int64(o.halves()))
	}
}

// openingCount returns the number of different openings that a pairing has, or 0 if there are too many to count.
func (s *Score) openingCount(pairing int) int {
	if s.plan.WithoutOpenings(s.plan.Pairings[pairing].Key) {
		return 1
	}
	return s.run.Spec.OpeningCount
}

// with sets a key of a map that may be nil, as an empty one is after a snapshot.
func with[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	if m == nil {
		m = map[K]V{}
	}
	m[key] = value
	return m
}

// Progress says how far the run has come.
func (s *Score) Progress() report.Progress {
	run := s.run
	p := report.Progress{
		Name: run.Spec.Name, Run: run.Number, State: run.State, Reason: run.Reason, AtTokenCap: run.AtTokenCap,
		Author: run.Spec.Author, Note: run.Spec.Note, Then: run.Spec.Then.Name, Bisecting: run.Spec.Bisecting, OfContest: run.Spec.OfContest,
		Games: 2 * s.Played(), PlannedGames: 2 * s.plannedPairs(), SPRT: s.testReport(), Screen: s.screenReport(), Warnings: s.earlyWarnings(),
	}
	s.addNext(&p)
	if run.Spec.Watched && run.Spec.Adaptive != nil {
		p.PlannedGames = p.Games + 2*max(s.watchedPairsLeft(), s.missingPairs())
	}
	if !run.State.Over() {
		p.WaitingGames = 2 * int64(len(s.test.Waiting))
	}
	if run.State == report.Finished && s.Complete() {
		p.PlannedGames = p.Games
	} else {
		p.MayStopEarly = run.Spec.SPRT != nil || run.Spec.Screen != nil && run.Spec.Games == 0 || run.Spec.Adaptive != nil && run.Spec.Adaptive.Precision > 0
	}
	s.addRechecks(&p)
	return p
}

// Versus returns an engine's results against one opponent.
func (s *Score) Versus(engine, opponent int) report.Totals {
	if at := s.plan.Between(engine, opponent); engine != opponent && at < len(s.tallies) {
		return s.tallies[at].totals(s.plan.Pairings[at], engine)
	}
	return report.Totals{} // two of a gauntlet's opponents have no pairing
}

// Played counts the pairs of the engines that are still in the run.
func (s *Score) Played() int64 {
	played := s.Pairs
	if len(s.run.Withdrawn) > 0 {
		for i, p := range s.plan.Pairings {
			if !s.run.Plays(p) {
				played -= s.tallies[i].pairs()
			}
		}
	}
	return played
}
