package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/report"
)

// addGames takes a usage that names `FILE.jsonl`, and lists the other formats in it.
func (o *output) addGames(cmd *cobra.Command, usage string) {
	cmd.Flags().StringVar(&o.games, "out", "", strings.Replace(usage, "`FILE.jsonl`", "`FILE`: "+gamefile.Extensions, 1))
}

func addGamesFormat(cmd *cobra.Command, format *string) {
	cmd.Flags().StringVar(format, "to", "", "write `FORMAT`, whatever the extension; stdout is jsonl by default")
}

func (o *output) checkGames() error {
	if o.games == "" {
		return nil
	}
	if err := (gamefile.Target{Path: o.games}).Check(); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	return nil
}

// exportGames writes the file of --out, if there is one.
func (o *output) exportGames(cmd *cobra.Command, conn *broker.Conn, run string) error {
	if o.games == "" {
		return nil
	}
	_, err := writeGames(cmd, gamefile.Target{Path: o.games}, storedGames(cmd.Context(), conn, run, ""))
	return err
}

func storedGames(ctx context.Context, conn *broker.Conn, run, engine string) gamefile.Source {
	return func(put func(*gamefile.Game) error) error { return coordinator.Export(ctx, conn, run, engine, put) }
}

func writeGames(cmd *cobra.Command, to gamefile.Target, games gamefile.Source) (int64, error) {
	count, warnings, err := to.Write(games)
	if err == nil {
		warnAboutGames(cmd, warnings)
	}
	return count, err
}

func warnAboutGames(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", report.Printable(warning))
	}
}

func sayWritten(cmd *cobra.Command, games int64, to gamefile.Target) {
	if to.Path != "-" {
		fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s to %s\n", report.Counted(games, "game"), report.Printable(to.Path))
	}
}
