package balance

import "github.com/outflank-reversi/outflank/engine/internal/eval"

// Options.Window is in sevenths of a disc.
const windowUnitsPerDisc = 7

// isBalanced reports whether the score is within the window at every second depth
// up to depth. Most lines thus fail at a cheap depth, and a line whose score
// swings between depths is rejected.
func isBalanced(score func(depth int) int, depth, window int) bool {
	for d := 2 - depth%2; d <= depth; d += 2 {
		if s := score(d); max(s, -s)*windowUnitsPerDisc > window*eval.Disc {
			return false
		}
	}
	return true
}
