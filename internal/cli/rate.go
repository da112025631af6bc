package cli

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/gamefile/tally"
)

// The moves in a larger file are not read, as replaying them would take minutes.
const replayedBytes = 512 << 20

type rateCommand struct {
	from   gamefile.Options
	output output
}

func newRate() *cobra.Command {
	c := new(rateCommand)
	cmd := &cobra.Command{
		Use:   "rate FILE...",
		Short: "Rate the players in files of games or results",
		Long: `Rate the players in files of games or results, taken together.

The extensions choose the formats: ` + gamefile.Extensions + `.
A .csv may be a plain black,white,result table from a spreadsheet. - is stdin.`,
		Example: `  outflank rate WTH_2021.wtb
  outflank rate spring.jsonl club.csv --anchor greedy --json`,
		Args: func(cmd *cobra.Command, args []string) error { return takes("FILE")(cmd, args[:min(1, len(args))]) },
		RunE: c.run,
	}
	cmd.Flags().StringVar(&c.from.Format, "from", "", "read the files as `FORMAT`, whatever their extensions; stdin is jsonl by default")
	cmd.Flags().BoolVar(&c.from.SkipBad, "skip-bad", false, "skip and count damaged records and other board sizes")
	c.output.addJSON(cmd)
	c.output.addStandings(cmd)
	return cmd
}

func (c *rateCommand) run(cmd *cobra.Command, paths []string) error {
	if err := c.output.check(); err != nil {
		return err
	}
	var games tally.Tally
	ctx := cmd.Context()
	for _, path := range paths {
		info, err := os.Stat(path) // the reader says what is wrong with it
		c.from.Stdin, c.from.ResultsOnly = interruptibleStdin(cmd, path), err == nil && info.Size() > replayedBytes
		warnings, err := gamefile.Read(path, c.from, func(g *gamefile.Game) error {
			return cmp.Or(ctx.Err(), games.Add(g))
		})
		if err = cmp.Or(context.Cause(ctx), err); err != nil {
			return err
		}
		warnAboutGames(cmd, warnings)
	}
	r, err := games.Rate(c.output.anchor)
	if err != nil {
		return err
	}
	return errors.Join(c.output.writeStandings(r.Standings), c.output.print(cmd, r, r.Text))
}
