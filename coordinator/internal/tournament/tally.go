package tournament

import (
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// Outcome is what counts of a pair, from the side of its pairing's first engine.
type Outcome struct {
	Rep     int64
	Worker  string
	Margins [2]int8 // by game
	// Forfeits describes each game that was one, and Hashes has each game's moves.
	Forfeits [2]string
	Hashes   [2]uint64
	Think    [2]time.Duration // by engine
}

// outcomeOf takes a salt that tells apart games with the same moves from different boards.
func outcomeOf(pair *referee.Pair, worker string, salt uint64) Outcome {
	o := Outcome{Rep: pair.Rep, Worker: worker}
	// In game i, engine i has Black.
	for i := range pair.Games {
		g := &pair.Games[i]
		o.Margins[i], o.Hashes[i] = int8(g.Margin*(1-2*i)), hashGame(g, uint64(pair.Key)+uint64(i)+2*salt)
		o.Think[i] += g.Think[board.Black]
		o.Think[1-i] += g.Think[board.White]
		if g.Termination.Forfeit() {
			o.Forfeits[i] = g.Termination.String() + ": " + g.Cause
		}
	}
	return o
}

func (o *Outcome) halves() int {
	return referee.Halves(int(o.Margins[0])) + referee.Halves(int(o.Margins[1]))
}

// loser is the side that lost a game.
func (o *Outcome) loser(game int) int { return max(0, min(1, int(o.Margins[game]))) }

// Tally is some of a pairing's games, from the side of its first engine. There
// can be half a million, and 32 bits hold spec.MaxGames.
type Tally struct {
	Pairs       [5]int32 // by half points
	Wins, Draws int32
	Forfeits    [2]int32
	Margin      int64
}

func (t *Tally) add(o *Outcome) {
	t.Pairs[o.halves()]++
	for i, margin := range o.Margins {
		if t.Margin += int64(margin); margin > 0 {
			t.Wins++
		} else if margin == 0 {
			t.Draws++
		}
		if o.Forfeits[i] != "" {
			t.Forfeits[o.loser(i)]++
		}
	}
}

func (t *Tally) pairs() int64 {
	return int64(t.Pairs[0] + t.Pairs[1] + t.Pairs[2] + t.Pairs[3] + t.Pairs[4])
}

// totals gives those of one of a pairing's engines.
func (t *Tally) totals(p Pairing, engine int) report.Totals {
	games := 2 * t.pairs()
	first := report.Totals{Games: games, Wins: int64(t.Wins), Draws: int64(t.Draws), Forfeits: int64(t.Forfeits[0]), Margin: t.Margin, Margins: games}
	if engine != p.Engines[0] {
		first.Wins, first.Forfeits, first.Margin = games-first.Wins-first.Draws, int64(t.Forfeits[1]), -t.Margin
	}
	return first
}

// result has the engine that is earlier in the config first.
func (t *Tally) result(p Pairing, share float64) rating.Result {
	r := rating.Result{A: min(p.Engines[0], p.Engines[1]), B: max(p.Engines[0], p.Engines[1]), Distinct: share}
	for halves, n := range t.Pairs {
		r.Pairs[halves] = int64(n)
	}
	if r.A != p.Engines[0] {
		slices.Reverse(r.Pairs[:])
	}
	return r
}
