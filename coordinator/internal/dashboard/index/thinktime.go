package index

import (
	"math"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// thinkTime adds up the time that one engine has taken.
type thinkTime struct {
	games   int64
	think   time.Duration
	longest uint32
	// moves and micros are by the move's place in its game.
	moves, micros [64]int64
}

const (
	// The means for single moves come from a sample: a pairing's first alwaysSampled pairs, and one pair
	// in sampleEvery after those.
	alwaysSampled, sampleEvery = 128, 16
	// A game that took worthReplay or more is replayed even outside the sample, as it may hold the longest
	// move.
	worthReplay = time.Millisecond
)

// addThinkTime adds a game that starts at p to the times of its two engines. Passes are not stored, so
// only replaying the game tells whose each move is. Replaying every game would cost more than the rest of
// the index.
func addThinkTime(byColour [2]*thinkTime, p board.Position, pair *referee.Pair, g *referee.Game) {
	for colour, t := range byColour {
		t.games, t.think = t.games+1, t.think+g.Think[colour]
	}
	sampled := pair.Rep < alwaysSampled || pair.Rep%sampleEvery == 0
	if !sampled && g.Think[board.Black]+g.Think[board.White] < worthReplay {
		return
	}
	for ply, move := range g.Moves() {
		p, _ = p.Follow(move)
		if ply < pair.OpeningPlies {
			continue
		}
		t, micros := byColour[p.Turn.Opponent()&1], g.Notes[ply].Micros
		t.longest = max(t.longest, micros)
		if sampled {
			t.moves[ply], t.micros[ply] = t.moves[ply]+1, t.micros[ply]+int64(micros)
		}
	}
}

func (t *thinkTime) summary() api.TimeUse {
	mean := func(micros float64, n int64) float64 { return math.Round(1000*micros/float64(max(1, n))) / 1e6 }
	use := api.TimeUse{LongestMS: float64(t.longest) / 1000, GameMS: mean(float64(t.think)/1000, t.games), ByMoveMS: []float64{}}
	var moves, micros int64
	last := 0
	for ply, n := range t.moves {
		moves, micros = moves+n, micros+t.micros[ply]
		use.ByMoveMS = append(use.ByMoveMS, mean(float64(t.micros[ply]), n))
		if n > 0 {
			last = ply + 1
		}
	}
	use.MeanMS, use.ByMoveMS = mean(float64(micros), moves), use.ByMoveMS[:last]
	return use
}
