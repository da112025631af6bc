package train

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// rounds trains until last rounds have been played. It returns the files of the
// rounds that it played.
func rounds(t testing.TB, tr *Trainer, last, threads int) (files [][]byte) {
	t.Helper()
	for {
		if played, _ := tr.Played(); played == last {
			return files
		}
		fitted, err := tr.Fit(t.Context())
		var file bytes.Buffer
		if err := errors.Join(err, tr.Play(t.Context(), fitted, threads, func() {}), tr.Save(&file)); err != nil {
			t.Fatal(err)
		}
		files = append(files, file.Bytes())
	}
}

func digest(values [][eval.Knots]int16) string {
	var data []byte
	for _, knots := range values {
		for _, v := range knots {
			data = binary.LittleEndian.AppendUint16(data, uint16(v))
		}
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(data))
}

// If the digest changes, `engine train` no longer reproduces the built-in weights:
// train them again, and change patternFormat.
func TestAPlanDecidesTheWeights(t *testing.T) {
	const golden = "5bbf15568b67a34b"
	plan := Plan{Seed: 7, Games: 1000, Depth: 3}
	unbroken, resumed := &Trainer{Plan: plan}, &Trainer{Plan: plan}
	files := rounds(t, unbroken, 6, 1)
	for _, file := range files[:4] {
		if err := resumed.Load(bytes.NewReader(file)); err != nil {
			t.Fatal(err)
		}
	}
	rounds(t, resumed, 6, 3)
	if whole, again := unbroken.fitPatterns(t.Context()), resumed.fitPatterns(t.Context()); digest(whole) != golden || digest(again) != golden {
		t.Errorf("got %s, and %s when resumed on three threads; want %s", digest(whole), digest(again), golden)
	}
}

func TestFittingLowersTheHeldOutError(t *testing.T) {
	tr := &Trainer{Plan: Plan{Seed: 1, Games: 60_000, Depth: 1}}
	rounds(t, tr, 3, 2)
	_, after := tr.HeldOut(eval.New(tr.fitPatterns(t.Context())))
	_, before := tr.HeldOut(eval.NewNetwork())
	if got, blank := after[0], before[0]; !got.Exact || got.Positions < 200 || got.RMSDiscs() > 0.6*blank.RMSDiscs() {
		t.Errorf("%d solved positions are missed by %.1f discs, and by %.1f without weights", got.Positions, got.RMSDiscs(), blank.RMSDiscs())
	}
	training, validation := split(tr.rounds)
	fitted := map[*labelledGame]bool{}
	for _, g := range training {
		fitted[g] = true
	}
	for _, g := range validation {
		if fitted[g] {
			t.Fatal("a held-out game is fitted")
		}
	}
}

func minimax(p board.Position, depth int) (best board.Square, top int) {
	if depth == 0 || p.Over() {
		return 0, eval.Builtin().Score(p.Mover, p.Other)
	} else if p.Moves() == 0 {
		_, score := minimax(p.Pass(), depth)
		return 0, -score
	}
	top = -infinity
	for s := range board.Square(64) {
		if next, ok := p.Play(s); ok {
			if _, score := minimax(next, depth-1); -score > top {
				best, top = s, -score
			}
		}
	}
	return best, top
}

func TestAlphaBetaIsMinimax(t *testing.T) {
	ab, random := alphaBeta{weights: eval.Builtin()}, rand.NewPCG(1, 2)
	for range 2 {
		for p := board.Othello.Start(); p.Moves() != 0; p, _ = p.Play(randomMove(random, p.Moves())) {
			depth := 1 + randomBelow(random, 4)
			move, score := ab.best(p, depth)
			if wantMove, want := minimax(p, depth); move != wantMove || score != want {
				t.Fatalf("%v at depth %d: %v scores %d, want %v and %d", p, depth, move, score, wantMove, want)
			}
		}
	}
}

func TestACancelledRoundIsNotKept(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	tr := &Trainer{Plan: Plan{Games: 100_000, Depth: 1}}
	err := tr.Play(ctx, eval.Builtin(), 2, cancel)
	if played, _ := tr.Played(); played != 0 || !errors.Is(err, context.Canceled) {
		t.Errorf("%d rounds, and error %v", played, err)
	}
}

var small = Plan{Seed: 1, Games: 4000, Depth: 1}

func TestLoadRefusesOtherFiles(t *testing.T) {
	files := rounds(t, &Trainer{Plan: small}, 2, 1)
	flipped := bytes.Clone(files[0])
	flipped[len(flipped)-6] ^= 1
	for i, file := range [][]byte{nil, []byte("text"), files[0][:len(files[0])-1], flipped, files[1]} {
		if err := (&Trainer{Plan: small}).Load(bytes.NewReader(file)); !errors.Is(err, errDamaged) {
			t.Errorf("file %d gave %v", i, err)
		}
	}
	if err := (&Trainer{Plan: Plan{Seed: 2, Games: 4000, Depth: 1}}).Load(bytes.NewReader(files[0])); err == nil || !strings.Contains(err.Error(), "seed 1, 4000 games") {
		t.Errorf("another plan's file gave %v", err)
	}
}

func FuzzLoad(f *testing.F) {
	files := rounds(f, &Trainer{Plan: small}, 1, 1)
	f.Add(files[0])
	f.Fuzz(func(t *testing.T, file []byte) {
		tr := &Trainer{Plan: small}
		if tr.Load(bytes.NewReader(file)) == nil && len(tr.rounds[0][0].samples(nil)) != int(tr.rounds[0][0].Plies) {
			t.Error("a game does not replay")
		}
	})
}
