package gamefile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// extra is a field that a Game has beyond its record. It has one name as a
// key or a column, and another as a tag.
type extra struct {
	key, tag string
	get      func(*Game) string // empty if the game has none
	set      func(*Game, string) error
}

func textExtra(key, tag string, field func(*Game) *string) extra {
	return extra{key, tag, func(g *Game) string { return *field(g) }, func(g *Game, value string) error {
		*field(g) = value
		return nil
	}}
}

var extras = []extra{
	textExtra("id", "GameId", func(g *Game) *string { return &g.ID }),
	{"opening_plies", "OpeningPlies", func(g *Game) string { return unlessZero(float64(g.OpeningPlies)) }, (*Game).setOpeningPlies},
	textExtra("cause", "Cause", func(g *Game) *string { return &g.Cause }),
	textExtra("worker", "Worker", func(g *Game) *string { return &g.Worker }),
	textExtra("black_identity", "BlackIdentity", func(g *Game) *string { return &g.BlackIdentity }),
	textExtra("white_identity", "WhiteIdentity", func(g *Game) *string { return &g.WhiteIdentity }),
	{"time_scale", "TimeScale", func(g *Game) string { return unlessZero(g.TimeScale) }, (*Game).setTimeScale},
}

func unlessZero(n float64) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

// number reads a number within bounds, as a spreadsheet may spell it.
func number(field, text string, low, high float64) (float64, error) {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil {
		n, err = strconv.ParseFloat(strings.NewReplacer(",", ".", "−", "-", "'", "").Replace(text), 64)
	}
	if err != nil || !(n >= low && n <= high) {
		return 0, fmt.Errorf("%s is %.20q, not a number from %g to %g", field, text, low, high)
	}
	return n, nil
}

func whole(field, text string, low, high int) (int, error) {
	if n, err := strconv.Atoi(text); err == nil && n >= low && n <= high {
		return n, nil
	}
	n, err := number(field, text, float64(low), float64(high))
	if err == nil && n != math.Trunc(n) {
		err = fmt.Errorf("%s is %.20q, not a whole number", field, text)
	}
	return int(n), err
}

// setOpeningPlies needs the moves to be there.
func (g *Game) setOpeningPlies(text string) (err error) {
	g.OpeningPlies, err = whole("opening_plies", text, 0, len(g.Moves))
	return err
}

func (g *Game) setTimeScale(text string) (err error) {
	g.TimeScale, err = number("time_scale", text, 0, 1e6)
	return err
}

// setMargin comes after the result, and implies one if there is none.
func (g *Game) setMargin(text string) error {
	margin, err := whole("margin", text, -64, 64)
	if g.Margin, g.HasMargin = margin, true; !g.HasResult {
		g.Result, g.HasResult = float64(referee.Halves(margin))/2, true
	}
	return err
}

// setPlay takes the three fields that say what was played. Any may be empty.
func (g *Game) setPlay(rules, start, moves string) (err error) {
	g.Rules = board.Rules(strings.ToLower(strings.TrimSpace(rules)))
	if g.Rules != "" && g.Rules != board.Othello && g.Rules != board.Reversi {
		return fmt.Errorf("the rules are %.20q, not othello or reversi", rules)
	}
	if start == "" {
		start, moves = cutPosition(moves)
	}
	if start != "" {
		if g.Start, err = record.ParsePosition(start); err != nil {
			return err
		}
	} else {
		g.Start = cmp.Or(g.Rules, rulesOfMoves(moves)).Start()
	}
	g.Moves, _, err = record.ParseTranscript(g.Start, moves)
	return err
}

// cutPosition splits off a board and a side to move that come before the moves.
func cutPosition(text string) (position, moves string) {
	const shortest = 16 // squares, of a 4x4 board
	squares := len(text) - len(strings.TrimLeft(text, "-XO*xo."))
	if squares < shortest {
		return "", text
	}
	rest := text[squares:]
	if side := strings.TrimLeft(rest, " \t"); squares != 65 && side != "" {
		rest = side[1:]
	}
	return text[:len(text)-len(rest)], strings.TrimPrefix(rest, ";")
}

// rulesOfMoves goes by the first move, which is in the centre only under reversi.
func rulesOfMoves(moves string) board.Rules {
	moves = strings.TrimLeft(moves, "1. \t")
	if first, ok := board.ParseSquare(moves[:min(2, len(moves))]); ok && board.Reversi.Start().Moves()&first.Bit() != 0 {
		return board.Reversi
	}
	return board.Othello
}

const maxTags = 200

// setOther takes an extra by its key, and anything else as a tag.
func (g *Game) setOther(key, value string) error {
	for _, e := range extras {
		if e.key == key {
			return e.set(g, value)
		}
	}
	return g.addTag(key, value)
}

// addTag keeps the first of two tags with one name.
func (g *Game) addTag(name, value string) error {
	if len(g.Tags) == maxTags {
		return fmt.Errorf("the game has more than the limit of %d other fields", maxTags)
	}
	if value != "" && !slices.ContainsFunc(g.Tags, func(tag record.Tag) bool { return tag.Name == name }) {
		g.Tags = append(g.Tags, record.Tag{Name: name, Value: value})
	}
	return nil
}
