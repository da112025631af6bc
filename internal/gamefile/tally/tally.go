// Package tally adds up games from files, in memory that grows with the
// pairings and not with the games.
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

const (
	// MaxPlayers bounds a fit, whose time grows with the cube of their number.
	MaxPlayers = 5000
)

// Tally is ready for use as it is.
type Tally struct {
	names   []string
	totals  []report.Totals
	players map[string]int
	// pairings has, for each player and each earlier one, their place in results plus one.
	pairings [][]int32
	results  []rating.Result
	repeats  repeats

	// open is the last game, if it may be the first of a pair.
	open struct {
		pair            string
		pairing, halves int
	}
	games, nameless, alone int64
}

func (l *Tally) player(name string) (int, error) {
	i, known := l.players[name]
	if !known {
		if i = len(l.names); i == MaxPlayers {
			return 0, input.Errorf("the games have more than the limit of %d players; rate fewer files at once", MaxPlayers)
		}
		l.players[name], l.names, l.totals = i, append(l.names, name), append(l.totals, report.Totals{})
		l.pairings = append(l.pairings, make([]int32, i))
	}
	return i, nil
}

// Add counts a game. Two in a row with the same Pair count as one.
func (l *Tally) Add(g *gamefile.Game) error {
	switch {
	case !g.HasResult:
		return nil // its reader has warned of it
	case g.Black == "" || g.White == "":
		l.nameless++
		return nil
	case g.Black == g.White:
		l.alone++
		return nil
	case l.players == nil:
		l.players = map[string]int{}
	}
	black, err := l.player(g.Black)
	if err != nil {
		return err
	}
	white, err := l.player(g.White)
	if err != nil {
		return err
	}
	l.games++
	l.totals[black].Add(totals(g, g.Halves(), g.Margin))
	l.totals[white].Add(totals(g, 2-g.Halves(), -g.Margin))
	a, b, halves := black, white, g.Halves()
	if black > white {
		a, b, halves = white, black, 2-halves
	}
	if l.pairings[b][a] == 0 {
		l.results = append(l.results, rating.Result{A: a, B: b, Distinct: 1})
		l.pairings[b][a] = int32(len(l.results))
	}
	at := l.pairings[b][a] - 1
	if r, open := &l.results[at], &l.open; g.Pair != "" && g.Pair == open.pair && int(at) == open.pairing {
		r.Singles[open.halves]--
		r.Pairs[open.halves+halves]++
		l.repeats.addPair(g, at, open.halves+halves)
		open.pair = ""
	} else {
		r.Singles[halves]++
		open.pair, open.pairing, open.halves = g.Pair, int(at), halves
	}
	l.repeats.addGame(g, at, black)
	return nil
}

func totals(g *gamefile.Game, halves, margin int) report.Totals {
	t := report.Totals{Games: 1, Wins: int64(halves / 2), Draws: int64(halves % 2)}
	if halves == 0 && g.Forfeit() {
		t.Forfeits = 1
	}
	if g.HasMargin {
		t.Margin, t.Margins = int64(margin), 1
	}
	return t
}

// lookalikes warns of names that may be one player's.
func (l *Tally) lookalikes() (warnings []string) {
	first := map[string]string{}
	for _, name := range l.names {
		key := strings.TrimRight(strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(name))), " "), ".")
		if other, has := first[key]; !has {
			first[key] = name
		} else if len(warnings) < 10 {
			warnings = append(warnings, fmt.Sprintf("%q and %q are rated as two players; if they are one, spell them alike", other, name))
		}
	}
	return warnings
}

// Rate ranks the players by rating. The anchor may be empty.
func (l *Tally) Rate(anchor string) (*report.Ratings, error) {
	r, zero := &report.Ratings{Games: l.games, Warnings: []string{}}, slices.Index(l.names, anchor)
	if l.games == 0 && l.nameless > 0 {
		return nil, input.Errorf("the games do not name their players, so there is nobody to rate")
	} else if l.games == 0 {
		return nil, input.Errorf("there is no finished game between two players to rate")
	} else if anchor != "" && zero < 0 {
		return nil, input.Errorf("--anchor: no player is named %q; leave it out to see the names", anchor)
	}
	repeated := l.repeats.discount(l.results)
	warn := func(when bool, format string, args ...any) {
		if when {
			r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
		}
	}
	warn(l.nameless > 0, "left out %s without both names", report.Counted(l.nameless, "game"))
	warn(l.alone > 0, "left out %s of a player against itself", report.Counted(l.alone, "game"))
	warn(repeated > 0.05, "%.0f%% of the games repeat earlier ones and do not narrow the intervals", math.Floor(100*repeated))
	field := report.Field{Names: l.names, Totals: l.totals, Table: rating.Rate(len(l.names), l.results, zero), Listed: func(int) bool { return true }}
	r.Standings, _ = field.Standings(field.Table.Ahead)
	r.Warnings = append(append(r.Warnings, l.lookalikes()...), report.Unconnected(r.Standings)...)
	return r, nil
}
