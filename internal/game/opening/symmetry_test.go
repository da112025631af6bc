package opening

import (
	"slices"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
)

func TestTheStartsSymmetries(t *testing.T) {
	start := board.Othello.Start()
	moves, end, _ := record.ParseTranscript(start, "f5d6c3d3c4f4f6f3")
	firstMoves, relative := map[board.Square]bool{}, map[board.Square]bool{}
	for rep := range int64(Symmetries) {
		black, white := SymmetryOf(rep, board.Black), SymmetryOf(rep, board.White)
		turned := white.AppendMoves(nil, moves)
		_, turnedEnd, err := record.ParseTranscript(start, record.FormatTranscript(turned))
		if err != nil || white.Position(start) != start || white.Position(end) != turnedEnd || white.Position(turnedEnd) != end {
			t.Errorf("symmetry %d does not turn a game into a game, and back: %v", white, err)
		}
		if !slices.Equal(AppendCanonical(nil, turned), AppendCanonical(nil, moves)) {
			t.Errorf("symmetry %d makes another game of it", white)
		}
		firstMoves[turned[0]], relative[black.Square(turned[0])] = true, true
	}
	if len(firstMoves) != Symmetries || len(relative) != Symmetries {
		t.Errorf("four pairs show White %d ways, and %d relative to Black", len(firstMoves), len(relative))
	}
}
