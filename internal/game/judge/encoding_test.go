package judge

import (
	"bytes"
	"slices"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
)

func TestJudgementsSurviveTheTripAndPassTheChecks(t *testing.T) {
	for seed := range uint64(6) {
		g := playedGame(board.Othello, 1+int(seed), seed)
		g.OpeningPlies = 44
		if seed == 0 {
			g.Moves, g.OpeningPlies = g.Moves[:12], 8
		}
		var read Game
		if text, _ := g.MarshalText(); read.UnmarshalText(text) != nil || read.Key() != g.Key() {
			t.Fatalf("%s came back as %v", text, read)
		}
		judgements, _ := g.Judge(t.Context())
		if got, err := read.Unpack(Pack(judgements)); err != nil || !slices.Equal(got, judgements) {
			t.Errorf("seed %d: got %v, %v, want %v", seed, got, err, judgements)
		}
		if err := g.Verify(Pack(judgements)); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestWrongJudgementsAreRefused(t *testing.T) {
	g := playedGame(board.Othello, 2, 1)
	g.OpeningPlies = 44
	sound, _ := g.Judge(t.Context())
	for name, spoil := range map[string]func([]Judgement) []Judgement{
		"one missing":          func(v []Judgement) []Judgement { return v[1:] },
		"an illegal best move": func(v []Judgement) []Judgement { v[0].Best = 27; return v },
		"an unsolved ending":   func(v []Judgement) []Judgement { v[0].Exact = false; return v },
		"a broken chain":       func(v []Judgement) []Judgement { v[0].PlayedDiscs -= 2; v[0].BestDiscs -= 2; return v },
		"all even, unsearched": func(v []Judgement) []Judgement {
			for i := range v {
				v[i].Best, v[i].PlayedDiscs, v[i].BestDiscs = v[i].Played, 0, 0
			}
			return v
		},
	} {
		if g.Verify(Pack(spoil(slices.Clone(sound)))) == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func FuzzEncodings(f *testing.F) {
	g := playedGame(board.Reversi, 1, 1)
	g.OpeningPlies = 52
	text, _ := g.MarshalText()
	judgements, _ := g.Judge(f.Context())
	f.Add(text, Pack(judgements))
	f.Fuzz(func(t *testing.T, text, packed []byte) {
		var g Game
		if g.UnmarshalText(text) != nil {
			return
		} else if err := g.Check(); err != nil {
			t.Fatal(err)
		}
		if all, _ := g.Unpack(packed); g.Verify(packed) == nil && !bytes.Equal(Pack(all), packed) {
			t.Errorf("%x came back as %x", packed, Pack(all))
		}
	})
}
