package judge

import (
	"bytes"
	"slices"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
)

func TestVerdictsSurviveTheTripAndPassTheChecks(t *testing.T) {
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
		verdicts, _ := g.Judge(t.Context())
		if got, err := read.Unpack(Pack(verdicts)); err != nil || !slices.Equal(got, verdicts) {
			t.Errorf("seed %d: got %v, %v, want %v", seed, got, err, verdicts)
		}
		if err := g.Verify(Pack(verdicts)); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestWrongVerdictsAreRefused(t *testing.T) {
	g := playedGame(board.Othello, 2, 1)
	g.OpeningPlies = 44
	sound, _ := g.Judge(t.Context())
	for name, spoil := range map[string]func([]Verdict) []Verdict{
		"one missing":          func(v []Verdict) []Verdict { return v[1:] },
		"an illegal best move": func(v []Verdict) []Verdict { v[0].Best = 27; return v },
		"an unsolved ending":   func(v []Verdict) []Verdict { v[0].Exact = false; return v },
		"a broken chain":       func(v []Verdict) []Verdict { v[0].PlayedDiscs -= 2; v[0].BestDiscs -= 2; return v },
		"all even, unsearched": func(v []Verdict) []Verdict {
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
	verdicts, _ := g.Judge(f.Context())
	f.Add(text, Pack(verdicts))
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
