package games

import (
	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cli/internal/output"
	"github.com/outflank-reversi/outflank/internal/gamefile"
)

type convertCommand struct {
	from gamefile.Options
	to   gamefile.Target
}

func newConvert() *cobra.Command {
	c := new(convertCommand)
	cmd := &cobra.Command{
		Use:   "convert IN OUT",
		Short: "Rewrite a file of games in another format",
		Long: `Rewrite a file of games in another format.

The extensions choose the formats: ` + gamefile.Extensions + `.
IN may also be ` + gamefile.ReadOnlyExtensions + `, or a black,white,result
table from a spreadsheet. - is stdin or stdout. OUT is replaced whole or not at
all. What its format cannot hold is a warning, and the game is kept.`,
		Example: `  outflank convert WTH_2021.wtb games.pgn
  outflank convert archive.ggf games.csv --skip-bad
  zcat archive.ggf.gz | outflank convert - - --from ggf --to txt`,
		Args: flags.Args("IN", "OUT"),
		RunE: c.run,
	}
	cmd.Flags().StringVar(&c.from.Format, "from", "", "read IN as `FORMAT`, whatever its extension; stdin is jsonl by default")
	addFormatFlag(cmd, &c.to.Format)
	cmd.Flags().BoolVar(&c.from.SkipBad, "skip-bad", false, "skip and count damaged records and other board sizes")
	return cmd
}

func (c *convertCommand) run(cmd *cobra.Command, args []string) error {
	c.to.Path, c.to.Stdout = args[1], cmd.OutOrStdout()
	if err := c.to.Check(); err != nil {
		return err
	}
	// A named file may be converted in place, since it is replaced only after it has been read.
	if c.to.Path == "-" {
		if err := output.CheckNotInput("writing", c.to.Path, args[0]); err != nil {
			return err
		}
	}
	games, err := output.WriteGames(cmd, c.to, func(put func(*gamefile.Game) error) error {
		warnings, err := readFile(cmd, args[0], c.from, put)
		if err == nil {
			output.Warn(cmd, warnings)
		}
		return err
	})
	if err == nil {
		sayWritten(cmd, games, c.to)
	}
	return err
}
