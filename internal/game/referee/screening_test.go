package referee

import (
	"math/bits"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
)

func TestVerifyChecksAScreening(t *testing.T) {
	start := board.Othello.Start()
	var g Game
	p := start
	for ; !p.Over(); g.Plies++ {
		g.Squares[g.Plies] = board.Square(bits.TrailingZeros64(ToMove(p).Moves()))
		p, _ = p.Follow(g.Squares[g.Plies])
	}
	g.finish(board.Othello.Margin(p, board.Black))
	second, _ := start.Play(g.Squares[0])
	other := board.Square(63 - bits.LeadingZeros64(second.Moves()))
	for name, spoil := range map[string]func(*Game){
		"":                            func(*Game) {},
		"none":                        func(g *Game) { g.Screening = nil },
		"another start":               func(g *Game) { g.Screening.Start = second },
		"an illegal move":             func(g *Game) { g.Screening.Differences[0].Move = 0 },
		"the move that was played":    func(g *Game) { g.Screening.Differences[0].Move = g.Squares[1] },
		"a turn of the opening":       func(g *Game) { g.Screening.Differences[0] = Difference{Ply: 0, Move: 37} },
		"a turn twice":                func(g *Game) { g.Screening.Differences = append(g.Screening.Differences, g.Screening.Differences[0]) },
		"too large a value":           func(g *Game) { g.Screening.Differences[0].Values[1] = -maxValue - 1 },
		"an answer after a fault":     func(g *Game) { g.Screening.Faults[board.White].Ply = 1 },
		"a fault at the other's turn": func(g *Game) { g.Screening.Faults[board.White].Ply = 4 },
	} {
		pair := Pair{OpeningPlies: 1, Games: [2]Game{g, g}}
		pair.Games[0].Screening = &Screening{Start: start}
		pair.Games[1].Screening = &Screening{Start: start, Differences: []Difference{{Ply: 1, Move: other}}, Faults: [2]AskFault{board.White: {Ply: 3, Termination: Crash}}}
		spoil(&pair.Games[1])
		if err := pair.Verify(Terms{Start: start, Screened: true}, g.Squares[:1]); (err == nil) != (name == "") {
			t.Errorf("%s: %v", name, err)
		}
		if pair.Verify(Terms{Start: start}, g.Squares[:1]) == nil {
			t.Errorf("%s: a match took it", name)
		}
	}
}
