package explain

import (
	"slices"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/opening"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func ids(s *Sample) (all []string) {
	for _, g := range s.games {
		all = append(all, g.id)
	}
	slices.Sort(all)
	return all
}

func TestASampleIsWholePairsInAnyOrder(t *testing.T) {
	games := playPairs(200, 1, nil, nil)
	sample := sampleOf(t, games, 21)
	check.Equal(t, "games judged", len(sample.Games), 20)
	check.Equal(t, "games played", sample.counts.Played, 400)
	for i := 0; i < 20; i += 2 {
		check.Equal(t, "the neighbour's pair", sample.games[i+1].pair, sample.games[i].pair)
	}
	slices.Reverse(games)
	if !slices.Equal(ids(sampleOf(t, games, 20)), ids(sample)) || !slices.Equal(ids(sampleOf(t, games, 0).First(20)), ids(sample)) {
		t.Error("the sample depends on the order, or is no part of a larger one")
	}
}

func TestARepeatedGameCountsOnce(t *testing.T) {
	games := playPairs(1, 1, nil, nil)
	turned, swapped := *games[0], *games[0]
	turned.Moves = opening.Symmetry(1).AppendMoves(nil, turned.Moves)
	swapped.Black, swapped.White = swapped.White, swapped.Black
	counts := sampleOf(t, append(games, &turned, &swapped), 0).counts
	check.Equal(t, "repeated", counts.Repeated, 1)
	check.Equal(t, "judged", counts.Judged, 3)
}

func TestAntiOthelloIsRefused(t *testing.T) {
	g := playPairs(1, 1, nil, nil)[0]
	g.Rules = board.AntiOthello
	if err := NewSampler("bot", 0).Add(g); !input.IsError(err) {
		t.Errorf("got %v", err)
	}
}
