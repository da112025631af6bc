package command

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/internal/balance"
	"github.com/outflank-reversi/outflank/engine/record"
)

// NewOpenings returns the command `engine openings`. Both functions serve --out:
// canReplace checks beforehand that a file can be written, and replace writes a
// file atomically.
func NewOpenings(canReplace func(path string) error, replace func(string, fs.FileMode, func(io.Writer) error) error) *cobra.Command {
	o := balance.Options{Count: 1000, Plies: 12, Depth: 8, Window: 7, Threads: runtime.GOMAXPROCS(0)}
	var out string
	cmd := &cobra.Command{
		Use:   "openings",
		Short: "Make balanced Othello openings",
		Long: `Make Othello openings that the built-in search finds level, one transcript a
line. No two lead to the same position, even under symmetry.

The same flags give the same lines on any machine and any number of threads,
and a smaller count gives the first of them. The defaults are those of the
balanced book. Nothing is written until all are found.`,
		Example: `  outflank engine openings --count 500 --seed 7 --out openings.txt
  outflank engine openings --plies 10 --count 100 --depth 10`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			openings, err := balance.Generate(cmd.Context(), o, showProgress(cmd.ErrOrStderr(), o.Count))
			if err != nil {
				return err
			}
			if len(openings) < o.Count {
				return fmt.Errorf("found only %d of %d balanced openings, and %d more random lines gave no new one; lower --count, or raise --plies or --window",
					len(openings), o.Count, balance.MaxFailedLines)
			}
			write := func(w io.Writer) error { return writeTranscripts(w, openings) }
			if out == "" {
				return write(cmd.OutOrStdout())
			}
			return replace(out, 0o666, write)
		},
	}
	// Each flag validates its value in Set, so that a value from its environment
	// variable is validated too.
	flags := cmd.Flags()
	flags.Var(intRangeFlag{&o.Count, 1, 10_000_000}, "count", "make `N` openings")
	flags.Var(intRangeFlag{&o.Plies, 1, balance.MaxPlies}, "plies", "make each `N` plies long")
	flags.Var(intRangeFlag{&o.Depth, 1, 14}, "depth", "judge each by a search `N` plies deep")
	flags.Var(intRangeFlag{&o.Window, 0, 1000}, "window", "keep scores within `N` sevenths of a disc of level")
	flags.Uint64Var(&o.Seed, "seed", 1, "seed the random choices with `N`")
	flags.Var(intRangeFlag{&o.Threads, 1, 1024}, "threads", "search on `N` threads")
	flags.Func("out", "write to `FILE` (default: stdout)", func(path string) error {
		out = path
		if path == "-" || path == "" {
			out = ""
			return nil
		}
		return canReplace(path)
	})
	return cmd
}

func writeTranscripts(w io.Writer, openings [][]board.Square) error {
	buffer := bufio.NewWriter(w)
	for _, moves := range openings {
		fmt.Fprintln(buffer, record.FormatTranscript(moves))
	}
	return buffer.Flush()
}

// showProgress returns a function that prints the count of openings at growing
// intervals, and when all are found.
func showProgress(w io.Writer, count int) func(found int) {
	began := time.Now()
	next := time.Second
	return func(found int) {
		if elapsed := time.Since(began); elapsed >= next || found == count {
			fmt.Fprintf(w, "%d of %d openings in %v\n", found, count, elapsed.Round(time.Second))
			next = elapsed + min(elapsed, 10*time.Second)
		}
	}
}
