package chat

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

const answerForm = `End your answer with a line of the form "Move: <square>".`

// DefaultPrompt is stored in each engine that has no prompt of its own, so a change to it never mixes games.
const DefaultPrompt = `You are playing Othello (Reversi) on an 8x8 board. {rules}

Columns are a to h from the left, and rows 1 to 8 from the top. A square is named by its column and then its row. X is a black disc, O a white disc, and - an empty square.

{board}

Moves so far: {history}
You play {side}, and it is your turn.
Your legal moves are: {legal}

Choose the legal move that gives you the best chance to win. ` + answerForm

// Placeholders returns the texts for a prompt's placeholders, by name.
func Placeholders(t protocol.Turn, rules board.Rules) map[string]string {
	history := make([]string, len(t.Moves))
	for i, move := range t.Moves {
		history[i] = move.String()
	}
	return map[string]string{
		"rules":    rulesText(rules),
		"board":    diagram(t.Position),
		"position": t.Position.String(),
		"side":     [...]string{board.Black: "Black (X)", board.White: "White (O)"}[t.Position.Turn],
		"legal":    legalMoves(t.Position),
		"history":  cmp.Or(strings.Join(history, " "), "none"),
	}
}

func rulesText(rules board.Rules) string {
	const flipping = "A move places a disc so that it encloses a straight line of the opponent's discs between itself and " +
		"another of your discs, and all discs enclosed in that way are flipped to your colour. A player with no legal move passes. " +
		"When neither player can move, the player with the "
	switch rules {
	case board.Reversi:
		return "The first four discs are placed on the four centre squares, and flip nothing. " + flipping + "most discs wins."
	case board.AntiOthello:
		return "This is the variant anti-Othello. " + flipping + "FEWEST discs wins."
	}
	return flipping + "most discs wins."
}

func diagram(p board.Position) string {
	var text strings.Builder
	text.WriteString("  a b c d e f g h")
	for s, disc := range p.String()[:64] {
		if s%8 == 0 {
			fmt.Fprintf(&text, "\n%d", 1+s/8)
		}
		fmt.Fprintf(&text, " %c", disc)
	}
	return text.String()
}

func legalMoves(p board.Position) string {
	var squares []string
	for s, legal := board.Square(0), p.Moves(); s < 64; s++ {
		if legal&s.Bit() != 0 {
			squares = append(squares, s.String())
		}
	}
	return strings.Join(squares, ", ")
}
