package record

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/engine/board"
)

// formatFEN writes a position in Edax's dialect of FEN: rows from 8 down to 1,
// with p for Black and P for White.
func formatFEN(p board.Position) string {
	squares := strings.NewReplacer("X", "p", "O", "P").Replace(p.String())
	rows := make([]string, 8)
	for i := range rows {
		rows[7-i] = squares[8*i : 8*i+8]
	}
	text := strings.Join(rows, "/")
	for run := 8; run > 0; run-- {
		text = strings.ReplaceAll(text, strings.Repeat("-", run), strconv.Itoa(run))
	}
	return fmt.Sprintf("%s %c - - 0 1", text, "bw"[p.Turn&1])
}

var fenSquares = strings.NewReplacer("p", "X", "P", "O",
	"1", "-", "2", "--", "3", "---", "4", "----", "5", "-----", "6", "------", "7", "-------", "8", "--------")

// parseFEN is the reverse of formatFEN. It also accepts the plain 64 squares that
// some programs put in a FEN tag.
func parseFEN(text string) (board.Position, error) {
	if !strings.Contains(text, "/") {
		return ParsePosition(text)
	}
	fields := append(strings.Fields(text), "")
	rows := strings.Split(fenSquares.Replace(fields[0]), "/")
	if len(rows) != 8 {
		return board.Position{}, unsupportedSize(strconv.Itoa(len(rows)))
	}
	slices.Reverse(rows)
	p, err := ParsePosition(strings.Join(rows, "") + fields[1])
	if err != nil || slices.ContainsFunc(rows, func(row string) bool { return len(row) != 8 }) {
		return board.Position{}, fmt.Errorf("the FEN %.90q is not eight rows of p, P and digits, then b or w", text)
	}
	return p, nil
}
