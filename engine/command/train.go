package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/engine/internal/train"
)

type training struct {
	train.Trainer
	dir      string
	threads  int
	replace  func(string, fs.FileMode, func(io.Writer) error) error
	badInput func(format string, args ...any) error
}

// NewTrain returns the command `engine train`. replace writes a file atomically,
// and badInput makes the error for a folder that cannot be used.
func NewTrain(replace func(string, fs.FileMode, func(io.Writer) error) error, badInput func(format string, args ...any) error) *cobra.Command {
	t := &training{threads: runtime.GOMAXPROCS(0), replace: replace, badInput: badInput}
	t.Plan = train.BuiltinPlan(false)
	cmd := &cobra.Command{
		Use:   "train DIR",
		Short: "Train the evaluation of the built-in search",
		Long: `Train an evaluation from self-play and solved endings, and print its error on
held-out positions. The pattern weights go to DIR/weights.bin. With --network,
the network that the search plays by goes to DIR/network.bin.

The same flags give the same weights on any machine and any number of threads.
The defaults are those of the weights that are built in. Each round of games is
kept in DIR, and the same command goes on from there.`,
		Example: `  outflank engine train training --network
  outflank engine train trial --games 20000 --depth 2`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("name one folder, DIR, for the games and the weights")
			}
			t.dir = args[0]
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			defaults := train.BuiltinPlan(t.Network)
			if !cmd.Flags().Changed("games") {
				t.Games = defaults.Games
			}
			if !cmd.Flags().Changed("depth") {
				t.Depth = defaults.Depth
			}
			if err := os.MkdirAll(t.dir, 0o777); err != nil {
				return badInput("%v", err)
			}
			return t.run(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	flags := cmd.Flags()
	network := train.BuiltinPlan(true)
	flags.BoolVar(&t.Network, "network", false, "train the network, beginning with games of the built-in pattern weights")
	flags.Var(intRangeFlag{&t.Games, 200, 20_000_000}, "games", fmt.Sprintf("play `N` games in all; %d with --network", network.Games))
	flags.Var(intRangeFlag{&t.Depth, 1, train.MaxDepth}, "depth", fmt.Sprintf("play them by a search `N` plies deep; %d with --network, whose later rounds add 2", network.Depth))
	flags.Uint64Var(&t.Seed, "seed", 1, "seed the random choices with `N`")
	flags.Var(intRangeFlag{&t.threads, 1, 1024}, "threads", "play on `N` threads")
	return cmd
}

func (t *training) roundFile(round int) string {
	name := fmt.Sprintf("round-%02d.games", round+1)
	if t.Network {
		name = "network-" + name
	}
	return filepath.Join(t.dir, name)
}

// load reads the next rounds from the folder, up to the first round that has no
// file.
func (t *training) load() error {
	for round, _ := t.Played(); round < t.Rounds(); round++ {
		f, err := os.Open(t.roundFile(round))
		if errors.Is(err, fs.ErrNotExist) {
			break
		} else if err != nil {
			return err
		}
		if err := errors.Join(t.Load(f), f.Close()); err != nil {
			return fmt.Errorf("%s: %w", f.Name(), err)
		}
	}
	return nil
}

func (t *training) run(ctx context.Context, out, log io.Writer) error {
	for began := time.Now(); ; {
		if err := t.load(); err != nil {
			return t.badInput("%v", err)
		}
		fitted, err := t.Fit(ctx)
		if err != nil {
			return err
		}
		round, games := t.Played()
		if fitted.Rounds == round {
			all, stages := t.HeldOut(fitted)
			if all.Positions > 0 {
				fmt.Fprintf(log, "round %d of %d is fitted after %d games: held-out error %.2f discs\n", round, t.Rounds(), games, all.RMSDiscs())
			}
			if round == t.Rounds() {
				return t.finish(out, fitted, stages[:])
			}
		}
		if err := t.Play(ctx, fitted.Evaluation, t.threads, t.showProgress(log, began)); err != nil {
			return err
		}
		if err := t.replace(t.roundFile(round), 0o666, t.Save); err != nil {
			return err
		}
	}
}

// showProgress returns a function to call after each game, which prints the count
// of games every 30 seconds.
func (t *training) showProgress(log io.Writer, began time.Time) func() {
	var mu sync.Mutex
	_, games := t.Played()
	last := time.Now()
	return func() {
		mu.Lock()
		defer mu.Unlock()
		games++
		if time.Since(last) > 30*time.Second {
			last = time.Now()
			fmt.Fprintf(log, "%d of %d games in %v\n", games, t.Games, last.Sub(began).Round(time.Second))
		}
	}
}

func (t *training) finish(out io.Writer, fitted train.Fitted, stages []train.HeldOutError) error {
	path := filepath.Join(t.dir, "weights.bin")
	if t.Network {
		path = filepath.Join(t.dir, "network.bin")
	}
	if err := t.replace(path, 0o666, fitted.Encode); err != nil {
		return err
	}
	fmt.Fprintln(out, "Empty squares  Held out  Labels     Error in discs")
	for _, m := range stages {
		if m.Positions > 0 {
			labels := "self-play"
			if m.Exact {
				labels = "solved"
			}
			fmt.Fprintf(out, "%7d to %2d  %8d  %-9s  %14.2f\n", m.MinEmpties, m.MaxEmpties, m.Positions, labels, m.RMSDiscs())
		}
	}
	_, err := fmt.Fprintf(out, "The weights are in %s.\n", path)
	return err
}
