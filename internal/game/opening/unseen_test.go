package opening

import (
	"bytes"
	"math"
	"testing"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// drawUnseen returns an unseen book, and the positions that it reaches.
func drawUnseen(t *testing.T, rules board.Rules, o spec.Openings, stored []byte, seed byte) (spec.Openings, []byte, positionSet) {
	t.Helper()
	const count = 40
	seen, err := NewSource(rules, o, stored)
	if err != nil {
		t.Fatal(err)
	}
	o, book, err := Unseen(t.Context(), seen, [32]byte{seed}, count)
	if err != nil {
		t.Fatal(err)
	}
	drawn, err := NewSource(rules, o, book)
	if err != nil {
		t.Fatal(err)
	}
	positions := positionSet{}
	for rep := range int64(count) {
		positions.add(follow(drawn.Append(nil, 1, rep)))
	}
	if len(positions) != count {
		t.Fatalf("%s: only %d positions differ", rules, len(positions))
	}
	return o, book, positions
}

func TestUnseenOpeningsFollowTheSeedAndAvoidThoseSeen(t *testing.T) {
	for _, rules := range spec.RuleSets() {
		o, first, positions := drawUnseen(t, rules, spec.Openings{}, nil, 1)
		_, again, _ := drawUnseen(t, rules, spec.Openings{}, nil, 1)
		_, other, _ := drawUnseen(t, rules, spec.Openings{}, nil, 2)
		if !bytes.Equal(first, again) || bytes.Equal(first, other) {
			t.Errorf("%s: the seed does not decide the book", rules)
		}
		// The same seed would give the same book, had that not been played.
		_, _, later := drawUnseen(t, rules, o, first, 1)
		for p := range later {
			if !positions.add(p) {
				t.Errorf("%s: %v has been seen", rules, p)
			}
		}
		if _, longer, _ := drawUnseen(t, rules, spec.Openings{Random: int(first[0])}, nil, 1); longer[0] == first[0] {
			t.Errorf("%s: any opening of %d plies may have been seen", rules, first[0])
		}
	}
}

func TestADeeperSearchFindsUnseenOpeningsLevel(t *testing.T) {
	_, _, positions := drawUnseen(t, board.Othello, spec.Openings{}, nil, 3)
	var lead float64
	for p := range positions {
		lead += math.Abs(engine.Judge(t.Context(), p, engine.Limit{Depth: 8})[0].Discs) / float64(len(positions))
	}
	t.Logf("the mean lead is %.1f discs", lead)
	if lead > 4.5 {
		t.Errorf("the mean lead is %.1f discs", lead)
	}
}
