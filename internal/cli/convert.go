package cli

import (
	"context"

	"github.com/spf13/cobra"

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

The extensions choose the formats. - is stdin or stdout. OUT is replaced whole
or not at all. What its format cannot hold is a warning, and the game is kept.`,
		Example: `  outflank convert WTH_2021.wtb games.pgn
  outflank convert archive.ggf games.csv --skip-bad
  zcat archive.ggf.gz | outflank convert - - --from ggf --to txt`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return takes("IN")(cmd, args)
			}
			return takes("OUT")(cmd, args[1:])
		},
		RunE: c.run,
	}
	cmd.Flags().StringVar(&c.from.Format, "from", "", "read IN as `FORMAT`, whatever its extension; stdin is jsonl by default")
	addGamesFormat(cmd, &c.to.Format)
	cmd.Flags().BoolVar(&c.from.SkipBad, "skip-bad", false, "skip and count damaged records and other board sizes")
	return cmd
}

func (c *convertCommand) run(cmd *cobra.Command, args []string) error {
	c.from.Stdin, c.to.Path, c.to.Stdout = cmd.InOrStdin(), args[1], cmd.OutOrStdout()
	if err := c.to.Check(); err != nil {
		return err
	}
	games, err := writeGames(cmd, c.to, func(put func(*gamefile.Game) error) error {
		warnings, err := gamefile.Read(args[0], c.from, func(g *gamefile.Game) error {
			if err := context.Cause(cmd.Context()); err != nil {
				return err
			}
			return put(g)
		})
		if err == nil {
			warnAboutGames(cmd, warnings)
		}
		return err
	})
	if err == nil {
		sayWritten(cmd, games, c.to)
	}
	return err
}
