package eval

import (
	"bytes"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
)

// positions returns the positions of some random games, and as many random boards.
func positions(games int) (all []board.Position) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range games {
		for p := board.Othello.Start(); !p.Over(); {
			var moved bool
			p, moved = p.Follow(board.Square(rng.IntN(64)))
			if moved {
				taken, own := rng.Uint64()|rng.Uint64()&-rng.Uint64N(2)|0x1818000000, rng.Uint64()
				all = append(all, p, board.Position{Mover: taken & own, Other: taken &^ own})
			}
		}
	}
	return all
}

// With random values, reading any wrong entry changes the sum.
func randomValues() [][Knots]int16 {
	rng, values := rand.New(rand.NewPCG(3, 4)), make([][Knots]int16, Parameters())
	for i := 1; i < len(values); i++ {
		for knot := range Knots {
			values[i][knot] = int16(2*rng.IntN(33) - 32)
		}
	}
	return values
}

func TestAssemblyAndGoScoreAlike(t *testing.T) {
	if !useAssembly {
		t.Skip("this build or CPU runs no assembly")
	}
	w := New(randomValues())
	for _, p := range positions(200) {
		table, moves, replies := w.tables[PhaseOf(p.Mover, p.Other)], p.Moves(), p.Pass().Moves()
		if fast, portable := w.layout.sum(table, p.Mover, p.Other, moves, replies), w.layout.sumPortable(table, p.Mover, p.Other, moves, replies); fast != portable {
			t.Fatalf("%v: %d in assembly, %d in Go", p, fast, portable)
		}
	}
}

func TestScoreIsTheSumOfActiveParameters(t *testing.T) {
	values := randomValues()
	w := New(values)
	for _, p := range positions(50) {
		var parameters [Features]int32
		low, high := ActiveParameters(p.Mover, p.Other, &parameters)
		want := 0
		for _, i := range parameters {
			want += int(values[i][low]+values[i][high]) / 2
		}
		switch {
		case p.Over():
			want = Disc * p.Margin(p.Turn)
		case p.Moves() == 0:
			want = -w.Score(p.Other, p.Mover)
		}
		if got := w.Score(p.Mover, p.Other); got != want {
			t.Fatalf("%v scores %d, want %d", p, got, want)
		}
	}
}

func TestMirrorImagesScoreAlike(t *testing.T) {
	w := New(randomValues())
	for _, p := range positions(50) {
		want := w.Score(p.Mover, p.Other)
		for _, q := range []board.Position{
			p.Canonical(), {Mover: bits.Reverse64(p.Mover), Other: bits.Reverse64(p.Other)}, {Mover: bits.ReverseBytes64(p.Mover), Other: bits.ReverseBytes64(p.Other)},
		} {
			if got := w.Score(q.Mover, q.Other); got != want {
				t.Fatalf("%v scores %d, and its image %v scores %d", p, want, q, got)
			}
		}
	}
}

func TestBuiltinWeightsAreSmallAndSane(t *testing.T) {
	if len(builtinFile) > 3_000_000 {
		t.Errorf("the weights take %d bytes", len(builtinFile))
	}
	p := board.Othello.Start()
	if score := Builtin().Score(p.Mover, p.Other); max(score, -score) > 2*Disc {
		t.Errorf("the start scores %d", score)
	}
	for _, name := range []string{"d3", "c3", "b3", "b2", "f5", "a3", "a1"} {
		move, _ := board.ParseSquare(name)
		p, _ = p.Play(move)
	}
	if score := Builtin().Score(p.Mover, p.Other); score > -4*Disc {
		t.Errorf("White has given a corner away, and scores %d", score)
	}
}

func TestDecodeReversesEncode(t *testing.T) {
	values := randomValues()
	values[5] = [Knots]int16{-32768, 32767, -32768}
	for _, c := range []struct {
		values [][Knots]int16
		fits   bool
	}{{values, true}, {values[:9], false}, {append(values, [Knots]int16{}), false}} {
		var file bytes.Buffer
		if err := Encode(&file, c.values); err != nil {
			t.Fatal(err)
		}
		if got, err := decode(&file); c.fits != (err == nil) || c.fits && !slices.Equal(got, values) {
			t.Errorf("%d values came back as %d, with error %v", len(c.values), len(got), err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(builtinFile[:1000])
	f.Fuzz(func(t *testing.T, file []byte) {
		if values, err := decode(bytes.NewReader(file)); err == nil && len(values) != Parameters() {
			t.Errorf("got %d values", len(values))
		}
	})
}

func BenchmarkScore(b *testing.B) {
	w, all := Builtin(), positions(4)
	for i := 0; b.Loop(); i++ {
		w.Score(all[i%256].Mover, all[i%256].Other)
	}
}

func BenchmarkUnpack(b *testing.B) {
	for b.Loop() {
		values, _ := decode(bytes.NewReader(builtinFile))
		newLayout()
		New(values)
	}
}
