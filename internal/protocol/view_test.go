package protocol_test

import (
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestAViewHasItsOwnStartAndTheSameGame(t *testing.T) {
	for view, want := range map[protocol.View]string{
		"": "OX------XO X", protocol.Mirrored: "XO------OX X", protocol.Swapped: "XO------OX O", protocol.MirroredSwapped: "OX------XO O",
	} {
		p := protocol.GameStart{View: view}.UsualStart()
		check.Equal(t, "d4 to e5", p.String()[27:37]+p.String()[64:], want)
		turn := turnAfter(toPass + "e3")
		for _, move := range view.AppendMoves([]board.Square(nil), turn.Moves) {
			p, _ = p.Follow(move)
		}
		check.Equal(t, "turned back", view.Position(p), turn.Position)
	}
}
