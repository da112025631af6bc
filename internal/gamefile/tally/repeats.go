package tally

import (
	"hash/maphash"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// Repeats are looked for among this many first games that have moves.
const maxCompared = 1_000_000

var seed = maphash.MakeSeed()

// repeats finds the games, and the pairs' openings, that a pairing has had before.
type repeats struct {
	compared int
	games    map[uint64]struct{}
	// openings has each one's number within its pairing.
	openings map[uint64]int
	pairings map[int32]*history
}

type history struct {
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

// of is nil for a game that is not compared.
func (r *repeats) of(g *gamefile.Game, pairing int32) *history {
	if len(g.Moves) == 0 || r.compared == maxCompared {
		return nil
	} else if r.pairings == nil {
		r.games, r.openings, r.pairings = map[uint64]struct{}{}, map[uint64]int{}, map[int32]*history{}
	}
	if r.pairings[pairing] == nil {
		r.pairings[pairing] = new(history)
	}
	return r.pairings[pairing]
}

func (r *repeats) addGame(g *gamefile.Game, pairing int32, black int) {
	if h := r.of(g, pairing); h != nil {
		before := len(r.games)
		if r.games[hash(g.Start, g.Moves, pairing, black)] = struct{}{}; len(r.games) == before {
			h.repeats++
		}
		h.games, r.compared = h.games+1, r.compared+1
	}
}

// addPair takes a pair's second game.
func (r *repeats) addPair(g *gamefile.Game, pairing int32, halves int) {
	if h := r.of(g, pairing); h != nil {
		key := hash(g.Start, g.Moves[:min(len(g.Moves), max(0, g.OpeningPlies))], pairing, 0)
		if _, known := r.openings[key]; !known {
			r.openings[key] = len(h.clusters.Openings)
		}
		h.clusters.Add(r.openings[key], int64(halves))
	}
}

// discount lowers each pairing's evidence, and gives the share of all games that are repeats.
func (r *repeats) discount(results []rating.Result) (share float64) {
	for at, h := range r.pairings {
		results[at].Distinct = min(1-h.repeats/h.games, h.clusters.Share())
		share += h.repeats / float64(r.compared)
	}
	return share
}
