package paircodec

import (
	"fmt"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/game/screen"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// screened has every part of a screening.
var screened = func() referee.Pair {
	p := example
	p.Games[0].Screening = &referee.Screening{
		Start: board.Othello.Start(), Asking: 3, Judging: 4, Repeats: [2]referee.Repeats{{Asked: 9, Changed: 2}},
		Differences: []referee.Difference{{Ply: 1, Move: 45, Values: [2]screen.Centidiscs{-2, 300}, Exact: true}},
		Faults:      [2]referee.AskFault{1: {Ply: 2, Termination: referee.Time, Watchdog: 7, Cause: "a"}},
	}
	return p
}()

func TestStoredLayoutOfAScreening(t *testing.T) {
	const want = "0000001008000000" + "0000000810000000" + "00" + "0304" + "090200" + "000002" + "02070161" + "01adfeff2c01"
	field := encodeScreening(&screened.Games[0])
	check.Equal(t, "the field", fmt.Sprintf("%x", field), want)
	pairs, err := decode(Append(nil, &screened))
	check.NoError(t, err)
	check.Equal(t, "read back", pairs[0], screened)
	for cut := range len(field) {
		r, g := reader{rest: field[:cut]}, screened.Games[0]
		if decodeScreening(&r, &g, 1); r.failed == (cut == len(field)-6) {
			t.Errorf("cut to %d bytes, failed is %v", cut, r.failed)
		}
	}
}
