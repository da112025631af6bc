package output

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/report"
)

// StoredGames returns the games of a run: all, or only those of engine if it is not empty.
func StoredGames(ctx context.Context, conn *broker.Conn, run, engine string) gamefile.Source {
	return func(put func(*gamefile.Game) error) error { return coordinator.Export(ctx, conn, run, engine, put) }
}

// WriteGames writes a file of games, warns of what its format cannot hold, and
// returns the number of games.
func WriteGames(cmd *cobra.Command, to gamefile.Target, games gamefile.Source) (int64, error) {
	count, warnings, err := to.Write(games)
	if err == nil {
		Warn(cmd, warnings)
	}
	return count, err
}

// Warn prints warnings to stderr, without their control characters.
func Warn(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", report.Printable(warning))
	}
}
