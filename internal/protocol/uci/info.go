package uci

import (
	"math"
	"strconv"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// searchReports gathers the info lines of one search.
type searchReports struct {
	// byMove has the last report whose line begins with each move, and withoutLine the last that has no line.
	byMove      [64]protocol.Answer
	withoutLine protocol.Answer
}

// add reads what follows "info". It keeps a score in hundredths of a disc, which is "cp" or "cd". A "mate" score has
// no margin, so only its depth is kept. A line whose score is only a bound is from an unfinished search.
func (r *searchReports) add(text []byte, empties int) {
	var report protocol.Answer
	into, scored := &r.withoutLine, false
	for word, text := protocol.CutWord(text); len(word) > 0; word, text = protocol.CutWord(text) {
		value, _ := protocol.CutWord(text)
		switch string(word) {
		case "string", "lowerbound", "upperbound", "currmove":
			return
		case "depth":
			if n, ok := readNumber(value); ok {
				report.Depth = uint8(max(0, min(n, float64(empties))))
			}
		case "score":
			scored = true
		case "cp", "cd":
			if n, ok := readNumber(value); ok && math.Abs(n) <= math.MaxInt16 {
				report.Eval, report.HasEval = int16(math.Round(n)), true
			}
		case "pv":
			if move, ok := board.ParseSquare(string(value)); ok {
				into = &r.byMove[move]
			}
		}
	}
	if scored || report.Depth > 0 && !into.HasEval {
		*into = report
	}
}

func readNumber(text []byte) (float64, bool) {
	n, err := strconv.ParseFloat(string(text), 64)
	return n, err == nil && !math.IsNaN(n)
}

// answer returns what was last said about the move.
func (r *searchReports) answer(move board.Square) protocol.Answer {
	answer := r.byMove[move]
	if answer == (protocol.Answer{}) {
		answer = r.withoutLine
	}
	answer.Move = move
	return answer
}
