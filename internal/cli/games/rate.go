package games

import (
	"cmp"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cli/internal/output"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/gamefile/tally"
	"github.com/outflank-reversi/outflank/internal/report"
)

// In a file larger than maxReplayedBytes the moves are not read, as replaying
// them would take minutes.
const maxReplayedBytes = 512 << 20

// gamesPerProgress keeps the clock from being read for every game.
const gamesPerProgress = 10_000

type rateCommand struct {
	from   gamefile.Options
	output output.Flags
}

func newRate() *cobra.Command {
	c := new(rateCommand)
	cmd := &cobra.Command{
		Use:   "rate FILE...",
		Short: "Rate the players in files of games or results",
		Long: `Rate the players in files of games or results, taken together.

The extensions choose the formats: ` + gamefile.Extensions + `.
.json and .sgf are read too. A .csv may be a plain black,white,result table
from a spreadsheet. - is stdin.`,
		Example: `  outflank rate WTH_2021.wtb
  outflank rate spring.jsonl club.csv --anchor greedy --json`,
		Args: func(cmd *cobra.Command, args []string) error {
			return flags.Args("FILE")(cmd, args[:min(1, len(args))])
		},
		RunE: c.run,
	}
	addReadFlags(cmd, &c.from)
	c.output.AddJSON(cmd)
	c.output.AddStandings(cmd)
	return cmd
}

func (c *rateCommand) run(cmd *cobra.Command, paths []string) error {
	if err := cmp.Or(c.output.Check(), output.CheckNotInput("--standings", c.output.Standings, paths...)); err != nil {
		return err
	}
	progress := newProgress(cmd.ErrOrStderr())
	defer progress.erase()
	games := tally.Tally{Progress: func(share float64) { progress.show("Fitting the ratings: %.0f%%", 100*share) }}
	var count int64
	add := func(g *gamefile.Game) error {
		count++
		if count%gamesPerProgress == 0 {
			progress.show("Reading: %s", report.Plural(count, "game"))
		}
		return games.Add(g)
	}
	for _, path := range paths {
		info, err := os.Stat(path) // readFile reports a file that cannot be read
		c.from.ResultsOnly = err == nil && info.Size() > maxReplayedBytes
		warnings, err := readFile(cmd, path, c.from, add)
		if err != nil {
			return err
		}
		progress.erase()
		output.Warn(cmd, warnings)
	}
	r, err := games.Rate(c.output.Anchor)
	if err != nil {
		return err
	}
	progress.erase()
	return errors.Join(c.output.WriteStandings(r.Standings), c.output.Print(cmd, r, r.Text))
}
