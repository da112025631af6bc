package index

import (
	"math"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// clock sums an engine's thinking.
type clock struct {
	games   int64
	think   time.Duration
	longest uint32
	// These are by the move's place in its game.
	moves, micros [64]int64
}

const (
	// The means for single moves are those of a pairing's first pairs, and of one in so many after.
	wholeSample, sampleEvery = 128, 16
	// A game that took this long may hold the longest move.
	worthReplay = time.Millisecond
)

// charge gives each colour's clock its game. Only a replay tells whose each move
// is, as passes are not stored, and that would cost more than the rest of the index.
func charge(clocks [2]*clock, p board.Position, pair *referee.Pair, g *referee.Game) {
	for colour, c := range clocks {
		c.games, c.think = c.games+1, c.think+g.Think[colour]
	}
	sampled := pair.Rep < wholeSample || pair.Rep%sampleEvery == 0
	if !sampled && g.Think[board.Black]+g.Think[board.White] < worthReplay {
		return
	}
	for ply, move := range g.Moves() {
		if p, _ = p.Follow(move); ply < pair.OpeningPlies {
			continue
		}
		c, micros := clocks[p.Turn.Opponent()&1], g.Notes[ply].Micros
		if c.longest = max(c.longest, micros); sampled {
			c.moves[ply], c.micros[ply] = c.moves[ply]+1, c.micros[ply]+int64(micros)
		}
	}
}

func (c *clock) use() api.TimeUse {
	mean := func(micros float64, n int64) float64 { return math.Round(1000*micros/float64(max(1, n))) / 1e6 }
	use := api.TimeUse{LongestMS: float64(c.longest) / 1000, GameMS: mean(float64(c.think)/1000, c.games), ByMoveMS: []float64{}}
	var moves, micros int64
	last := 0
	for ply, n := range c.moves {
		moves, micros = moves+n, micros+c.micros[ply]
		if use.ByMoveMS = append(use.ByMoveMS, mean(float64(c.micros[ply]), n)); n > 0 {
			last = ply + 1
		}
	}
	use.MeanMS, use.ByMoveMS = mean(float64(micros), moves), use.ByMoveMS[:last]
	return use
}
