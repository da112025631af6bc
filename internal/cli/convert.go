package cli

import (
	"cmp"
	"context"
	"io"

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

The extensions choose the formats: ` + gamefile.Extensions + `.
IN may also be .obf, or a black,white,result table from a spreadsheet. - is
stdin or stdout. OUT is replaced whole or not at all. What its format cannot
hold is a warning, and the game is kept.`,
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
	c.from.Stdin, c.to.Path, c.to.Stdout = interruptibleStdin(cmd, args[0]), args[1], cmd.OutOrStdout()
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
		// Ctrl-C also ends the program that feeds a pipe, which looks like the end of the file.
		if err = cmp.Or(context.Cause(cmd.Context()), err); err == nil {
			warnAboutGames(cmd, warnings)
		}
		return err
	})
	if err == nil {
		sayWritten(cmd, games, c.to)
	}
	return err
}

// interruptibleStdin lets Ctrl-C end a wait for input. It is nil unless the path is "-".
func interruptibleStdin(cmd *cobra.Command, path string) io.Reader {
	if path != "-" {
		return nil
	}
	r, w := io.Pipe()
	context.AfterFunc(cmd.Context(), func() { w.CloseWithError(context.Canceled) })
	go func() {
		_, err := io.Copy(w, cmd.InOrStdin())
		w.CloseWithError(err)
	}()
	return r
}
