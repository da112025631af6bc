package engine_test

import (
	"crypto/sha256"
	"fmt"
	"math/bits"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bots"
	"github.com/outflank-reversi/outflank/engine/record"
)

func antiPlayer(t *testing.T, name string, limit engine.Limit) engine.Player {
	t.Helper()
	b, _ := engine.Lookup(name)
	b, ok := b.Under(board.AntiOthello)
	if !ok {
		t.Fatalf("%s cannot play anti-othello", name)
	}
	return b.New(limit)
}

// As for TestGoldenGames, a change of a digest needs a new version.
func TestGoldenAntiGames(t *testing.T) {
	golden := map[string]string{
		"random 1":     "abb290867b0c6cf2",
		"greedy 1":     "a1484803672bc679",
		"positional 1": "29ec5027875ffe08",
		"mcts 1":       "6b98df71d3e4dd33",
		"search 4":     "91c7c8f39a4858a8",
	}
	for _, b := range engine.Builtins() {
		digest := sha256.New()
		for i, limit := range []engine.Limit{{Depth: 4, Nodes: 100}, {Depth: 2, Nodes: 200}, {Depth: 3}, {Nodes: 1}} {
			game, _ := play(t, board.AntiOthello, uint64(i), antiPlayer(t, b.Name, limit), antiPlayer(t, b.Name, limit))
			digest.Write([]byte(game))
		}
		name := fmt.Sprint(b.Name, " ", b.Version)
		if got := fmt.Sprintf("%.8x", digest.Sum(nil)); got != golden[name] {
			t.Errorf("%s plays %s, want %s", name, got, golden[name])
		}
	}
}

func TestBuiltinsPlayToHaveTheFewestDiscs(t *testing.T) {
	for _, c := range [][2]string{{"greedy", "random"}, {"positional", "random"}, {"mcts", "random"}, {"search", "random"}, {"search", "positional"}} {
		limit := engine.Limit{Depth: 3}
		if c[0] == "mcts" {
			limit = engine.Limit{Nodes: 100}
		}
		strong, weak, wins := antiPlayer(t, c[0], limit), antiPlayer(t, c[1], limit), 0
		for seed := uint64(1); seed <= 20; seed++ {
			if _, margin := play(t, board.AntiOthello, seed, strong, weak); margin > 0 {
				wins++
			}
			if _, margin := play(t, board.AntiOthello, seed, weak, strong); margin < 0 {
				wins++
			}
		}
		if wins < 32 {
			t.Errorf("%s beat %s in only %d of 40 games", c[0], c[1], wins)
		}
	}
}

// fewestDiscsLead is the mover's final lead under perfect play, by plain minimax.
func fewestDiscsLead(p board.Position) int {
	if p.Over() {
		return -p.Margin(p.Turn)
	} else if p.Moves() == 0 {
		return -fewestDiscsLead(p.Pass())
	}
	best := -64
	for legal := p.Moves(); legal != 0; legal &= legal - 1 {
		next, _ := p.Play(board.Square(bits.TrailingZeros64(legal)))
		best = max(best, -fewestDiscsLead(next))
	}
	return best
}

func TestSearchSolvesAntiEndings(t *testing.T) {
	solved := 0
	for _, limit := range []engine.Limit{{}, {Nodes: 1_000_000}} {
		solver := antiPlayer(t, "search", limit).(*bots.AntiSearch)
		for seed := range uint64(30) {
			game, _ := play(t, board.AntiOthello, seed, antiPlayer(t, "random", limit), antiPlayer(t, "random", limit))
			_, p, _ := record.ParseTranscript(board.AntiOthello.Start(), game[:min(len(game), 2*51)])
			if bits.OnesCount64(p.Moves()) < 2 {
				continue
			}
			next, _ := p.Play(solver.Move(t.Context(), p))
			want := fewestDiscsLead(p)
			if discs, depth := solver.Verdict(); discs != float64(want) || depth != p.Empties() || -fewestDiscsLead(next) != want {
				t.Errorf("%v: it expects %v at depth %d and gets %d, want %d", p, discs, depth, -fewestDiscsLead(next), want)
			}
			solved++
		}
	}
	if solved < 40 {
		t.Errorf("only %d endings were tried", solved)
	}
}

func TestAntiSearchKeepsToItsTimeAndGivesNoEstimate(t *testing.T) {
	s := antiPlayer(t, "search", engine.Limit{MoveTime: time.Millisecond}).(*bots.AntiSearch)
	p := board.AntiOthello.Start()
	move := s.Move(t.Context(), p)
	if _, depth := s.Verdict(); p.Moves()&move.Bit() == 0 || depth != 0 {
		t.Errorf("it played %v, with a verdict at depth %d", move, depth)
	}
}

func TestALevelCannotPlayAntiOthello(t *testing.T) {
	b, _ := engine.Level(3)
	for rules, want := range map[board.Rules]bool{board.Othello: true, board.Reversi: true, board.AntiOthello: false} {
		if _, got := b.Under(rules); got != want {
			t.Errorf("%s: got %v", rules, got)
		}
	}
}
