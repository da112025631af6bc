package engine

import (
	"github.com/outflank-reversi/outflank/engine/internal/bots"
	"github.com/outflank-reversi/outflank/engine/internal/search"
)

// Levels is the number of the strongest level.
const Levels = len(levels)

// levels has the settings of each level. Even a one-ply search is too strong for a
// beginner, so the first levels add up to noise discs to each move's score, either
// way.
var levels = [...]struct{ depth, noise int }{{1, 28}, {1, 13}, {1, 6}, {1, 0}, {2, 0}, {4, 0}, {6, 0}, {8, 0}, {11, 0}, {14, 0}}

// levelVersion is the Version of every level. The levels are a ruler, so they keep their
// moves, and their stored games, when "search" gets stronger.
const levelVersion = 2

// Level returns the built-in "search" player at a fixed strength, from 1 for a
// beginner to Levels, or false for a level outside that range. The player ignores
// limits, and always answers a position with the same move.
func Level(level int) (Builtin, bool) {
	if level < 1 || level > Levels {
		return Builtin{}, false
	}
	b, _ := Lookup("search")
	l := levels[level-1]
	b.Version, b.limit, b.antiPlayer = levelVersion, nil, nil
	b.player = func(search.Limit, map[string]int) Player {
		return bots.NewSearch(search.NewOnPatterns(l.depth), l.noise)
	}
	return b, true
}
