package scoring

import (
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/distinct"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/schedule"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// outcome is what scoring needs of a pair, from the side of its pairing's first engine. It is far smaller
// than a referee.Pair, because a sequential test may hold over 100,000 of them, which go into snapshots by
// their fields' names.
type outcome struct {
	Rep     int64
	Worker  string
	Margins [2]int8 // by game
	// Forfeits has the cause of each game that was forfeited, and Hashes the hash of each game's moves.
	Forfeits [2]string
	Hashes   [2]uint64
	Think    [2]time.Duration // by engine
	// Identical means that both games have the same moves.
	Identical bool
	// Screen is nil unless the run is a screen.
	Screen *screenedPair
}

// outcomeOf reduces a pair to its outcome. The salt tells apart games with the same moves from different
// start positions.
func outcomeOf(pair *referee.Pair, worker string, salt uint64) outcome {
	o := outcome{Rep: pair.Rep, Worker: worker, Identical: slices.Equal(pair.Games[0].Moves(), pair.Games[1].Moves())}
	// In game i, engine i of the pairing has Black.
	for i := range pair.Games {
		g := &pair.Games[i]
		o.Margins[i], o.Hashes[i] = int8(g.Margin*(1-2*i)), distinct.HashGame(g, uint64(pair.Key)+uint64(i)+2*salt)
		o.Think[i] += g.Think[board.Black]
		o.Think[1-i] += g.Think[board.White]
		if g.Termination.Forfeit() {
			o.Forfeits[i] = g.Termination.String() + ": " + g.Cause
		}
	}
	return o
}

// ignoreSymmetry makes games that differ only by a symmetry count as the same game. It is for a pair without an opening.
func (o *outcome) ignoreSymmetry(pair *referee.Pair) {
	var buffers [2][64]board.Square
	var moves [2][]board.Square
	for i := range pair.Games {
		moves[i] = opening.AppendCanonical(buffers[i][:0], pair.Games[i].Moves())
		o.Hashes[i] = distinct.HashMoves(moves[i], uint64(pair.Key)+uint64(i))
	}
	o.Identical = slices.Equal(moves[0], moves[1])
}

func (o *outcome) halves() int { return halvesOf(o.Margins) }

func halvesOf(margins [2]int8) int {
	return referee.Halves(int(margins[0])) + referee.Halves(int(margins[1]))
}

// loser returns the side of the pairing, 0 or 1, that lost a game.
func (o *outcome) loser(game int) int { return max(0, min(1, int(o.Margins[game]))) }

// forfeitedBy reports whether a side of the pairing forfeited a game.
func (o *outcome) forfeitedBy(side, game int) bool {
	return o.Forfeits[game] != "" && o.loser(game) == side
}

// tally adds up some of a pairing's games, from the side of its first engine. Unlike report.Totals it
// counts pairs by their score, which ratings need. A run can have half a million tallies, so the counts
// have 32 bits, which hold spec.MaxGames. Snapshots store a tally by its fields' names.
type tally struct {
	Pairs       [5]int32 // counted by the first engine's half points, 0 to 4
	Wins, Draws int32
	Forfeits    [2]int32
	Margin      int64
}

func (t *tally) add(o *outcome) {
	t.Pairs[o.halves()]++
	for i, margin := range o.Margins {
		t.Margin += int64(margin)
		if margin > 0 {
			t.Wins++
		} else if margin == 0 {
			t.Draws++
		}
		if o.Forfeits[i] != "" {
			t.Forfeits[o.loser(i)]++
		}
	}
}

func (t *tally) pairs() int64 {
	return int64(t.Pairs[0] + t.Pairs[1] + t.Pairs[2] + t.Pairs[3] + t.Pairs[4])
}

// totals returns the results of one of the pairing's two engines.
func (t *tally) totals(p schedule.Pairing, engine int) report.Totals {
	games := 2 * t.pairs()
	first := report.Totals{Games: games, Wins: int64(t.Wins), Draws: int64(t.Draws), Forfeits: int64(t.Forfeits[0]), Margin: t.Margin, Margins: games}
	if engine != p.Engines[0] {
		first.Wins, first.Forfeits, first.Margin = games-first.Wins-first.Draws, int64(t.Forfeits[1]), -t.Margin
	}
	return first
}

// result returns the tally as input for rating, from the side of the engine that is earlier in the config.
func (t *tally) result(p schedule.Pairing, share float64) rating.Result {
	r := rating.Result{A: min(p.Engines[0], p.Engines[1]), B: max(p.Engines[0], p.Engines[1]), Distinct: share}
	for halves, n := range t.Pairs {
		r.Pairs[halves] = int64(n)
	}
	if r.A != p.Engines[0] {
		slices.Reverse(r.Pairs[:])
	}
	return r
}
