package screen

import (
	"context"
	"errors"
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// valued returns a disagreement with so many empty squares, and values in discs.
func valued(empties int, first, second Centidiscs) Disagreement {
	return Disagreement{Position: board.Position{Mover: ^uint64(0) << empties}, Values: [2]Centidiscs{100 * first, 100 * second}}
}

// disagreements plays a game of the built-in positional against itself, and lists where greedy would move otherwise.
func disagreements(t *testing.T) (all []Disagreement) {
	var players [2]engine.Player
	for i, name := range []string{"positional", "greedy"} {
		builtin, _ := engine.Lookup(name)
		players[i] = builtin.New(engine.Limit{})
	}
	for p := board.Othello.Start(); !p.Over(); {
		if p.Moves() == 0 {
			p = p.Pass()
		}
		moves := [2]board.Square{players[0].Move(t.Context(), p), players[1].Move(t.Context(), p)}
		if moves[0] != moves[1] {
			all = append(all, Disagreement{Position: p, Moves: moves})
		}
		p, _ = p.Play(moves[0])
	}
	return all
}

func TestAsksOnlyWhereThereIsAChoiceToJudge(t *testing.T) {
	check.Equal(t, "the start", Asks(board.Othello.Start()), true)
	check.Equal(t, "reversi's first disc", Asks(board.Reversi.Start()), false)
	forced := board.Position{Mover: 0x0000_0018_1800_0001, Other: 2}
	check.Equal(t, "legal moves", bits.OnesCount64(forced.Moves()), 1)
	check.Equal(t, "a forced move", Asks(forced), false)
}

func TestLead(t *testing.T) {
	check.Equal(t, "4 discs in a level opening", valued(48, 2, -2).Lead(), 200)
	check.Equal(t, "a blunder", valued(40, -20, 10).Lead(), -400)
	check.Equal(t, "a win for a loss in the ending", valued(10, 2, -2).Lead(), 184)
	check.Equal(t, "20 more discs in a won ending", valued(10, 40, 20).Lead(), 334)
}

func TestSurplusIsTheLeadThatDoesNotBearOnWhoWins(t *testing.T) {
	check.Equal(t, "4 discs in a level opening", valued(48, 2, -2).Surplus(), 0)
	check.Equal(t, "a win for a loss in the ending", valued(10, 2, -2).Surplus(), 8)
	check.Equal(t, "20 more discs in a won ending", valued(10, 40, 20).Surplus(), 332)
	check.Equal(t, "20 fewer in a lost one", valued(10, -40, -20).Surplus(), -332)
}

func TestLeadFollowsTheValuesAndFavoursNeitherEngine(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 10_000 {
		empties, a, b := rng.IntN(61), Centidiscs(rng.IntN(129)-64), Centidiscs(rng.IntN(129)-64)
		lead := valued(empties, a, b).Lead()
		if lead*(a-b) < 0 || lead != -valued(empties, b, a).Lead() || lead != valued(empties, -b, -a).Lead() || lead > clip/2 {
			t.Fatalf("%d against %d with %d empty squares leads by %d", a, b, empties, lead)
		}
	}
}

func TestScorePairAddsUpByPhase(t *testing.T) {
	s := ScorePair([]Disagreement{valued(41, 20, 0), valued(41, 20, 0), valued(40, 0, 20), valued(21, 0, 20), valued(20, 20, 0)})
	check.Equal(t, "phases", s, Score{800, -800, 400})
	check.Equal(t, "total", s.Total(), 400)
	check.Equal(t, "an empty board and a full one", [2]int{PhaseOf(64), PhaseOf(0)}, [2]int{0, 2})
}

func TestJudgeSolvesTheEndingAndIgnoresOrder(t *testing.T) {
	all := disagreements(t)
	n := len(all)
	for i := range n {
		d := all[n-1-i]
		all = append(all, Disagreement{Position: d.Position, Moves: [2]board.Square{d.Moves[1], d.Moves[0]}})
	}
	all = append(all, all[0])
	check.NoError(t, Judge(t.Context(), all))
	check.Equal(t, "a repeat", all[2*n], all[0])
	for i, d := range all[:n] {
		check.Equal(t, "swapped values", all[2*n-1-i].Values, [2]Centidiscs{d.Values[1], d.Values[0]})
		check.Equal(t, "exact", d.Exact, d.Position.Empties() <= 16)
		if next, _ := d.Position.Play(d.Moves[1]); d.Exact {
			margin, err := engine.Solve(t.Context(), next)
			check.NoError(t, err)
			check.Equal(t, "the solved value", d.Values[1], Centidiscs(-100*margin))
		}
	}
}

// If this fails after a change to the search or to this package, raise Version.
func TestScoresOfThisVersionDoNotChange(t *testing.T) {
	all := disagreements(t)
	check.NoError(t, Judge(t.Context(), all))
	check.Equal(t, "score", ScorePair(all), map[int]Score{4: {4087, 6096, 2800}}[Version])
}

func TestJudgeFails(t *testing.T) {
	if Judge(t.Context(), []Disagreement{{Position: board.Othello.Start(), Moves: [2]board.Square{0, 1}}}) == nil {
		t.Error("illegal moves were judged")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Judge(ctx, disagreements(t)); !errors.Is(err, context.Canceled) {
		t.Errorf("after its context ended, Judge returned %v", err)
	}
}

func TestNearJudge(t *testing.T) {
	solved := valued(10, 0, 0)
	solved.Exact = true
	check.Equal(t, "gaps", MeasureGaps([]Disagreement{valued(30, 1, 2), valued(30, 30, 0), solved}), Gaps{2, 900})
	check.Equal(t, "small gaps", Gaps{200, 200 * 140}.NearJudge(), true)
	check.Equal(t, "too few to tell", Gaps{199, 199 * 140}.NearJudge(), false)
	check.Equal(t, "enough to suspect", Gaps{199, 199 * 140}.MayBeNearJudge(), true)
	check.Equal(t, "large gaps", Gaps{200, 200 * 190}.NearJudge(), false)
}
