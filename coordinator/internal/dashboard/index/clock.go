package index

import (
	"math"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// thinkTime sums an engine's thinking.
type thinkTime struct {
	games   int64
	think   time.Duration
	longest uint32
	// These are by the move's place in its game.
	moves, micros [64]int64
}

const (
	// The means for single moves are those of a pairing's first pairs, and of one in so many after.
	alwaysSampled, sampleEvery = 128, 16
	// A game that took this long may hold the longest move.
	worthReplay = time.Millisecond
)

// addThinkTime gives each colour's clock its game. Only a replay tells whose each move
// is, as passes are not stored, and that would cost more than the rest of the index.
func addThinkTime(clocks [2]*thinkTime, p board.Position, pair *referee.Pair, g *referee.Game) {
	for colour, c := range clocks {
		c.games, c.think = c.games+1, c.think+g.Think[colour]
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
		c, micros := clocks[p.Turn.Opponent()&1], g.Notes[ply].Micros
		c.longest = max(c.longest, micros)
		if sampled {
			c.moves[ply], c.micros[ply] = c.moves[ply]+1, c.micros[ply]+int64(micros)
		}
	}
}

func (c *thinkTime) summary() api.TimeUse {
	mean := func(micros float64, n int64) float64 { return math.Round(1000*micros/float64(max(1, n))) / 1e6 }
	use := api.TimeUse{LongestMS: float64(c.longest) / 1000, GameMS: mean(float64(c.think)/1000, c.games), ByMoveMS: []float64{}}
	var moves, micros int64
	last := 0
	for ply, n := range c.moves {
		moves, micros = moves+n, micros+c.micros[ply]
		use.ByMoveMS = append(use.ByMoveMS, mean(float64(c.micros[ply]), n))
		if n > 0 {
			last = ply + 1
		}
	}
	use.MeanMS, use.ByMoveMS = mean(float64(micros), moves), use.ByMoveMS[:last]
	return use
}
