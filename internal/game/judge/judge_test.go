package judge

import (
	"context"
	"errors"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
)

// playedGame is a game of a level against itself, after eight random moves.
func playedGame(rules board.Rules, level int, seed uint64) Game {
	b, _ := engine.Level(level)
	return selfPlay(rules, b.New(engine.Limit{}), seed)
}

func selfPlay(rules board.Rules, player engine.Player, seed uint64) Game {
	random := rand.New(rand.NewPCG(seed, 1))
	g := Game{Start: rules.Start(), OpeningPlies: 8}
	for p := g.Start; !p.Over(); {
		if p.Moves() == 0 {
			p = p.Pass()
		}
		legal := p.Moves()
		for range random.IntN(bits.OnesCount64(legal)) {
			legal &= legal - 1
		}
		move := board.Square(bits.TrailingZeros64(legal))
		if len(g.Moves) >= g.OpeningPlies {
			move = player.Move(context.Background(), p)
		}
		g.Moves = append(g.Moves, move)
		p, _ = p.Play(move)
	}
	return g
}

var light = Effort{Depth: 4, Solve: 13}

func TestExactJudgementsAgreeWithSolvingEveryMove(t *testing.T) {
	for seed := range uint64(20) {
		g := playedGame(board.Othello, 1+int(seed%4), seed)
		g.Moves = g.Moves[:len(g.Moves)-int(seed%3)*4] // some games are unfinished
		judgements, err := g.judge(t.Context(), g.FirstJudged(), light)
		if err != nil || len(judgements) != len(g.Moves)-8 {
			t.Fatalf("seed %d: %d judgements, %v", seed, len(judgements), err)
		}
		for _, v := range judgements {
			if v.Loss() < 0 || (v.Loss() == 0) != (v.Best == v.Played) || !v.Exact && v.Before.Empties() <= light.Solve {
				t.Fatalf("seed %d: %+v", seed, v)
			}
			if !v.Exact {
				continue
			}
			solved := Effort{Solve: 64}
			all := engine.Judge(t.Context(), v.Before, engine.Limit{Depth: SolveEmpties})
			played, best, _ := Two(t.Context(), v.Before, v.Played, v.Best, solved)
			if v.BestDiscs != all[0].Discs || v.BestDiscs != best.Discs || v.PlayedDiscs != played.Discs {
				t.Fatalf("seed %d: %+v, but the moves are worth %v", seed, v, all)
			}
		}
	}
}

func TestJudgementsDoNotDependOnWhatCameBefore(t *testing.T) {
	g := playedGame(board.Othello, 3, 1)
	first, _ := g.judge(t.Context(), 8, light)
	_, _ = playedGame(board.Othello, 3, 2).judge(t.Context(), 8, light)
	if again, _ := g.judge(t.Context(), 8, light); !slices.Equal(first, again) {
		t.Errorf("first %v, then %v", first, again)
	}
	for _, v := range first {
		alone, _ := Move(t.Context(), v.Before, v.Played, light)
		if !v.Forced() && (alone.PlayedDiscs != v.PlayedDiscs || alone.BestDiscs != v.BestDiscs) {
			t.Errorf("alone %+v, in its game %+v", alone, v)
		}
	}
}

func TestTheFirstDiscsOfReversiAreNotJudged(t *testing.T) {
	g := playedGame(board.Reversi, 2, 1)
	g.Moves, g.OpeningPlies = g.Moves[:6], 0
	if all, err := g.Judge(t.Context()); err != nil || len(all) != 2 || all[0].Ply != 4 {
		t.Errorf("got %v, %v", all, err)
	}
}

func TestIllegalMovesAndEndedContextsFail(t *testing.T) {
	if _, err := Move(t.Context(), board.Othello.Start(), 0, light); err == nil {
		t.Error("a1 was judged")
	}
	if _, err := One(t.Context(), board.Othello.Start(), 0, light); err == nil {
		t.Error("a1 was valued")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Locally(ctx, []Game{playedGame(board.Othello, 1, 1)}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
