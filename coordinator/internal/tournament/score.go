package tournament

import (
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/referee"
)

// Tally is a pairing's games, from the side of its first engine. There can be
// half a million, and 32 bits hold spec.MaxGames.
type Tally struct {
	Pairs       [5]int32 // by half points
	Wins, Draws int32
	Forfeits    [2]int32
	Margin      int64
}

func (t *Tally) pairs() int64 {
	return int64(t.Pairs[0] + t.Pairs[1] + t.Pairs[2] + t.Pairs[3] + t.Pairs[4])
}

// Conduct is what is known of an engine apart from its results.
type Conduct struct {
	Games int64
	Think time.Duration
	// Forfeit describes its earliest in the schedule, which is game ForfeitAt.
	Forfeit   string
	ForfeitAt int64
}

// Score is the fold of a tournament's games for one run. It takes each pair
// once, and comes out the same in any order. Exported fields go into snapshots.
type Score struct {
	plan     *Plan
	Pairs    int64
	Done     []Done    // by pairing
	Tallies  []Tally   // by pairing
	Conduct  []Conduct // by engine
	Distinct *Distinct
}

// NewScore starts with no games.
func NewScore(plan *Plan) *Score {
	n := len(plan.Pairings)
	return &Score{
		plan: plan, Done: make([]Done, n), Tallies: make([]Tally, n),
		Conduct: make([]Conduct, len(plan.Identities)), Distinct: newDistinct(n),
	}
}

// Restore attaches the plan to a Score from a snapshot, and reports whether it fits.
func (s *Score) Restore(plan *Plan) bool {
	s.plan = plan
	n := len(plan.Pairings)
	return len(s.Done) == n && len(s.Tallies) == n && len(s.Conduct) == len(plan.Identities) &&
		s.Distinct != nil && len(s.Distinct.counts) == n
}

// Plan is what is being scored.
func (s *Score) Plan() *Plan { return s.plan }

// Add reports whether the pair was needed.
func (s *Score) Add(pair *referee.Pair) bool {
	at, wanted := s.plan.Wants(pair)
	if !wanted || !s.Done[at].Add(pair.Rep) {
		return false
	}
	tally, engines, halves := &s.Tallies[at], s.plan.Pairings[at].Engines, 0
	// In game i, engine i has Black.
	for i := range pair.Games {
		g := &pair.Games[i]
		margin := g.Margin * (1 - 2*i)
		tally.Margin += int64(margin)
		if margin > 0 {
			tally.Wins++
			halves += 2
		} else if margin == 0 {
			tally.Draws++
			halves++
		}
		for side, engine := range engines {
			s.Conduct[engine].Games++
			s.Conduct[engine].Think += g.Think[board.Colour(side^i)]
		}
		if g.Termination.Forfeit() {
			loser := max(0, min(1, margin))
			tally.Forfeits[loser]++
			s.Conduct[engines[loser]].note(2*s.plan.Turn(at, pair.Rep)+int64(i), g)
		}
		s.Distinct.add(at, hashGame(g, uint64(pair.Key)+uint64(i)))
	}
	tally.Pairs[halves]++
	s.Pairs++
	return true
}

func (c *Conduct) note(at int64, g *referee.Game) {
	if c.Forfeit == "" || at < c.ForfeitAt {
		c.Forfeit, c.ForfeitAt = g.Termination.String()+": "+g.Cause, at
	}
}

// Played counts the pairs of the engines that are still in the run.
func (s *Score) Played(run *Run) int64 {
	played := s.Pairs
	if len(run.Withdrawn) > 0 {
		for i, p := range s.plan.Pairings {
			if !run.Plays(p) {
				played -= s.Tallies[i].pairs()
			}
		}
	}
	return played
}
