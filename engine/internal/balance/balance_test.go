package balance

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
	"github.com/outflank-reversi/outflank/engine/internal/search"
)

func generate(t *testing.T, o Options) [][]board.Square {
	t.Helper()
	openings, err := Generate(t.Context(), o, func(int) {})
	if err != nil {
		t.Fatal(err)
	}
	return openings
}

func play(t *testing.T, moves []board.Square) board.Position {
	t.Helper()
	p := board.Othello.Start()
	for _, move := range moves {
		var legal bool
		p, legal = p.Play(move)
		if !legal || p.Moves() == 0 {
			t.Fatalf("%v: %v is illegal, or leaves no move", moves, move)
		}
	}
	return p
}

func TestOpeningsAreLegalAndDistinct(t *testing.T) {
	for _, plies := range []int{9, 12, MaxPlies} {
		seen := map[board.Position]bool{}
		for _, moves := range generate(t, Options{Count: 500, Plies: plies, Depth: 3, Window: 12, Threads: 2}) {
			p := play(t, moves)
			if len(moves) != plies {
				t.Fatalf("%v is not %d plies long", moves, plies)
			}
			seen[p.Canonical()] = true
		}
		if len(seen) != 500 {
			t.Errorf("%d plies: %d positions, want 500", plies, len(seen))
		}
	}
}

func TestOnlyTheSeedChangesTheOrder(t *testing.T) {
	o := Options{Count: 600, Plies: 8, Depth: 3, Window: 8, Seed: 3, Threads: 1}
	long := generate(t, o)
	o.Count, o.Threads = 400, 3
	if !slices.EqualFunc(generate(t, o), long[:400], slices.Equal) {
		t.Error("fewer openings on more threads are not the first of the same ones")
	}
	o.Seed++
	if slices.EqualFunc(generate(t, o), long[:400], slices.Equal) {
		t.Error("another seed gives the same openings")
	}
}

func TestStopsWhenTheSupplyIsUsedUp(t *testing.T) {
	all := map[board.Position]bool{}
	var visit func(p board.Position, plies int)
	visit = func(p board.Position, plies int) {
		if plies == 0 {
			all[p.Canonical()] = true
			return
		}
		for s := range board.Square(64) {
			if next, ok := p.Play(s); ok {
				visit(next, plies-1)
			}
		}
	}
	visit(board.Othello.Start(), 4)
	if got := generate(t, Options{Count: 1000, Plies: 4, Depth: 1, Window: 1000, Threads: 2}); len(got) != len(all) {
		t.Errorf("found %d of the %d positions", len(got), len(all))
	}
}

func TestOpeningsStayLevelUnderADeeperSearch(t *testing.T) {
	const count, depth, deeper = 50, 4, 6
	for _, plies := range []int{9, 10} {
		isLevel := func(p board.Position) bool {
			score := search.New(search.Limit{Depth: deeper}).ScoreByDepth(t.Context(), p)(deeper)
			return max(score, -score) <= 2*eval.Disc
		}
		ours, unfiltered, random := 0, 0, rand.NewPCG(1, 2)
		for _, moves := range generate(t, Options{Count: count, Plies: plies, Depth: depth, Window: 8, Threads: 2}) {
			if isLevel(play(t, moves)) {
				ours++
			}
			if l, ok := randomLine(random, plies); ok && isLevel(l.end) {
				unfiltered++
			}
		}
		if ours < count*3/4 || unfiltered > count/2 {
			t.Errorf("%d plies: %d of %d openings are level, and %d random lines", plies, ours, count, unfiltered)
		}
	}
}

func TestStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	openings, err := Generate(ctx, Options{Count: 1e6, Plies: 12, Depth: 2, Window: 8, Threads: 2}, func(int) { cancel() })
	if openings != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %d openings and %v", len(openings), err)
	}
}
