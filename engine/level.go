package engine

import (
	"github.com/outflank-reversi/outflank/engine/internal/bots"
	"github.com/outflank-reversi/outflank/engine/internal/search"
)

// Levels is the number of the strongest level.
const Levels = len(levels)

// One ply of the evaluation is already no beginner, so the first levels also
// misjudge each move by up to blur discs. A change here raises search's version.
var levels = [...]struct{ depth, blur int }{{1, 28}, {1, 13}, {1, 6}, {1, 0}, {2, 0}, {4, 0}, {6, 0}, {8, 0}, {11, 0}, {14, 0}}

// Level gives search at a fixed strength, from 1 for a beginner to Levels. It
// ignores limits, and always answers a position with the same move.
func Level(level int) (Builtin, bool) {
	if level < 1 || level > Levels {
		return Builtin{}, false
	}
	b, _ := Lookup("search")
	l := levels[level-1]
	b.limit = nil
	b.player = func(search.Limit, map[string]int) Player { return bots.NewSearch(search.Limit{Depth: l.depth}, l.blur) }
	return b, true
}
