package command

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/bitboard"
	"github.com/outflank-reversi/outflank/engine/internal/bots"
	"github.com/outflank-reversi/outflank/engine/internal/eval"
	"github.com/outflank-reversi/outflank/engine/internal/search"
	"github.com/outflank-reversi/outflank/engine/internal/solve"
)

// benchmark holds the size of each workload of `engine bench`. Tests use small
// sizes.
type benchmark struct {
	perftDepth, positions, midgameDepth, endgameEmpties int
}

const midgameEmpties = 40

// NewBench returns the command `engine bench`.
func NewBench() *cobra.Command {
	return benchmark{perftDepth: 11, positions: 16, midgameDepth: 16, endgameEmpties: 20}.command()
}

func (b benchmark) command() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Measure the built-in engine's speed on this machine",
		Long: `Time perft, the midgame search and the endgame solver, on one thread.

It takes a few seconds. The positions are generated from a fixed seed, so one
version of Outflank counts the same nodes on every machine.`,
		Example: `  outflank engine bench
  GODEBUG=cpu.avx2=off outflank engine bench    without the assembly`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// Unpack both evaluations before any timing starts.
			eval.Builtin()
			eval.BuiltinNetwork()
			var speeds []speed
			for _, measure := range []func(context.Context) speed{b.perft, b.midgame, b.endgame} {
				speeds = append(speeds, measure(cmd.Context()))
				if cmd.Context().Err() != nil {
					return context.Cause(cmd.Context())
				}
			}
			if asJSON {
				return writeSpeedLines(cmd.OutOrStdout(), speeds)
			}
			return writeSpeedTable(cmd.OutOrStdout(), speeds)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON Lines instead of a table")
	return cmd
}

type speed struct {
	Name      string  `json:"name"`
	Work      string  `json:"work"`
	Nodes     int64   `json:"nodes"`
	Seconds   float64 `json:"seconds"`
	PerSecond int64   `json:"nodes_per_second"`
	Assembly  bool    `json:"assembly"`
}

func measureSpeed(name, work string, positions []board.Position, visit func(board.Position) (nodes int64)) speed {
	s, began := speed{Name: name, Work: work, Assembly: bitboard.UsesAssembly()}, time.Now()
	for _, p := range positions {
		s.Nodes += visit(p)
	}
	s.Seconds = float64(max(time.Since(began).Microseconds(), 1)) / 1e6
	s.PerSecond = int64(float64(s.Nodes) / s.Seconds)
	return s
}

func (b benchmark) perft(context.Context) speed {
	work := fmt.Sprintf("leaves at depth %d from the start", b.perftDepth)
	return measureSpeed("perft", work, []board.Position{board.Othello.Start()}, func(p board.Position) int64 {
		return int64(p.Perft(b.perftDepth))
	})
}

func (b benchmark) midgame(ctx context.Context) speed {
	s := search.New(search.Limit{Depth: b.midgameDepth})
	work := fmt.Sprintf("%d positions to depth %d", b.positions, b.midgameDepth)
	return measureSpeed("midgame", work, benchPositions(ctx, b.positions, midgameEmpties), func(p board.Position) int64 {
		s.Best(ctx, p)
		return s.Nodes()
	})
}

func (b benchmark) endgame(ctx context.Context) speed {
	s := solve.New(int(tableBytes(b.endgameEmpties)))
	work := fmt.Sprintf("%d positions with %d empty squares", b.positions, b.endgameEmpties)
	return measureSpeed("endgame", work, benchPositions(ctx, b.positions, b.endgameEmpties), func(p board.Position) int64 {
		s.Reset()
		s.Best(ctx, p.Mover, p.Other, -64, 64, 0)
		return s.Nodes()
	})
}

// benchPositions returns positions with at least two legal moves. They come from
// random openings and the positional player, so that new weights do not change
// them.
func benchPositions(ctx context.Context, count, empties int) (positions []board.Position) {
	const openingPlies = 8
	var random bots.Random
	positional := bots.Positional{ForcedPass: 60, OfferedCorner: 70}
	for seed := uint64(1); len(positions) < count; seed++ {
		random.NewGame(seed)
		p := board.Othello.Start()
		for p.Empties() > empties && !p.Over() {
			switch {
			case p.Moves() == 0:
				p = p.Pass()
			case p.Empties() > 60-openingPlies:
				p, _ = p.Play(random.Move(ctx, p))
			default:
				p, _ = p.Play(positional.Move(ctx, p))
			}
		}
		if legal := p.Moves(); legal&(legal-1) != 0 {
			positions = append(positions, p)
		}
	}
	return positions
}

func writeSpeedLines(w io.Writer, speeds []speed) error {
	for _, s := range speeds {
		if err := json.NewEncoder(w).Encode(s); err != nil {
			return err
		}
	}
	return nil
}

func writeSpeedTable(w io.Writer, speeds []speed) error {
	code := "portable Go"
	if bitboard.UsesAssembly() {
		code = "AVX2 assembly"
	}
	text := fmt.Sprintf("One thread of %s/%s, %s\n\n", runtime.GOOS, runtime.GOARCH, code)
	text += fmt.Sprintf("%-45s  %10s  %7s  %9s\n", "Work", "Nodes", "Seconds", "Million/s")
	for _, s := range speeds {
		text += fmt.Sprintf("%-8s %-36s  %10d  %7.3f  %9.1f\n", s.Name, s.Work, s.Nodes, s.Seconds, float64(s.PerSecond)/1e6)
	}
	_, err := io.WriteString(w, text)
	return err
}
