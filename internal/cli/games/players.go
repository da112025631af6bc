package games

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/yamlread"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/report/explain"
)

// Bounds on the search for names to suggest.
const (
	maxCountedPlayers = 100_000
	maxSearchedGames  = 100_000
	maxListedPlayers  = 8
)

// playerCounts counts each player's games, in order to suggest a name for --engine.
type playerCounts map[string]int

func (p playerCounts) add(g *gamefile.Game) {
	for _, name := range explain.Players(g) {
		if len(p) < maxCountedPlayers || p[name] > 0 {
			p[name]++
		}
	}
}

// busiestFirst returns the names, by their number of games.
func (p playerCounts) busiestFirst() []string {
	return slices.SortedFunc(maps.Keys(p), func(a, b string) int { return cmp.Or(p[b]-p[a], cmp.Compare(a, b)) })
}

func (p playerCounts) list() string {
	var quoted []string
	for _, name := range p.busiestFirst()[:min(len(p), maxListedPlayers)] {
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	if len(p) > maxListedPlayers {
		quoted = append(quoted, "and "+report.Count(int64(len(p)-maxListedPlayers))+" more")
	}
	return strings.Join(quoted, ", ")
}

func (p playerCounts) noGamesOf(source, engine string) error {
	if len(p) == 0 {
		return input.Errorf("%s has no games of %q to explain", source, engine)
	} else if closest, ok := yamlread.Closest(engine, p.busiestFirst()); ok {
		return input.Errorf("%s has no games of %q; did you mean %q?", source, engine, closest)
	}
	return input.Errorf("%s has no games of %q; its players are %s", source, engine, p.list())
}

// missingEngine returns the error for a missing --engine, which lists the players of the first games.
func missingEngine(source string, games gamefile.Source) error {
	players, count, enough := playerCounts{}, 0, errors.New("enough games were read")
	err := games(func(g *gamefile.Game) error {
		players.add(g)
		count++
		if count == maxSearchedGames {
			return enough
		}
		return nil
	})
	if err != nil && count < maxSearchedGames {
		return err
	} else if len(players) == 0 {
		return input.Errorf("%s has no games to explain", source)
	}
	return input.Errorf("--engine is missing; the players of %s are %s", source, players.list())
}
