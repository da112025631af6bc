package tournament

import (
	"time"

	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// Past this many openings in all pairings together, only exact repeats are discounted.
const maxClusters = 1 << 22

// Conduct is what is known of an engine apart from its results.
type Conduct struct {
	Games int64
	Think time.Duration
	// Forfeit describes its earliest in the schedule, which is game ForfeitAt.
	Forfeit   string
	ForfeitAt int64
}

// Origin is who played a pair, and its position in the log.
type Origin struct {
	Worker   string
	Position uint64
}

// Score is the fold of a tournament's games for one run. It takes each pair
// once, and comes out the same in any order. Exported fields go into snapshots.
type Score struct {
	run    *Run
	plan   *Plan
	agenda agenda

	Recount  uint64 // as its run's
	Pairs    int64
	Done     []Done    // by pairing
	Tallies  []Tally   // by pairing
	Bouts    []Tally   // in the order of the agenda
	Conduct  []Conduct // by engine
	Distinct *Distinct
	// Clusters has the half points of the pairings whose openings may recur.
	Clusters map[int]*rating.Clusters
	Labour   Labour
	Test     Sequential
}

// NewScore starts with no games.
func NewScore(run *Run) *Score {
	plan := NewPlan(&run.Spec)
	n := len(plan.Pairings)
	s := &Score{
		plan: plan, Recount: run.Recount, Done: make([]Done, n), Tallies: make([]Tally, n),
		Conduct: make([]Conduct, len(plan.Identities)), Distinct: newDistinct(n),
	}
	s.Follow(run)
	return s
}

// Restore attaches its run to a Score from a snapshot, and reports whether it fits.
func (s *Score) Restore(run *Run) bool {
	s.plan = NewPlan(&run.Spec)
	n := len(s.plan.Pairings)
	return len(s.Done) == n && len(s.Tallies) == n && len(s.Conduct) == len(s.plan.Identities) &&
		s.Distinct != nil && len(s.Distinct.counts) == n && s.Follow(run)
}

// Follow takes in the run's latest events. It reports false if those call for a new Score.
func (s *Score) Follow(run *Run) bool {
	if run.Recount != s.Recount {
		return false
	}
	if s.run != nil && s.run.Revision != run.Revision {
		s.agenda.settled = 0 // a withdrawn engine may be back
	}
	s.run = run
	s.agenda.extend(s.plan, run.Blocks)
	s.Bouts = append(s.Bouts, make([]Tally, max(0, len(s.agenda.bouts)-len(s.Bouts)))...)
	return true
}

// Run is what is being scored.
func (s *Score) Run() *Run { return s.run }

// Plan is the run's.
func (s *Score) Plan() *Plan { return s.plan }

// place gives a pair's pairing, and its bout or -1, if it belongs in the run.
func (s *Score) place(pair *referee.Pair, from Origin) (pairing, bout int, ok bool) {
	pairing, ok = s.plan.Wants(pair)
	if !ok || len(s.run.Voided) > 0 && from.Position < s.run.Voided[from.Worker] {
		return 0, 0, false
	} else if !s.run.Spec.Steered() {
		return pairing, -1, true
	}
	// A bout takes only what was played for it.
	if bout = s.agenda.find(pairing, pair.Rep); bout >= 0 {
		return pairing, bout, from.Position > s.run.Blocks[s.agenda.bouts[bout].block].At
	}
	return pairing, -1, !s.run.Spec.Anew() && from.Position < s.run.From
}

// Add reports whether the pair was needed.
func (s *Score) Add(pair *referee.Pair, from Origin) bool {
	at, bout, ok := s.place(pair, from)
	if !ok || s.run.Spec.SPRT != nil && s.stopped() || !s.Done[at].Add(pair.Rep) {
		return false
	}
	var salt uint64
	if t := &s.run.Spec; t.Openings.Positions {
		salt = uint64(pair.Rep % int64(max(1, t.OpeningCount)))
	}
	o := outcomeOf(pair, from.Worker, salt)
	if bout >= 0 {
		s.Bouts[bout].add(&o)
	}
	if s.run.Spec.SPRT != nil {
		s.arrive(o)
	} else {
		s.count(at, &o)
	}
	return true
}

// Accept is Add for a pair that has just been played. It leaves out a withdrawn
// engine's, which would change a round that has been decided without it.
func (s *Score) Accept(pair *referee.Pair, from Origin) bool {
	if len(s.run.Withdrawn) > 0 {
		if at, ok := s.plan.Index(pair.Key); !ok || !s.run.Plays(s.plan.Pairings[at]) {
			return false
		}
	}
	return s.Add(pair, from)
}

func (s *Score) count(at int, o *Outcome) {
	engines := s.plan.Pairings[at].Engines
	s.Pairs++
	s.Tallies[at].add(o)
	s.Labour.add(at, o)
	for i, engine := range engines {
		s.Conduct[engine].Games += 2
		s.Conduct[engine].Think += o.Think[i]
		if s.Distinct.add(at, o.Hashes[i]); o.Forfeits[i] != "" {
			s.Conduct[engines[o.loser(i)]].note(2*s.plan.turn(at, o.Rep)+int64(i), o.Forfeits[i])
		}
	}
	if n := int64(s.run.Spec.OpeningCount); n > 0 && n < s.plan.Pairs && n*int64(len(s.Tallies)) <= maxClusters {
		if s.Clusters[at] == nil {
			s.Clusters = with(s.Clusters, at, new(rating.Clusters))
		}
		s.Clusters[at].Add(int(o.Rep%n), int64(o.halves()))
	}
}

// with sets a key of a map that may be nil, as an empty one is after a snapshot.
func with[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	if m == nil {
		m = map[K]V{}
	}
	m[key] = value
	return m
}

func (c *Conduct) note(at int64, forfeit string) {
	if c.Forfeit == "" || at < c.ForfeitAt {
		c.Forfeit, c.ForfeitAt = forfeit, at
	}
}

// Played counts the pairs of the engines that are still in the run.
func (s *Score) Played() int64 {
	played := s.Pairs
	if len(s.run.Withdrawn) > 0 {
		for i, p := range s.plan.Pairings {
			if !s.run.Plays(p) {
				played -= s.Tallies[i].pairs()
			}
		}
	}
	return played
}

// distinctGames estimates the different games among those that Played counts.
func (s *Score) distinctGames() (games int64) {
	for i, p := range s.plan.Pairings {
		if s.run.Plays(p) {
			games += s.Distinct.counts[i] << s.Distinct.level
		}
	}
	return min(games, 2*s.Played())
}

// shares gives the part of each pairing's pairs that is independent evidence.
func (s *Score) shares() []float64 {
	shares, overall := make([]float64, len(s.Tallies)), float64(s.distinctGames())/float64(max(1, 2*s.Played()))
	for i := range shares {
		shares[i] = s.share(i, overall, s.Clusters[i])
	}
	return shares
}

// share falls back on the whole run's repeats where a pairing's sample is too small.
func (s *Score) share(pairing int, overall float64, clusters *rating.Clusters) float64 {
	level, games := s.Distinct.level, 2*s.Tallies[pairing].pairs()
	share := min(1, float64(s.Distinct.counts[pairing]<<level)/float64(max(1, games)))
	if level > 0 && games>>level < 400 {
		share = overall
	}
	if clusters != nil {
		share = min(share, clusters.Share())
	}
	return share
}
