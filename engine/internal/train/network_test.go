package train

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

func networkDigest(t *testing.T, tr *Trainer) string {
	t.Helper()
	fitted, err := tr.Fit(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	digest := sha256.New()
	if err := fitted.Encode(digest); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%.8x", digest.Sum(nil))
}

// If the digest changes, `engine train --network` no longer reproduces the built-in network: train it again, and
// change networkFormat.
func TestAPlanDecidesTheNetwork(t *testing.T) {
	const golden = "7319681246bd33d9"
	plan := Plan{Seed: 7, Games: 240, Depth: 2, Network: true}
	unbroken, resumed := &Trainer{Plan: plan}, &Trainer{Plan: plan}
	files := rounds(t, unbroken, plan.Rounds(), 1)
	whole := networkDigest(t, unbroken)

	defer func(was bool) { useAssembly = was }(useAssembly)
	useAssembly = false
	for _, file := range files[:12] {
		if err := resumed.Load(bytes.NewReader(file)); err != nil {
			t.Fatal(err)
		}
	}
	rounds(t, resumed, plan.Rounds(), 3)
	if again := networkDigest(t, resumed); whole != golden || again != golden {
		t.Errorf("got %s, and %s when resumed on three threads without assembly; want %s", whole, again, golden)
	}
}

func TestTheDeeperRoundsRepeatNoGame(t *testing.T) {
	plan := Plan{Seed: 1, Games: 400 * networkRounds, Depth: 1, Network: true}
	games, err := plan.round(shallowRounds).play(t.Context(), eval.BuiltinNetwork(), 2, func() {})
	seen := map[[20]board.Square]bool{}
	for _, g := range games {
		seen[[20]board.Square(g.Moves[:])] = true
	}
	if len(seen) != 400 || err != nil {
		t.Errorf("400 games begin in %d ways, with the error %v", len(seen), err)
	}
}

func TestFittingANetworkLowersTheHeldOutError(t *testing.T) {
	tr := &Trainer{Plan: Plan{Seed: 1, Games: 600 * networkRounds, Depth: 1, Network: true}}
	rounds(t, tr, 2, 2)
	fitted, err := tr.Fit(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	got, _ := tr.HeldOut(fitted)
	if blank, _ := tr.HeldOut(eval.NewNetwork()); got.Positions < 500 || got.RMSDiscs() > 0.7*blank.RMSDiscs() {
		t.Errorf("%d positions are missed by %.1f discs, and by %.1f without weights", got.Positions, got.RMSDiscs(), blank.RMSDiscs())
	}
}
