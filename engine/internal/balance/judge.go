package balance

import "github.com/outflank-reversi/outflank/engine/internal/eval"

// A window is in sevenths of a disc.
const windowDisc = 7

// isBalanced wants the score within the window at every second depth up to the
// last. Most lines thus fail cheaply, and a score that wavers is not trusted.
func isBalanced(score func(depth int) int, depth, window int) bool {
	for d := 2 - depth%2; d <= depth; d += 2 {
		if s := score(d); max(s, -s)*windowDisc > window*eval.Disc {
			return false
		}
	}
	return true
}
