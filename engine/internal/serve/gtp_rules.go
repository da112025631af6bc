package serve

import (
	"errors"
	"fmt"
	"math/bits"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
)

// answerRulesQuery answers the commands by which GoGui, which knows only Go, has an engine keep the rules.
func (g *gtp) answerRulesQuery(command string) (string, error) {
	p := g.position
	switch command {
	case "final_score":
		return finalScore(p), nil
	case "gogui-rules_game_id":
		return "Othello", nil
	case "gogui-rules_board_size":
		return "8", nil
	case "gogui-rules_side_to_move":
		return p.Turn.String(), nil
	case "gogui-rules_board":
		// GoGui has row 1 at the bottom, and reads from the top.
		squares := strings.ReplaceAll(p.String(), "-", ".")
		var rows []string
		for row := 7; row >= 0; row-- {
			rows = append(rows, squares[8*row:8*row+8])
		}
		return strings.Join(rows, "\n"), nil
	case "gogui-rules_legal_moves":
		return legalMoves(p), nil
	case "gogui-rules_final_result":
		return finalResult(p), nil
	}
	return "", errors.New("unknown command")
}

// legalMoves is empty only when the game is over. GoGui matches squares in upper case.
func legalMoves(p board.Position) string {
	if p.Moves() == 0 && !p.Over() {
		return "pass"
	}
	var moves []string
	for legal := p.Moves(); legal != 0; legal &= legal - 1 {
		moves = append(moves, board.Square(bits.TrailingZeros64(legal)).String())
	}
	return strings.ToUpper(strings.Join(moves, " "))
}

func discs(p board.Position) (black, white int) {
	if p.Turn == board.White {
		p = p.Pass()
	}
	return bits.OnesCount64(p.Mover), bits.OnesCount64(p.Other)
}

// finalScore gives the empty squares to the winner, once there is one. Until then it is the lead in discs.
func finalScore(p board.Position) string {
	black, white := discs(p)
	lead := black - white
	if p.Over() {
		lead = p.Margin(board.Black)
	}
	switch {
	case lead > 0:
		return fmt.Sprintf("B+%d", lead)
	case lead < 0:
		return fmt.Sprintf("W+%d", -lead)
	}
	return "0"
}

func finalResult(p board.Position) string {
	verdict := "Draw"
	switch lead := p.Margin(board.Black); {
	case !p.Over():
		verdict = "The game is not over"
	case lead > 0:
		verdict = fmt.Sprintf("Black wins by %d", lead)
	case lead < 0:
		verdict = fmt.Sprintf("White wins by %d", -lead)
	}
	black, white := discs(p)
	return fmt.Sprintf("%s. Black has %d discs and White %d.", verdict, black, white)
}
