package tally

import (
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/input"
)

// ruleCounts counts the rated games by their rules.
type ruleCounts struct{ othello, reversi, anti int64 }

// add counts a game. It refuses to mix anti-othello with the others, since skill at one says little of skill at
// the other.
func (c *ruleCounts) add(rules board.Rules) error {
	switch rules {
	case board.AntiOthello:
		c.anti++
	case board.Reversi:
		c.reversi++
	default:
		c.othello++
	}
	if c.anti > 0 && c.othello+c.reversi > 0 {
		return input.Errorf("some games are anti-othello and some are not; rate them apart, or give a table that lacks them a column of rules")
	}
	return nil
}
