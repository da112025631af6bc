// Package tally rates the players in files of games, in memory that grows with the
// pairings and not with the games.
//
// A tournament's own standings are summed elsewhere, since there the engines and the
// schedule are known and every game is in a pair. Here players appear as the games are
// read, and a game may lack a partner, a margin or moves. Both end in report.Field,
// which ranks the players.
package tally

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// maxPlayers bounds the time to fit ratings, which grows with the cube of the number of players.
const maxPlayers = 5000

// Tally sums the results of games. Its zero value is ready to use.
type Tally struct {
	// Progress, unless nil, is told the share of Rate's work that is done.
	Progress func(share float64)

	names   []string
	totals  []report.Totals
	players map[string]int
	// pairings[b][a], for players a < b, is 1 plus the index of their entry in results, or
	// 0 if they have not met.
	pairings [][]int32
	results  []rating.Result
	repeats  repeatFinder
	rules    ruleCounts

	// previous is the last game added. Its pair is empty unless the next game could
	// complete that pair.
	previous struct {
		pair            string
		pairing, halves int
	}
	games                int64 // the games that are rated
	nameless, selfPlayed int64 // games left out, for a missing name or the same name twice
}

func (t *Tally) playerIndex(name string) (int, error) {
	i, known := t.players[name]
	if !known {
		i = len(t.names)
		if i == maxPlayers {
			return 0, input.Errorf("the games have more than the limit of %d players; rate fewer files at once", maxPlayers)
		}
		t.players[name], t.names, t.totals = i, append(t.names, name), append(t.totals, report.Totals{})
		t.pairings = append(t.pairings, make([]int32, i))
	}
	return i, nil
}

// Add counts a game. Two games in a row with the same players and the same Pair are
// rated as one pair.
func (t *Tally) Add(g *gamefile.Game) error {
	switch {
	case !g.HasResult:
		return nil // gamefile.Read has warned of the missing result
	case g.Black == "" || g.White == "":
		t.nameless++
		return nil
	case g.Black == g.White:
		t.selfPlayed++
		return nil
	case t.players == nil:
		t.players = map[string]int{}
	}
	if err := t.rules.add(g.Rules); err != nil {
		return err
	}
	black, err := t.playerIndex(g.Black)
	if err != nil {
		return err
	}
	white, err := t.playerIndex(g.White)
	if err != nil {
		return err
	}
	t.games++
	t.totals[black].Add(gameTotals(g, g.Halves(), g.Margin))
	t.totals[white].Add(gameTotals(g, 2-g.Halves(), -g.Margin))
	a, b, halves := black, white, g.Halves()
	if black > white {
		a, b, halves = white, black, 2-halves
	}
	if t.pairings[b][a] == 0 {
		t.results = append(t.results, rating.Result{A: a, B: b, Distinct: 1})
		t.pairings[b][a] = int32(len(t.results))
	}
	at := t.pairings[b][a] - 1
	r, previous := &t.results[at], &t.previous
	if g.Pair != "" && g.Pair == previous.pair && int(at) == previous.pairing {
		r.Singles[previous.halves]--
		r.Pairs[previous.halves+halves]++
		t.repeats.addPair(g, at, previous.halves+halves)
		previous.pair = ""
	} else {
		r.Singles[halves]++
		previous.pair, previous.pairing, previous.halves = g.Pair, int(at), halves
	}
	t.repeats.addGame(g, at, black)
	return nil
}

// gameTotals returns one game's Totals for the player who scored halves, in half
// points, and margin.
func gameTotals(g *gamefile.Game, halves, margin int) report.Totals {
	t := report.Totals{Games: 1, Wins: int64(halves / 2), Draws: int64(halves % 2)}
	if halves == 0 && g.Forfeit() {
		t.Forfeits = 1
	}
	if g.HasMargin {
		t.Margin, t.Margins = int64(margin), 1
	}
	return t
}

// similarNameWarnings warns of names that may be one player's.
func (t *Tally) similarNameWarnings() (warnings []string) {
	first := map[string]string{}
	for _, name := range t.names {
		key := strings.TrimRight(strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(name))), " "), ".")
		if other, has := first[key]; !has {
			first[key] = name
		} else if len(warnings) < 10 {
			warnings = append(warnings, fmt.Sprintf("%q and %q are rated as two players; if they are one, spell them alike", other, name))
		}
	}
	return warnings
}

// Rate ranks the players by rating. The player named anchor is rated 0; with an empty
// anchor, the mean is.
func (t *Tally) Rate(anchor string) (*report.Ratings, error) {
	r, anchorIndex := &report.Ratings{Games: t.games, Warnings: []string{}}, slices.Index(t.names, anchor)
	if t.games == 0 && t.nameless > 0 {
		return nil, input.Errorf("the games do not name their players, so there is nobody to rate")
	} else if t.games == 0 {
		return nil, input.Errorf("there is no finished game between two players to rate")
	} else if anchor != "" && anchorIndex < 0 {
		return nil, input.Errorf("--anchor: no player is named %q; leave it out to see the names", anchor)
	}
	repeated := t.repeats.discount(t.results)
	warn := func(when bool, format string, args ...any) {
		if when {
			r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
		}
	}
	warn(t.nameless > 0, "left out %s without both names", report.Plural(t.nameless, "game"))
	warn(t.selfPlayed > 0, "left out %s of a player against itself", report.Plural(t.selfPlayed, "game"))
	warn(t.rules.othello > 0 && t.rules.reversi > 0, "%s of reversi and %s of othello are rated together", report.Plural(t.rules.reversi, "game"), report.Count(t.rules.othello))
	warn(repeated > 0.05, "%.0f%% of the games repeat earlier ones and do not narrow the intervals", math.Floor(100*repeated))
	progress := t.Progress
	if progress == nil {
		progress = func(float64) {}
	}
	table := rating.RateWithProgress(len(t.names), t.results, anchorIndex, progress)
	field := report.Field{Names: t.names, Totals: t.totals, Table: table, Listed: func(int) bool { return true }}
	r.Standings, _ = field.Standings(field.Table.Compare)
	r.Warnings = append(append(r.Warnings, t.similarNameWarnings()...), report.Unconnected(r.Standings)...)
	return r, nil
}
