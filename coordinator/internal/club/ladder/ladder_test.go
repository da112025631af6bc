package ladder

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestOneGame(t *testing.T) {
	// The first player is on rung 1 with 1700 Elo, and expects a score of 0.7597 against the second, on rung 4 with 1500.
	for margin, want := range map[int][2]Standing{
		8:  {{"a", Place{1, 1707.69}, 1, 0, 0}, {"d", Place{4, 1492.31}, 0, 0, 1}},
		0:  {{"a", Place{1, 1691.69}, 0, 1, 0}, {"d", Place{4, 1508.31}, 0, 1, 0}},
		-2: {{"a", Place{1, 1675.69}, 0, 0, 1}, {"d", Place{2, 1524.31}, 1, 0, 0}},
	} {
		var l Ladder
		first, _, _, second := l.Add("a"), l.Add("b"), l.Add("c"), l.Add("d")
		first.Elo = 1700
		l.Rate(first, second, margin)
		first.Elo, second.Elo = math.Round(100*first.Elo)/100, math.Round(100*second.Elo)/100
		if got := [2]Standing{*first, *second}; got != want {
			t.Errorf("a margin of %d gave %v, want %v", margin, got, want)
		}
	}
}

func TestEloIsOnlyEverPassedOn(t *testing.T) {
	var l Ladder
	for _, name := range "abcde" {
		l.Add(string(name))
	}
	random, total := rand.New(rand.NewPCG(1, 1)), 0.0
	for range 500 {
		order := random.Perm(5)
		l.Rate(l.Standings()[order[0]], l.Standings()[order[1]], 2*random.IntN(3)-2)
	}
	for i, s := range l.Standings() {
		total += s.Elo
		if s.Rung != i+1 {
			t.Errorf("%s is listed as %d, but has rung %d", s.Name, i+1, s.Rung)
		}
	}
	if math.Abs(total-5*initialElo) > 1e-6 {
		t.Errorf("the players have %v Elo together", total)
	}
}
