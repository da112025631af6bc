package gamefile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

// listPunctuation turns the inside of a list, as JSON or Python writes it, into a
// transcript.
var listPunctuation = strings.NewReplacer(`"`, "", "'", "", "null", "pass", "None", "pass")

// parseRules returns the rules that text names, known or not.
func parseRules(text string) board.Rules {
	text = strings.TrimSpace(text)
	for _, rules := range spec.RuleSets() {
		if strings.EqualFold(text, string(rules)) {
			return rules
		}
	}
	return board.Rules(text)
}

// checkKnownRules accepts rules that are not stated.
func checkKnownRules(rules board.Rules) error {
	if rules != "" && !slices.Contains(spec.RuleSets(), rules) {
		return fmt.Errorf("the rules are %.20q, not othello, reversi or anti-othello", string(rules))
	}
	return nil
}

// setPlay sets the rules, the start and the moves from their text. Any of the three
// may be empty.
func (g *Game) setPlay(rules, start, moves string) (err error) {
	g.Rules = parseRules(rules)
	if err := checkKnownRules(g.Rules); err != nil {
		return err
	}
	if strings.HasPrefix(moves, "[") && strings.HasSuffix(moves, "]") {
		moves = listPunctuation.Replace(moves[1 : len(moves)-1])
	}
	if start == "" {
		start, moves = cutPosition(moves)
	}
	if start != "" {
		g.Start, err = record.ParsePosition(start)
		if err != nil {
			return err
		}
	} else {
		g.Start = cmp.Or(g.Rules, rulesOfMoves(moves)).Start()
	}
	g.Moves, _, err = record.ParseTranscript(g.Start, moves)
	return err
}

// cutPosition splits text into a leading position (a board and the side to move) and
// the moves after it. position is empty if text starts with none.
func cutPosition(text string) (position, moves string) {
	const shortest = 16 // the squares of a 4x4 board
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

// rulesOfMoves infers the rules from the first move, which is in the centre only under
// reversi.
func rulesOfMoves(moves string) board.Rules {
	moves = strings.TrimLeft(moves, "1. \t\n")
	if first, ok := board.ParseSquare(moves[:min(2, len(moves))]); ok && board.Reversi.Start().Moves()&first.Bit() != 0 {
		return board.Reversi
	}
	return board.Othello
}

// rulesOf infers the rules from a start position: only reversi starts with an empty
// centre square.
func rulesOf(start board.Position) board.Rules {
	if !referee.CentreFilled(start) {
		return board.Reversi
	}
	return board.Othello
}
