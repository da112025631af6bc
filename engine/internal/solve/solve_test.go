package solve

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/testenv"
)

// ending plays at random until the given number of squares is empty or the game is
// over.
func ending(rng *rand.Rand, empties int) board.Position {
	p := board.Othello.Start()
	for p.Empties() > empties && !p.Over() {
		legal := p.Moves()
		if legal == 0 {
			p = p.Pass()
			continue
		}
		for range rng.IntN(bits.OnesCount64(legal)) {
			legal &= legal - 1
		}
		p, _ = p.Play(board.Square(bits.TrailingZeros64(legal)))
	}
	return p
}

// plainAlphaBeta is alpha-beta with none of the solver's short cuts.
func plainAlphaBeta(p board.Position, alpha, beta int) int {
	legal := p.Moves()
	if legal == 0 {
		if p.Over() {
			return p.Margin(p.Turn)
		}
		return -plainAlphaBeta(p.Pass(), -beta, -alpha)
	}
	for ; legal != 0 && alpha < beta; legal &= legal - 1 {
		next, _ := p.Play(board.Square(bits.TrailingZeros64(legal)))
		alpha = max(alpha, -plainAlphaBeta(next, -beta, -alpha))
	}
	return alpha
}

func TestAgreesWithPlainSearch(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	s := New(1 << 12) // small, so that entries are replaced
	for i := range 600 {
		p := ending(rng, i%12)
		want := plainAlphaBeta(p, -64, 64)
		alpha := max(-64, min(63, want+rng.IntN(13)-8))
		beta := min(64, alpha+1+rng.IntN(6))
		got, ok := s.Score(t.Context(), p.Mover, p.Other, alpha, beta, 0)
		if !ok || got != want && (got < want || got > alpha) && (got > want || got < beta) {
			t.Fatalf("%v from %d to %d: got %d, %v; the score is %d", p, alpha, beta, got, ok, want)
		}
		move, got, ok := s.Best(t.Context(), p.Mover, p.Other, -64, 64, 0)
		next, legal := p.Play(move)
		if !ok || got != want || legal != (p.Moves() != 0) || legal && -plainAlphaBeta(next, -64, 64) != want {
			t.Fatalf("%v: got %v, %d, %v; the score is %d", p, move, got, ok, want)
		}
	}
}

func TestFFO(t *testing.T) {
	text := testenv.Data(t, "ffo/fforum-1-19.obf") + testenv.Data(t, "ffo/fforum-20-39.obf")
	for _, threads := range []int{1, 4} {
		s, solved := NewThreaded(1<<20, threads), 0
		for g, err := range record.ReadOBF(strings.NewReader(text)) {
			if err != nil {
				t.Fatal(err)
			}
			if g.Start.Empties() > 19 {
				continue
			}
			move, score, ok := s.Best(t.Context(), g.Start.Mover, g.Start.Other, -64, 64, 0)
			if !ok || score != g.Scores[0].Lead || !slices.Contains(g.Scores, record.Score{Move: move, Lead: score}) {
				t.Errorf("%v on %d threads: got %v, %d, %v; want %v", g.Start, threads, move, score, ok, g.Scores[0])
			}
			solved++
		}
		if solved != 25 {
			t.Errorf("solved %d positions, want FFO 1 to 25", solved)
		}
	}
}

func TestThreadsAgreeWithOne(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	one, many := New(1<<16), NewThreaded(1<<16, 5)
	for i := range 12 {
		p := ending(rng, splitEmpties+i%3)
		want, _ := one.Score(t.Context(), p.Mover, p.Other, -64, 64, 0)
		// A search that gives up half-way must leave nothing false in the table.
		many.Score(t.Context(), p.Mover, p.Other, -64, 64, one.Nodes()/4)
		if got, ok := many.Score(t.Context(), p.Mover, p.Other, -64, 64, 0); got != want || !ok {
			t.Errorf("%v: got %d, %v; want %d", p, got, ok, want)
		}
	}
}

func TestResetForgetsEverything(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	used := New(1 << 14)
	// The epoch counter wraps round during the test.
	used.mainTable.epoch, used.threads[0].smallTable.epoch = locked-3, locked-3
	for range 6 {
		p, fresh := ending(rng, 14), New(1<<14)
		used.Score(t.Context(), p.Mover, p.Other, -64, 64, 0)
		used.Reset()
		got, _, _ := used.Best(t.Context(), p.Mover, p.Other, -64, 64, 0)
		want, _, _ := fresh.Best(t.Context(), p.Mover, p.Other, -64, 64, 0)
		if got != want || used.Nodes() != fresh.Nodes() {
			t.Errorf("%v: %v in %d nodes, but a new solver gives %v in %d", p, got, used.Nodes(), want, fresh.Nodes())
		}
	}
}

func TestGivesUp(t *testing.T) {
	p := ending(rand.New(rand.NewPCG(7, 8)), 40)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, threads := range []int64{1, 3} {
		s := NewThreaded(1<<16, int(threads))
		for ctx, maxNodes := range map[context.Context]int64{t.Context(): 200_000, ended: 0} {
			move, _, ok := s.Best(ctx, p.Mover, p.Other, -64, 64, maxNodes)
			if _, legal := p.Play(move); ok || !legal || s.Nodes() < maxNodes || s.Nodes() > threads*(maxNodes+2000) {
				t.Errorf("%d threads, bound %d: got %v, %v after %d nodes", threads, maxNodes, move, ok, s.Nodes())
			}
		}
	}
}

func TestSolvingAllocatesNothing(t *testing.T) {
	p, s := ending(rand.New(rand.NewPCG(9, 10)), 15), New(1<<16)
	if n := testing.AllocsPerRun(20, func() {
		s.Reset()
		s.Best(t.Context(), p.Mover, p.Other, -64, 64, 0)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// The children have too few empty squares for a selective search, so their scores
// cannot depend on the evaluation.
func TestSelectiveSearchesLeaveScoresExact(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 12))
	s, children := New(1<<20), New(1<<20)
	for range 8 {
		p, want := ending(rng, selectivities[maxSelectivity].empties), -64
		if p.Moves() == 0 {
			continue
		}
		for legal := p.Moves(); legal != 0; legal &= legal - 1 {
			next, _ := p.Play(board.Square(bits.TrailingZeros64(legal)))
			score, _ := children.Score(t.Context(), next.Mover, next.Other, -64, 64, 0)
			want = max(want, -score)
		}
		if got, _ := s.Score(t.Context(), p.Mover, p.Other, -64, 64, 0); got != want {
			t.Errorf("%v: got %d, want %d", p, got, want)
		}
	}
}

// BenchmarkSolver reports the solver's speed as a multiple of plain alpha-beta's.
func BenchmarkSolver(b *testing.B) {
	p, s := ending(rand.New(rand.NewPCG(13, 14)), 14), New(1<<20)
	s.Score(b.Context(), p.Mover, p.Other, -64, 64, 0) // loads the evaluation
	began := time.Now()
	plainAlphaBeta(p, -64, 64)
	baseline := time.Since(began)
	for b.Loop() {
		s.Reset()
		s.Score(b.Context(), p.Mover, p.Other, -64, 64, 0)
	}
	b.ReportMetric(float64(baseline)*float64(b.N)/float64(b.Elapsed()), "x-plain")
}
