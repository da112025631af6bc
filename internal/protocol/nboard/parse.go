package nboard

import (
	"bytes"
	"math"
	"strconv"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
)

// splitAnswer reads "F5/1.5/0.1", or "f5 1.5 0.1" as Edax writes it.
func splitAnswer(text []byte) (move, eval []byte) {
	word, rest := protocol.CutWord(text)
	if move, rest, slashed := bytes.Cut(word, []byte("/")); slashed {
		eval, _, _ = bytes.Cut(rest, []byte("/"))
		return move, eval
	}
	eval, _ = protocol.CutWord(rest)
	return word, eval
}

// readEval returns hundredths of a disc. Of two numbers such as "1.5,2.0" it reads the first.
func readEval(text []byte) (int16, bool) {
	text, _, _ = bytes.Cut(text, []byte(","))
	if len(text) == 0 {
		return 0, false
	}
	discs, err := strconv.ParseFloat(string(text), 64)
	if err != nil || !(math.Abs(discs) <= math.MaxInt16/100) {
		return 0, false
	}
	return int16(math.Round(100 * discs)), true
}

// readReport reads the "PV EVAL GAMES DEPTH" of a search or book line. A depth
// such as 100% or 97%W is a search to the end of the game.
func readReport(text []byte, empties int) (report protocol.Answer, ok bool) {
	line, text := protocol.CutWord(text)
	eval, text := protocol.CutWord(text)
	_, text = protocol.CutWord(text)
	depth, _ := protocol.CutWord(text)
	report.Eval, report.HasEval = readEval(eval)
	plies, digits := 0, 0
	for ; digits < min(3, len(depth)) && depth[digits]-'0' < 10; digits++ {
		plies = 10*plies + int(depth[digits]-'0')
	}
	if bytes.HasPrefix(depth[digits:], []byte("%")) {
		plies = empties
	}
	report.Depth = uint8(min(plies, empties))
	report.Move, ok = board.ParseSquare(string(line[:min(2, len(line))]))
	return report, ok
}
