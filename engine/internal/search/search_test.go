package search

import (
	"context"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

func TestSolvesFFO(t *testing.T) {
	problems := strings.Split(strings.TrimSpace(testenv.Data(t, "ffo/fforum-1-19.obf")), "\n")
	if len(problems) != 19 {
		t.Fatalf("%d problems, want 19", len(problems))
	}
	for i, line := range problems {
		var p board.Position
		for s := range board.Square(64) {
			if line[s] == line[65] {
				p.Mover |= s.Bit()
			} else if line[s] != '-' {
				p.Other |= s.Bit()
			}
		}
		s := searcher{NewBudget(t.Context(), Limit{}, 256)}
		moves := order(nil, p.Mover, p.Other, p.Moves())
		score := s.root(moves, 0, true)
		found := fmt.Sprintf("%s:%+d;", strings.ToUpper(moves[0].square.String()), score)
		if !strings.Contains(line, found) || !strings.HasPrefix(line[70:], found[2:]) {
			t.Errorf("FFO %d: found %s in %s", i+1, found, line[67:])
		}
		if solved, ok := Solve(t.Context(), p); solved != score || !ok {
			t.Errorf("FFO %d: Solve gave %d, %v; want %d", i+1, solved, ok, score)
		}
	}
}

func minimax(p board.Position) int {
	if p.Over() {
		return p.Margin(p.Turn)
	}
	if p.Moves() == 0 {
		return -minimax(p.Pass())
	}
	best := -64
	for s := range board.Square(64) {
		if next, ok := p.Play(s); ok {
			best = max(best, -minimax(next))
		}
	}
	return best
}

func TestEndgameMovesArePerfect(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 60 {
		p := board.Othello.Start()
		for p.Empties() > 8 && !p.Over() {
			p, _ = p.Follow(board.Square(rng.IntN(64)))
		}
		if p.Moves() == 0 {
			continue
		}
		next, _ := p.Play(Best(t.Context(), p, Limit{Depth: 2}))
		if got, want := -minimax(next), minimax(p); got != want {
			t.Errorf("%v: the move keeps %d of %d", p, got, want)
		}
	}
}

func TestBudgetIsExact(t *testing.T) {
	for _, nodes := range []int64{1, 255, 256, 1000} {
		b, taken := NewBudget(t.Context(), Limit{Nodes: nodes}, 256), int64(0)
		for b.Spend() {
			taken++
		}
		if taken != nodes || b.Spend() {
			t.Errorf("a budget of %d gave %d nodes", nodes, taken)
		}
	}
}

func TestCancelledSearchStillMoves(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p := board.Othello.Start()
	if move := Best(ctx, p, Limit{Depth: 60}); bits.OnesCount64(p.Moves()&move.Bit()) != 1 {
		t.Errorf("%v is illegal", move)
	}
}
