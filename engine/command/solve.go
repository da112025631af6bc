package command

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/solve"
	"github.com/outflank-reversi/outflank/engine/record"
)

// A position with more than slowEmpties empty squares takes hours or longer to
// solve, so it gets a warning.
const slowEmpties = 34

// NewSolve returns the command `engine solve`. read loads the file at path. It
// returns the file's name for messages, and its positions, which must all have the
// centre squares taken.
func NewSolve(read func(cmd *cobra.Command, path string) (name string, problems []*record.Game, err error)) *cobra.Command {
	threads, memory, asJSON := runtime.GOMAXPROCS(0), 512, false
	cmd := &cobra.Command{
		Use:   "solve FILE.obf",
		Short: "Find the best move and exact score of endgame positions",
		Long: `Solve each position in a file, or on stdin if FILE is -.

A line has 64 squares from a1 (X black, O white, - empty), a space, and X or O
to move. The score is that side's final lead under perfect play, with the empty
squares going to the winner. A score after the position, such as "+18" or
"; G8:+18", is checked against the result.

A position with 20 empty squares takes a fraction of a second, and each further
square more than doubles that. On one thread the move and the node count are
the same every time; on several, only the score is.`,
		Example: `  outflank engine solve endings.obf
  outflank engine solve endings.obf --json --threads 1`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("FILE.obf is missing")
			}
			if len(args) > 1 {
				return fmt.Errorf("unexpected argument %q", args[1])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			name, problems, err := read(cmd, args[0])
			if err != nil {
				return err
			}
			most := 0
			for _, g := range problems {
				most = max(most, g.Start.Empties())
			}
			solver := solve.NewThreaded(int(min(int64(memory)<<20, tableBytes(most))), threads)
			var out solutionWriter = &solutionTable{w: cmd.OutOrStdout()}
			if asJSON {
				out = solutionLines{json.NewEncoder(cmd.OutOrStdout())}
			}
			for _, g := range problems {
				if empties := g.Start.Empties(); empties > slowEmpties {
					fmt.Fprintf(cmd.ErrOrStderr(), "warning: %s:%d: %d empty squares can take hours, or far longer\n", name, g.Place, empties)
				}
				found, err := solveOne(cmd.Context(), solver, g)
				if err != nil {
					return err
				}
				if err := out.write(found); err != nil {
					return err
				}
				if i := slices.IndexFunc(g.Scores, found.contradicts); i >= 0 && !g.ScoresEstimated && g.Rules == "" {
					fmt.Fprintf(cmd.ErrOrStderr(), "warning: %s:%d: the file gives %s, but perfect play gives %s %+d\n",
						name, g.Place, scoreText(g.Scores[i]), found.Move, found.Score)
				}
			}
			return out.finish()
		},
	}
	flags := cmd.Flags()
	flags.Var(intRangeFlag{&threads, 1, 1024}, "threads", "search each position on `N` threads")
	flags.Var(intRangeFlag{&memory, 1, 65536}, "memory", "use at most `MiB` for the transposition table")
	flags.BoolVar(&asJSON, "json", false, "print JSON Lines instead of a table")
	return cmd
}

// tableBytes returns the largest useful transposition table for a position with
// the given number of empty squares.
func tableBytes(empties int) int64 { return 1 << min(max(empties+1, 20), 36) }

type solution struct {
	Line    int     `json:"line"`
	Empties int     `json:"empties"`
	Move    string  `json:"move"`
	Score   int     `json:"score"`
	Nodes   int64   `json:"nodes"`
	Seconds float64 `json:"seconds"`
}

func solveOne(ctx context.Context, solver *solve.Solver, g *record.Game) (solution, error) {
	solver.Reset()
	began := time.Now()
	move, score, ok := solver.Best(ctx, g.Start.Mover, g.Start.Other, -64, 64, 0)
	if !ok {
		return solution{}, stopCause(ctx)
	}
	seconds := float64(time.Since(began).Microseconds()) / 1e6
	return solution{g.Place, g.Start.Empties(), moveName(g.Start, move), score, solver.Nodes(), seconds}, nil
}

// stopCause returns the error for a solve that gave up. The solver may see a
// deadline pass before ctx does.
func stopCause(ctx context.Context) error {
	if ctx.Err() == nil {
		return context.DeadlineExceeded
	}
	return context.Cause(ctx)
}

func moveName(p board.Position, move board.Square) string {
	switch {
	case move != solve.NoMove:
		return move.String()
	case p.Over():
		return "none"
	}
	return "pass"
}

// contradicts reports whether a score from the file disagrees with the solution.
// The file may score only some of the moves, so a lower score for another move is
// no contradiction.
func (s solution) contradicts(given record.Score) bool {
	return given.Lead > s.Score || given.Lead < s.Score && (given.Move == record.BestMove || given.Move.String() == s.Move)
}

func scoreText(s record.Score) string {
	if s.Move == record.BestMove {
		return fmt.Sprintf("%+d", s.Lead)
	}
	return fmt.Sprintf("%v %+d", s.Move, s.Lead)
}

type solutionWriter interface {
	write(solution) error
	finish() error
}

type solutionLines struct{ *json.Encoder }

func (l solutionLines) write(s solution) error { return l.Encode(s) }

func (solutionLines) finish() error { return nil }

// solutionTable prints solutions as a table. Its columns have fixed widths, so
// that each row can be printed as soon as it is solved.
type solutionTable struct {
	w       io.Writer
	rows    int
	nodes   int64
	seconds float64
}

func (t *solutionTable) write(s solution) error {
	heading := ""
	if t.rows == 0 {
		heading = " Line  Empties  Move  Score          Nodes    Seconds\n"
	}
	t.rows, t.nodes, t.seconds = t.rows+1, t.nodes+s.Nodes, t.seconds+s.Seconds
	_, err := fmt.Fprintf(t.w, "%s%5d  %7d  %-4s  %+5d  %13d  %9.3f\n", heading, s.Line, s.Empties, s.Move, s.Score, s.Nodes, s.Seconds)
	return err
}

func (t *solutionTable) finish() error {
	if t.rows < 2 {
		return nil
	}
	_, err := fmt.Fprintf(t.w, "%-27s  %13d  %9.3f\n", "Total", t.nodes, t.seconds)
	return err
}
