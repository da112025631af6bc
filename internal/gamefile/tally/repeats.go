package tally

import (
	"hash/maphash"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// maxCompared bounds memory: only the first so many games with moves are checked for
// repeats.
const maxCompared = 1_000_000

var seed = maphash.MakeSeed()

// repeatFinder finds the games and the openings that recur within a pairing. Repeats
// are not independent evidence, so they must not narrow a rating's interval.
type repeatFinder struct {
	compared int
	games    map[uint64]struct{}
	// openings maps an opening's hash to its index in its pairing's clusters.
	openings map[uint64]int
	pairings map[int32]*pairingHistory
}

type pairingHistory struct {
	games, repeats float64
	clusters       rating.Clusters
}

func hash(start board.Position, moves []board.Square, pairing int32, black int) uint64 {
	var squares [64]byte
	for i, move := range moves {
		squares[i&63] = byte(move) + 1
	}
	return maphash.Comparable(seed, struct {
		squares             [64]byte
		mover, other, names uint64
	}{squares, start.Mover, start.Other, uint64(pairing)<<16 | uint64(black)})
}

// historyFor returns the history of g's pairing, or nil if g is not checked for
// repeats.
func (r *repeatFinder) historyFor(g *gamefile.Game, pairing int32) *pairingHistory {
	if len(g.Moves) == 0 || r.compared == maxCompared {
		return nil
	} else if r.pairings == nil {
		r.games, r.openings, r.pairings = map[uint64]struct{}{}, map[uint64]int{}, map[int32]*pairingHistory{}
	}
	if r.pairings[pairing] == nil {
		r.pairings[pairing] = new(pairingHistory)
	}
	return r.pairings[pairing]
}

func (r *repeatFinder) addGame(g *gamefile.Game, pairing int32, black int) {
	if h := r.historyFor(g, pairing); h != nil {
		before := len(r.games)
		var turned [64]board.Square
		moves := g.Moves
		// Symmetry is all that varies the games of an engine that can play no opening.
		if g.OpeningPlies == 0 && g.Start == board.Othello.Start() {
			moves = opening.AppendCanonical(turned[:0], moves)
		}
		r.games[hash(g.Start, moves, pairing, black)] = struct{}{}
		if len(r.games) == before {
			h.repeats++
		}
		h.games, r.compared = h.games+1, r.compared+1
	}
}

// addPair counts a pair under its opening. g is the pair's second game, and halves the
// pair's score in half points.
func (r *repeatFinder) addPair(g *gamefile.Game, pairing int32, halves int) {
	if h := r.historyFor(g, pairing); h != nil {
		key := hash(g.Start, g.Moves[:min(len(g.Moves), max(0, g.OpeningPlies))], pairing, 0)
		if _, known := r.openings[key]; !known {
			r.openings[key] = len(h.clusters.Openings)
		}
		h.clusters.Add(r.openings[key], int64(halves))
	}
}

// discount sets each result's Distinct to the share of its games that is independent
// evidence. It returns the share of all compared games that are repeats.
func (r *repeatFinder) discount(results []rating.Result) (share float64) {
	for at, h := range r.pairings {
		results[at].Distinct = min(1-h.repeats/h.games, h.clusters.IndependentShare())
		share += h.repeats / float64(r.compared)
	}
	return share
}
