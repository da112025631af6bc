package bitboard_test

import (
	"context"
	"math/bits"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/solve"
)

// ending plays a fixed game down to the given number of empty squares. Each move
// is the first legal square from a point that advances by step.
func ending(step, empties int) board.Position {
	p := board.Othello.Start()
	for from := 0; p.Empties() > empties && !p.Over(); from += step {
		if p.Moves() == 0 {
			p = p.Pass()
		}
		p, _ = p.Play(board.Square((from + bits.TrailingZeros64(bits.RotateLeft64(p.Moves(), -from))) % 64))
	}
	return p
}

type solution struct {
	move  board.Square
	score int
	nodes int64
}

func solved(ctx context.Context, s *solve.Solver, p board.Position, maxNodes int64) solution {
	s.Reset()
	move, score, _ := s.Best(ctx, p.Mover, p.Other, -64, 64, maxNodes)
	return solution{move, score, s.Nodes()}
}

func TestTheSolverCountsTheSameNodesWithoutAssembly(t *testing.T) {
	s := solve.New(1 << 18)
	for empties := range 24 {
		p, portable := ending(7+empties, empties), solution{}
		bitboard.WithoutAssembly(t, func() { portable = solved(t.Context(), s, p, 100_000) })
		if fast := solved(t.Context(), s, p, 100_000); fast != portable {
			t.Errorf("%v: %v in assembly, %v in Go", p, fast, portable)
		}
	}
}

// BenchmarkAssembly reports the assembly's speed as a multiple of the portable
// Go's.
func BenchmarkAssembly(b *testing.B) {
	s, p := solve.New(1<<20), ending(11, 18)
	for name, work := range map[string]func(){
		"perft": func() { board.Othello.Start().Perft(9) },
		"solve": func() { solved(b.Context(), s, p, 0) },
	} {
		b.Run(name, func(b *testing.B) {
			work() // loads the evaluation
			var portable time.Duration
			for b.Loop() {
				work()
				b.StopTimer()
				began := time.Now()
				bitboard.WithoutAssembly(b, work)
				portable += time.Since(began)
				b.StartTimer()
			}
			b.ReportMetric(float64(portable)/float64(b.Elapsed()), "x-portable")
		})
	}
}
