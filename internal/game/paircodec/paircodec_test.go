package paircodec

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
)

var example = referee.Pair{Key: 0x0102030405060708, Rep: 300, OpeningPlies: 1, Games: [2]referee.Game{
	{Squares: [64]board.Square{37, 43}, Plies: 2, Margin: -4, Think: [2]time.Duration{1, 2}},
	{Squares: [64]board.Square{37}, Plies: 1, Margin: 64, Termination: referee.Time, Watchdog: 5, Cause: "late"},
}}

// annotated has every optional part.
var annotated = func() referee.Pair {
	p := example
	p.Games[0].Notes[1] = referee.Note{Micros: 300, Evaluation: referee.Evaluation{Eval: -2, Evaluated: true, Depth: 8}}
	p.Games[1].Evidence, p.Games[1].TimeScale = referee.Evidence{Dialogue: "> a", Stderr: "b"}, 1500
	return p
}()

func decode(data []byte) (pairs []referee.Pair, err error) {
	err = Each(data, func(p *referee.Pair, _ []byte) error {
		pairs = append(pairs, *p)
		return nil
	})
	return pairs, err
}

func TestStoredLayout(t *testing.T) {
	const want = "0807060504030201" + "ac02" + "01" + "00fc02252b0102" + "02400125000005046c617465"
	if got := fmt.Sprintf("%x", Append(nil, &example)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestStoredLayoutOfTheOptionalParts(t *testing.T) {
	const want = "0807060504030201" + "ac02" + "01" + "30fc02252b0102" + "ac02" + "11feff" + "c2400125000005046c617465" + "033e20610162" + "dc0b"
	data := Append(nil, &annotated)
	if got := fmt.Sprintf("%x", data); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if pairs, err := decode(data); err != nil || pairs[0] != annotated {
		t.Errorf("got %+v, %v", pairs, err)
	}
}

func TestEveryTruncationIsMalformed(t *testing.T) {
	data := Append(nil, &annotated)
	for n := 1; n < len(data); n++ {
		if _, err := decode(data[:n]); !errors.Is(err, ErrMalformed) {
			t.Errorf("%d bytes gave %v", n, err)
		}
	}
}

func FuzzEach(f *testing.F) {
	f.Add(Append(Append(nil, &example), &annotated))
	f.Fuzz(func(t *testing.T, data []byte) {
		pairs, _ := decode(data)
		for _, p := range pairs {
			_ = p.Verify(referee.Terms{Start: board.Othello.Start()}, nil)
			if again, err := decode(Append(nil, &p)); err != nil || again[0] != p {
				t.Fatalf("%+v came back as %+v, %v", p, again, err)
			}
		}
	})
}
