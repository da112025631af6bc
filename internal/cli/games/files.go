package games

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/report"
)

// readFile calls visit with each game of a file, or of stdin for "-", until a
// signal comes. It returns the file's warnings.
func readFile(cmd *cobra.Command, path string, options gamefile.Options, visit func(*gamefile.Game) error) ([]string, error) {
	ctx := cmd.Context()
	if path == "-" {
		options.Stdin = console.Stdin(cmd)
	}
	warnings, err := gamefile.Read(path, options, func(g *gamefile.Game) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return visit(g)
	})
	// Ctrl-C also ends the program that feeds a pipe, which looks like the end of the file.
	return warnings, cmp.Or(context.Cause(ctx), err)
}

// addReadFlags declares the flags of a command that reads several files.
func addReadFlags(cmd *cobra.Command, from *gamefile.Options) {
	cmd.Flags().StringVar(&from.Format, "from", "", "read the files as `FORMAT`, whatever their extensions; stdin is jsonl by default")
	cmd.Flags().BoolVar(&from.SkipBad, "skip-bad", false, "skip and count damaged records and other board sizes")
}

func addFormatFlag(cmd *cobra.Command, format *string) {
	cmd.Flags().StringVar(format, "to", "", "write `FORMAT`, whatever the extension; stdout is jsonl by default")
}

func sayWritten(cmd *cobra.Command, games int64, to gamefile.Target) {
	if to.Path != "-" {
		fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s to %s\n", report.Plural(games, "game"), report.Printable(to.Path))
	}
}
