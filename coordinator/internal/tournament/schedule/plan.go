// Package schedule says which pairs a run needs, and in what order. A pair is named by its pairing and
// its repetition, which counts a pairing's pairs from 0. Its turn is its place in the order of play.
package schedule

import (
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// Pairing is two engines, by their indexes in the config. The first has Black in the first game of each
// pair.
type Pairing struct {
	Key     spec.Key
	Engines [2]int
}

// Plan is the pairings that a run may need. A Plan never changes.
type Plan struct {
	// Identities has each engine's identity, in the order of the config.
	Identities  []string
	Pairings    []Pairing
	Pairs       int64 // the most pairs that one pairing can have
	moveTimeout time.Duration
	index       map[spec.Key]int32
	// firstPositionOnly marks the engines that can play no opening. It is nil if there are none.
	firstPositionOnly []bool
}

// NewPlan pairs every engine with every other. In a gauntlet it pairs only the first engine with the
// others.
func NewPlan(t *spec.Tournament) *Plan {
	n, leaders := spec.Pairings(len(t.Engines)), len(t.Engines)
	if t.Format == spec.Gauntlet {
		n, leaders = t.Meetings(len(t.Engines)), 1
	}
	p := &Plan{
		Pairings: make([]Pairing, 0, n), Pairs: t.Pairs(),
		moveTimeout: t.Timeouts.Move, index: make(map[spec.Key]int32, n),
	}
	for i := range t.Engines {
		p.Identities = append(p.Identities, t.Engines[i].Identity())
		if t.Engines[i].FirstPositionOnly() {
			if p.firstPositionOnly == nil {
				p.firstPositionOnly = make([]bool, len(t.Engines))
			}
			p.firstPositionOnly[i] = true
		}
	}
	if t.PlannedFromResults() {
		p.Pairs = spec.MaxGames
	}
	conditions := t.Conditions()
	for a := range leaders {
		for b := a + 1; b < len(p.Identities); b++ {
			pairing := Pairing{conditions.Key(p.Identities[a], p.Identities[b]), [2]int{a, b}}
			if p.Identities[b] < p.Identities[a] {
				pairing.Engines = [2]int{b, a}
			}
			p.index[pairing.Key] = int32(len(p.Pairings))
			p.Pairings = append(p.Pairings, pairing)
		}
	}
	return p
}

// Index finds a pairing by its key.
func (p *Plan) Index(key spec.Key) (int, bool) {
	i, ok := p.index[key]
	return int(i), ok
}

// FirstPositionOnly reports whether an engine can play no opening.
func (p *Plan) FirstPositionOnly(engine int) bool {
	return p.firstPositionOnly != nil && p.firstPositionOnly[engine]
}

// WithoutOpenings reports whether a pairing has an engine that can only start from the first position. All its
// games then do, whatever the run's openings.
func (p *Plan) WithoutOpenings(key spec.Key) bool {
	if p.firstPositionOnly == nil {
		return false
	}
	at, ok := p.Index(key)
	return ok && (p.firstPositionOnly[p.Pairings[at].Engines[0]] || p.firstPositionOnly[p.Pairings[at].Engines[1]])
}

// Opening appends the opening of a pair to moves, and returns the position that it starts from.
func (p *Plan) Opening(source *opening.Source, moves []board.Square, key spec.Key, rep int64) (board.Position, []board.Square) {
	if p.WithoutOpenings(key) {
		return source.None(moves)
	}
	return source.Append(moves, key, rep)
}

// Between returns the index of the pairing of two engines.
func (p *Plan) Between(a, b int) int {
	a, b = min(a, b), max(a, b)
	return a*(2*len(p.Identities)-a-1)/2 + b - a - 1
}

// Wants returns the index of a pair's pairing, and whether the pair could belong in the run. A pair with a
// game that was lost to a shorter move timeout than the run's does not belong, and so is played again.
func (p *Plan) Wants(pair *referee.Pair) (int, bool) {
	for i := range pair.Games {
		if watchdog, _ := pair.Games[i].Timeout(); watchdog > 0 && watchdog < p.moveTimeout {
			return 0, false
		}
	}
	i, ok := p.Index(pair.Key)
	return i, ok && pair.Rep < p.Pairs
}

// Turn returns a pair's place in the schedule of a run that is not planned in blocks. Each repetition goes
// across all pairings before the next begins, so that early standings are fair.
func (p *Plan) Turn(pairing int, rep int64) int64 { return rep*int64(len(p.Pairings)) + int64(pairing) }
