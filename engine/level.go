package engine

import (
	"github.com/outflank-reversi/outflank/engine/internal/bots"
	"github.com/outflank-reversi/outflank/engine/internal/search"
)

// Levels is the number of the strongest level.
const Levels = len(patternLevels) + len(networkLevels)

// patternLevels has the settings of the first levels. Even a one-ply search is too strong for a
// beginner, so the first levels add up to noise discs to each move's score, either
// way.
var patternLevels = [...]struct{ depth, noise int }{{1, 28}, {1, 13}, {1, 6}, {1, 0}, {2, 0}, {4, 0}, {6, 0}, {8, 0}, {11, 0}, {14, 0}}

// patternVersion is the Version of the patternLevels. They are a ruler, so they keep their
// moves, and their stored games, when "search" gets stronger.
const patternVersion = 2

// networkLevels has the nodes of the levels above those. They are "search" itself, and
// have its Version.
var networkLevels = [...]int64{100_000, 1_000_000}

// Level returns the built-in "search" player at a fixed strength, from 1 for a
// beginner to Levels, or false for a level outside that range. The player ignores
// limits, and always answers a position with the same move.
func Level(level int) (Builtin, bool) {
	if level < 1 || level > Levels {
		return Builtin{}, false
	}
	b, _ := Lookup("search")
	b.limit, b.antiPlayer = nil, nil
	if level > len(patternLevels) {
		limit := search.Limit{Nodes: networkLevels[level-len(patternLevels)-1]}
		b.player = func(search.Limit, map[string]int) Player { return bots.NewSearch(search.New(limit), 0) }
		return b, true
	}
	l := patternLevels[level-1]
	b.Version = patternVersion
	b.player = func(search.Limit, map[string]int) Player {
		return bots.NewSearch(search.NewOnPatterns(l.depth), l.noise)
	}
	return b, true
}
